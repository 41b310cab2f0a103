"""Starting bots and other processes, and ending them with all that they have started."""

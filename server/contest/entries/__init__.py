"""Who takes part: the students in a download, and the code that each is to run."""

"""How to play well: the adviser and the built-in bots' choices."""

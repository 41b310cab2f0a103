"""The kit, bot files and the built-in bots."""

"""The game as one table that redraws in place."""

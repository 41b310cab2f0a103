"""The lobby of a club."""

"""A full screen of text and cards, for whatever wants to draw on one."""

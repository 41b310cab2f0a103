"""The history file: writing it, reading it, and poker-replay."""

"""poker-replay: reading, showing and checking a history."""

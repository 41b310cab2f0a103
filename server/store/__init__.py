"""What the dealer writes: the history of --history, and the journal of --state."""

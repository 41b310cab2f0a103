"""A match of many hands, its events, and the record of a hand. No I/O."""

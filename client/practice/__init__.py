"""Getting better: a person's record of their own moves, their progress, and drills."""

"""poker-hand."""

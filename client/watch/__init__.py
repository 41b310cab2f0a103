"""poker-client --watch: the board, or one match."""

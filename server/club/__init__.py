"""poker-server --club, and poker-club."""

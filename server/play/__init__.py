"""The games: from a request, through a table and its match, to each viewer's lines."""

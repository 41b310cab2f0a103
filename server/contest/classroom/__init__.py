"""poker-match for a class: the roster, each entry's trial, and the pages of results."""

"""The solved game: exact odds of the draw, and the shipped tables of best play."""

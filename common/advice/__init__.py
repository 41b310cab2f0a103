"""Judging moves by the solution: costs, mistakes, reviews and luck, in figures and words."""

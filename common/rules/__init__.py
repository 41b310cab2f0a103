"""Cards, ranking, the shuffle and `Game`. No I/O."""

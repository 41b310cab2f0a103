"""poker-match: bots against each other, on mirrored deals."""

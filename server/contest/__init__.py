"""poker-match: flags make a `Plan`, each of its legs gives a `LegResult`, and those a `Report`."""

"""Playing the legs: a pool of workers, each the dealer and referee of one leg at a time."""

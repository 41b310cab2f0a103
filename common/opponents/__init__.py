"""The built-in bots, each a function of what a player can see."""

"""The sandbox for other people's bots: `box.py` sets one up, and `warden.py` runs a bot in it.

The warden starts for every leg, so it imports this folder alone, and not the rest of drawpoker.
"""

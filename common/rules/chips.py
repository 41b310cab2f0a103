"""Betting in words."""

from collections.abc import Sequence

from drawpoker.common.rules.betting import Spot, limit_spots


def signed(chips: int) -> str:
    return f"{chips:+,}" if chips else "0"


def chips_text(names: Sequence[str], chips: int) -> str:
    """Return the score of a match in which the first of `names` has won `chips`."""
    return f"{names[0]} {signed(chips)}, {names[1]} {signed(-chips)}"


def action_text(name: str, spot: Spot, action: str) -> str:
    """Return "Ann raises to 4", or "You raise to 4"."""
    word = spot.word_for(action)
    return f"{name} {word}{'' if name == 'You' else 's'}{amount_text(spot, action)}"


def amount_text(spot: Spot, action: str) -> str:
    """Return what follows an action's word: " 2" for a call, " to 8" for a raise."""
    word = spot.word_for(action)
    if word == "raise":
        before = (
            limit_spots()[spot.betting.partition("/")[0] + "/"].stakes[0] if spot.after_draw else 0
        )
        return f" to {max(spot.stakes) + spot.bet_size - before}"
    return {"call": f" {spot.to_call}", "bet": f" {spot.bet_size}"}.get(word, "")

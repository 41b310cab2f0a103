"""Ask for a bet in a player's words, and understand the answer."""

from drawpoker.common.rules.betting import Spot
from drawpoker.common.rules.chips import amount_text

BET_HELP = """\
You play for chips, which are only a score. Each hand starts with two forced bets, the
blinds: 2 from whoever draws first, and 1 from the other. You bet, draw, and bet again.
  check (c or Enter)   stay in for free, when you owe nothing
  call (c)             pay what you owe, to stay in
  bet or raise (b, r)  put in 2 more than your opponent, or 4 after the draw, which they
                       must match or give up; at most four bets in a round
  fold (f)             give up the hand, and what you have put in the pot
  hint                 show what each choice costs against best play
  q                    leave, which forfeits the match
If nobody folds, the better hand takes the pot. So bet with good cards to make the pot
larger, and now and then with bad ones, to make your opponent fold."""


def bet_choices(spot: Spot) -> str:
    """Return "Fold, call 2 or raise to 6"."""
    *others, last = (spot.word_for(action) + amount_text(spot, action) for action in spot.legal)
    return f"{', '.join(others)} or {last}".capitalize()


def read_action_word(text: str, spot: Spot) -> str:
    """Return the action that `text` picks, or raise ValueError with the reason."""
    word, choices = text.lower().strip(" .!"), bet_choices(spot).lower()
    for action in spot.legal:  # as the prompt spells it, amount and all
        if word == spot.word_for(action) + amount_text(spot, action):
            return action
    if word in ("", "check", "k") and spot.to_call:
        raise ValueError(f"it costs {spot.to_call} to stay in: {choices}")
    if word in ("", "check", "k", "call", "c"):
        return "call"
    if word in ("raise", "r", "bet", "b"):
        if "raise" not in spot.legal:
            raise ValueError(f"this round has had its four bets: {choices}")
        return "raise"
    if word in ("fold", "f"):
        if "fold" not in spot.legal:
            raise ValueError(
                f"there is no need to fold, since it costs nothing to stay in: {choices}"
            )
        return "fold"
    raise ValueError(f"type one of these, or its first letter: {choices}")

"""What `?` and `rules` show."""

from collections.abc import Callable, Sequence

from drawpoker.client.messages import BetTurn, Turn
from drawpoker.common.rules.betting import limit_spots
from drawpoker.common.rules.cards import BY_CODE

HOW_TO_EXCHANGE = "Type their numbers, like 1 3."

_AIM = """\
You and your opponent each get five cards, which the other cannot see. Each in turn may \
exchange any of them, once, for new ones from the deck: that is the draw. Then both show their \
cards, and the better five win. Five cards are called a hand, and so is one such round.

A good start: keep cards of the same rank, or four of one suit, or else any high ones, and \
exchange the rest."""

_BETS = """\
You play for chips, which are only a score. A hand opens with two forced bets, the blinds: 2 \
from whoever draws first, and 1 from the other. You bet, draw, and bet again.
  Check: stay in for free, when you owe nothing.
  Call: pay what you owe, to stay in.
  Bet or raise: put in 2 more than your opponent, or 4 after the draw. A round has at most \
four bets.
  Fold: give up the hand, and what you have put in the pot.
If nobody folds, the better hand takes the pot. So bet with good cards, and now and then with \
bad ones, to make your opponent fold."""

_HANDS = (
    ("Straight Flush", "9H 8H 7H 6H 5H", "five ranks in a row, of one suit"),
    ("Four of a Kind", "QS QC QD QH 4C", "four of one rank"),
    ("Full House", "8S 8D 8H KC KD", "three of one rank, and two of another"),
    ("Flush", "AC JC 8C 5C 2C", "five of one suit"),
    ("Straight", "TD 9S 8H 7C 6D", "five ranks in a row"),
    ("Three of a Kind", "7S 7C 7H KD 2S", "three of one rank"),
    ("Two Pair", "JS JD 4C 4H AS", "two of one rank, and two of another"),
    ("One Pair", "TS TH KC 6D 3S", "two of one rank"),
    ("High Card", "KD JC 8H 5S 2D", "none of these"),
)

_TIES = """\
Between two hands of one kind the higher ranks win: 2 is low, then 3 to 10, Jack, Queen, King \
and Ace. An Ace may also start the straight A 2 3 4 5. Suits never break a tie."""

_EXCHANGES = [
    ("1 3", "exchange the cards with those numbers"),
    ("kc 10h", "the same by name: King of clubs, 10 of hearts"),
    ("keep 1 2", "keep those, and exchange the rest"),
    ("all", "exchange all five"),
    ("none", "exchange none: keep all five"),
]
_ORDER = f"Hands, best first: {', '.join(name for name, _, _ in _HANDS)}."


def keys_text(turn: Turn | BetTurn | None, words: Sequence[tuple[str, str]]) -> str:
    """Return all that can be typed now: the moves, and then the other `words`."""
    moves = _EXCHANGES if turn else []
    if isinstance(turn, BetTurn):
        spot = limit_spots()[turn.betting]
        meanings = {
            "fold": "give up this hand",
            "call": f"pay {spot.to_call} to stay in" if spot.to_call else "stay in for free",
            "raise": f"pay {spot.to_call + spot.bet_size}; they must add {spot.bet_size}",
        }
        moves = [(f"{spot.word_for(a)}, {spot.word_for(a)[0]}", meanings[a]) for a in spot.legal]
    rows = [f"  {keys:<9} {meaning}" for keys, meaning in (*moves, *words)]
    return "\n".join(["Type one of these, then Enter:", *rows])


def reminder_text(has_bets: bool) -> str:
    """Return the least that a player must know, for a log, which has no pages to turn."""
    return f"{_BETS}\n{_ORDER}" if has_bets else _ORDER


def lesson_parts(has_bets: bool, draw: Callable[[Sequence[int]], str], wide: bool) -> list[str]:
    """Return the parts, each of which is best kept on one page."""
    gap = "  " if wide else "\n  "
    rows = [
        f"{name:<16} {draw([BY_CODE[code] for code in cards.split()])}{gap}{meaning}"
        for name, cards, meaning in _HANDS
    ]
    return [
        _AIM,
        *([_BETS] if has_bets else []),
        "\n".join(["The hands, best first:", *rows]),
        _TIES,
    ]

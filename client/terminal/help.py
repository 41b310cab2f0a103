"""What `?` and `rules` show."""

from collections.abc import Callable, Sequence

from drawpoker.common.rules.cards import BY_CODE

_AIM = """\
You and your opponent each get five cards, which the other cannot see. Each in turn may \
exchange any of them, once, for new ones from the deck: that is the draw. Then both show their \
cards, and the better hand wins.

A good start: keep cards of the same rank, or four of one suit, or else your highest, and \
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
    ("Straight Flush", "9H 8H 7H 6H 5H", "five in a row, all of one suit"),
    ("Four of a Kind", "QS QC QD QH 4C", "four of one rank"),
    ("Full House", "8S 8D 8H KC KD", "three of one rank, and two of another"),
    ("Flush", "AC JC 8C 5C 2C", "five of one suit"),
    ("Straight", "TD 9S 8H 7C 6D", "five in a row"),
    ("Three of a Kind", "7S 7C 7H KD 2S", "three of one rank"),
    ("Two Pair", "JS JD 4C 4H AS", "two of one rank, and two of another"),
    ("One Pair", "TS TH KC 6D 3S", "two of one rank"),
    ("High Card", "KD JC 8H 5S 2D", "none of these"),
)

_TIES = """\
Between two hands of one kind the higher ranks win: 2 is low, then 3 to 10, Jack, Queen, King \
and Ace. An Ace may also start the straight A 2 3 4 5. Suits never break a tie."""

HELP = """\
  1 3   1,3   135   1-3    exchange the cards with those numbers
  kc 5d   10h              exchange those cards
  all                      exchange all five
  Enter or none            keep all five
  hint                     show the best exchanges, and what the others cost
  q                        leave, which forfeits the match
Hands, best first: Straight Flush, Four of a Kind, Full House, Flush, Straight,
Three of a Kind, Two Pair, One Pair, High Card."""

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

KEYS = """\
Type one of these, then Enter:
  1 3       exchange those cards
  kc 10h    the same, by name
  keep 1 2  exchange the others
  all       exchange all five
  none      keep all five
  hint      what to do, and why
  say TEXT  talk; mute hides talk
  talk      read the talk again
  rules     how to play
  q         leave, and forfeit
The arrow keys and space choose too."""

BET_KEYS = "To bet, type check, bet, call, raise or fold, or a first letter."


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

"""One hand as a state machine: the only place that knows the order of play."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from drawpoker.common.rules.cards import CODES, Cards, check_card, check_cards, code_line
from drawpoker.common.rules.ranking import Holding, ranked, winner_of
from drawpoker.common.rules.shuffle import CARDS_IN_PLAY, Shuffled


class Game:
    """Player 1 draws first. A move that is refused raises ValueError and changes nothing."""

    __slots__ = ("_deck", "_drew", "_held", "phase", "to_move", "winner")
    to_move: int | None
    phase: Literal["exchange"] | None
    winner: int | None

    def __init__(self, deck: Iterable[int]) -> None:
        if type(deck) is not Shuffled:
            deck = check_cards(deck)
            if len(deck) < CARDS_IN_PLAY:
                raise ValueError(
                    f"a hand takes {CARDS_IN_PLAY} cards, but the deck has {len(deck)}"
                )
        self._deck: Sequence[int] = deck
        self._held = {1: ranked(deck[0:10:2]), 2: ranked(deck[1:10:2])}
        self._drew: dict[int, int | None] = {1: None, 2: None}
        self.to_move, self.phase, self.winner = 1, "exchange", None

    def cards(self, player: int) -> Cards:
        """Return what a player holds now, in showdown order."""
        return self.holding(player)[0]

    def holding(self, player: int) -> Holding:
        """Not public: `cards` together with their strength."""
        try:
            return self._held[player]
        except KeyError:
            raise _no_player(player) from None

    def drew(self, player: int) -> int | None:
        """Return how many cards a player has exchanged, or None before their draw."""
        try:
            return self._drew[player]
        except KeyError:
            raise _no_player(player) from None

    def exchange(self, discard: Iterable[int]) -> Cards:
        """Throw away cards of the player to move; return the replacements in the order drawn."""
        player = self.to_move
        if player is None:
            raise ValueError("the hand is over")
        kept = _without(self._held[player][0], discard)
        self._drew[player] = count = 5 - len(kept)
        stock = 5 + 5 * player  # each has five replacements of their own
        new = tuple(self._deck[stock : stock + count])
        if new:
            kept += new
            self._held[player] = ranked(kept)
        if player == 1:
            self.to_move = 2
        else:
            self.to_move = self.phase = None
            self.winner = winner_of(self._held[1][1], self._held[2][1])
        return new

    def copy(self) -> Self:
        """Return a game that plays on by itself, with the same cards to come."""
        twin = object.__new__(type(self))
        for name in Game.__slots__:
            setattr(twin, name, getattr(self, name))
        twin._held, twin._drew = self._held.copy(), self._drew.copy()
        return twin

    __copy__ = copy


def _without(held: Cards, discard: Iterable[int]) -> list[int]:
    thrown, kept = discard if type(discard) is list else check_cards(discard), [*held]
    for card in thrown:
        try:
            kept.remove(card if type(card) is int else check_card(card))
        except ValueError:
            check_cards(thrown)  # it may be no card, or stand twice
            choice = code_line(held)
            raise ValueError(f"you do not hold {CODES[card]}; choose from {choice}") from None
    return kept


def _no_player(player: object) -> ValueError:
    return ValueError(f"a player is 1 or 2, not {player!r}")

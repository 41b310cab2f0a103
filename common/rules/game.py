"""One hand as a state machine: the only place that knows the order of play."""

from collections.abc import Iterable
from typing import Literal, Self

from drawpoker.common.rules.cards import CODES, check_cards, code_line
from drawpoker.common.rules.ranking import fast_strength, showdown_order, winner_of
from drawpoker.common.rules.shuffle import CARDS_IN_PLAY, share

Cards = tuple[int, ...]


class Game:
    """Player 1 draws first. A move that is refused raises ValueError and changes nothing."""

    __slots__ = ("_drew", "_held", "_stocks", "phase", "to_move", "winner")

    def __init__(self, deck: Iterable[int]) -> None:
        cards = check_cards(deck)
        if len(cards) < CARDS_IN_PLAY:
            raise ValueError(f"a hand takes {CARDS_IN_PLAY} cards, but the deck has {len(cards)}")
        (one, first_stock), (two, second_stock) = share(cards, True), share(cards, False)
        self._held = [showdown_order(one), showdown_order(two)]
        self._stocks = first_stock, second_stock
        self._drew: list[int | None] = [None, None]
        self.to_move: int | None = 1
        self.phase: Literal["exchange"] | None = "exchange"
        self.winner: int | None = None

    def cards(self, player: int) -> Cards:
        """Return what a player holds now, in showdown order."""
        return self._held[_index(player)]

    def drew(self, player: int) -> int | None:
        """Return how many cards a player has exchanged, or None before their draw."""
        return self._drew[_index(player)]

    def exchange(self, discard: Iterable[int]) -> Cards:
        """Throw away cards of the player to move; return the replacements in the order drawn."""
        if self.to_move is None:
            raise ValueError("the hand is over")
        i, thrown = self.to_move - 1, check_cards(discard)
        held, new = self._held[i], self._stocks[i][: len(thrown)]
        if thrown:
            kept = [card for card in held if card not in thrown]
            if len(kept) + len(thrown) != 5:
                stranger = next(card for card in thrown if card not in held)
                raise ValueError(
                    f"you do not hold {CODES[stranger]}; choose from {code_line(held)}"
                )
            self._held[i] = showdown_order(kept + new)
        self._drew[i] = len(thrown)
        if self.to_move == 1:
            self.to_move = 2
        else:
            self.to_move = self.phase = None
            self.winner = winner_of(fast_strength(self._held[0]), fast_strength(self._held[1]))
        return tuple(new)

    def copy(self) -> Self:
        """Return a game that plays on by itself, with the same cards to come."""
        twin = object.__new__(type(self))
        for name in Game.__slots__:
            setattr(twin, name, getattr(self, name))
        twin._held, twin._drew = self._held.copy(), self._drew.copy()
        return twin

    __copy__ = copy


def _index(player: int) -> int:
    if player != 1 and player != 2:
        raise ValueError(f"a player is 1 or 2, not {player!r}")
    return player - 1

"""One hand as a state machine: the only place that knows the order of play."""

from collections.abc import Iterable, Sequence
from typing import Literal, Protocol, Self

from drawpoker.common.rules.betting import VARIANTS, Spot, variant_of
from drawpoker.common.rules.cards import CODES, Cards, check_card, check_cards, code_line
from drawpoker.common.rules.ranking import ranked, winner_of
from drawpoker.common.rules.shuffle import CARDS_IN_PLAY

Move = str | Cards  # an action, or the cards thrown away
_DEALT = {1: slice(0, 10, 2), 2: slice(1, 10, 2)}  # each player's part of the deck


class Dice(Protocol):
    """What the rules need of a `random.Random`."""

    def sample(self, population: Sequence[int], k: int) -> list[int]: ...


class Game:
    """Player 1 draws first. A move that is refused raises ValueError and changes nothing."""

    __slots__ = ("_deck", "_drew", "held", "phase", "spot", "to_move", "winner")
    to_move: int | None
    phase: Literal["bet", "exchange"] | None
    winner: int | None

    def __init__(self, deck: Iterable[int], game: str = "draw") -> None:
        opening, deck = variant_of(game).opening, check_cards(deck)
        if len(deck) < CARDS_IN_PLAY:
            raise ValueError(f"a hand takes {CARDS_IN_PLAY} cards, but the deck has {len(deck)}")
        self._deal(deck, opening)

    @classmethod
    def from_our_deck(cls, deck: list[int], game: str) -> Self:
        """Not public: a deck that we have made ourselves needs no check."""
        self = object.__new__(cls)
        self._deal(bytes(deck), VARIANTS[game].opening)  # small, since a dealer holds thousands
        return self

    def _deal(self, deck: Sequence[int], opening: Spot) -> None:
        self.spot = opening  # not public
        self._deck = deck
        # Not public: each player's cards with their strength.
        self.held = {1: ranked(deck[_DEALT[1]]), 2: ranked(deck[_DEALT[2]])}
        self._drew: dict[int, int | None] = {1: None, 2: None}
        self.winner = None
        self._move_on()

    @property
    def legal(self) -> tuple[str, ...]:
        """The actions that `bet` takes now."""
        return self.spot.legal if self.phase == "bet" else ()

    @property
    def betting(self) -> str:
        return self.spot.betting

    @property
    def pot(self) -> int:
        return self.spot.pot

    @property
    def won(self) -> tuple[int, int] | None:
        """Each player's net chips; None until the end."""
        if self.winner is None:
            return None
        one, two = self.spot.stakes
        return ((0, 0), (two, -two), (-one, one))[self.winner]

    def cards(self, player: int) -> Cards:
        """Return what a player holds now, in showdown order."""
        try:
            return self.held[player][0]
        except KeyError:
            raise _no_player(player) from None

    def drew(self, player: int) -> int | None:
        """Return how many cards a player has exchanged, or None before their draw."""
        try:
            return self._drew[player]
        except KeyError:
            raise _no_player(player) from None

    def view(self, player: int) -> tuple[Cards, int | None, int | None]:
        """Not public: a player's cards, how many they drew, and how many the other did."""
        return self.held[player][0], self._drew[player], self._drew[3 - player]

    def exchange(self, discard: Iterable[int]) -> Cards:
        """Throw away cards of the player to move; return the replacements in the order drawn."""
        player = self.to_move
        if player is None or self.phase != "exchange":
            raise ValueError("a bet is due, not an exchange" if player else "the hand is over")
        kept = cards_kept(self.held[player][0], discard)
        self._drew[player] = count = 5 - len(kept)
        new: Cards = ()
        if count:
            new = tuple(self._deck[_stock(player, count)])
            self.held[player] = ranked([*kept, *new])
        self._move_on()
        return new

    def bet(self, action: str) -> None:
        """Fold, call or raise for the player to move. A free call is a check."""
        if self.phase != "bet":
            raise ValueError("an exchange is due, not a bet" if self.phase else "the hand is over")
        self.spot = self.spot.after(action)
        self._move_on()

    def copy(self) -> Self:
        """Return a game that plays on by itself, with the same cards to come."""
        twin = object.__new__(type(self))
        twin._deck, twin.spot, twin.winner = self._deck, self.spot, self.winner
        twin.to_move, twin.phase = self.to_move, self.phase
        twin.held, twin._drew = self.held.copy(), self._drew.copy()
        return twin

    __copy__ = copy

    def redeal(self, player: int, random: Dice) -> Self:
        """Return a copy in which all that `player` cannot see is dealt again."""
        drawn = _stock(player, self.drew(player) or 0)
        twin, opponent = self.copy(), 3 - player
        if self.winner is not None and not self.spot.folded:  # a showdown has shown both hands
            return twin
        places = range(CARDS_IN_PLAY)
        seen = {place: self._deck[place] for place in (*places[_DEALT[player]], *places[drawn])}
        unseen = sorted(set(range(52)).difference(seen.values()))
        others = random.sample(unseen, CARDS_IN_PLAY - len(seen))
        twin._deck = deck = [seen[place] if place in seen else others.pop() for place in places]
        count = self._drew[opponent] or 0
        twin.held[opponent] = ranked(deck[_DEALT[opponent]][count:] + deck[_stock(opponent, count)])
        return twin

    def _move_on(self) -> None:
        spot = self.spot
        if spot.after_draw and self._drew[2] is None:
            self.to_move, self.phase = 1 if self._drew[1] is None else 2, "exchange"
        elif spot.player:
            self.to_move, self.phase = spot.player, "bet"
        else:
            self.to_move = self.phase = None
            if spot.folded:
                self.winner = 3 - spot.folded
            else:
                self.winner = winner_of(self.held[1][1], self.held[2][1])


def make_move(game: Game, move: Move) -> None:
    if isinstance(move, str):
        game.bet(move)
    else:
        game.exchange(move)


def _stock(player: int, count: int) -> slice:
    """Each player has five replacements of their own."""
    return slice(5 + 5 * player, 5 + 5 * player + count)


def cards_kept(held: Sequence[int], discard: Iterable[int]) -> list[int]:
    """Raise ValueError unless `discard` is different cards, all of them held."""
    thrown, kept = discard if type(discard) in (list, tuple) else check_cards(discard), [*held]
    try:
        for card in thrown:
            kept.remove(card if type(card) is int else check_card(card))
    except ValueError:
        check_cards(thrown)  # it may be no card, or stand twice
        raise ValueError(f"you do not hold {CODES[card]}; choose from {code_line(held)}") from None
    return kept


def _no_player(player: object) -> ValueError:
    return ValueError(f"a player is 1 or 2, not {player!r}")

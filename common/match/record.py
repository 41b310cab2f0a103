"""What happened in one hand, and the one way to play it again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from drawpoker.common.rules.betting import steps_of
from drawpoker.common.rules.cards import code_line
from drawpoker.common.rules.game import Game, Move
from drawpoker.common.rules.shuffle import seat_of, stacked_deck


class Mismatch(Exception):
    """What was dealt or reported is not what the rules and the commitment give."""


class SeatRecord(NamedTuple):
    """One seat's cards in a hand. What the keeper of the record did not see is empty, or None."""

    dealt: Sequence[int] = ()
    new: Sequence[int] = ()  # in the order drawn
    final: Sequence[int] = ()
    drew: int | None = None


class HandRecord(NamedTuple):
    """A dealer knows all of it, and a player a part. A hand that was cut short has no winner."""

    hand: int
    seats: tuple[SeatRecord, SeatRecord]
    betting: str = ""
    winner: int | None = None  # a seat, or 0 for a tie
    won: int = 0  # by seat 1

    def seen_by(self, seat: int) -> "HandRecord":
        """Return only what a seat knew while it still had moves to make."""
        mine, theirs = self.seats[seat - 1], SeatRecord(drew=self.seats[2 - seat].drew)
        return HandRecord(self.hand, in_seat_order(seat, mine, theirs), self.betting)

    def deck(self) -> list[int]:
        """Return a deck that deals the known cards, and any others in place of the rest."""
        players = [self.seats[seat_of(player, self.hand) - 1] for player in (1, 2)]
        return stacked_deck([one.dealt for one in players], [one.new for one in players])


def in_seat_order(seat: int, mine: SeatRecord, theirs: SeatRecord) -> tuple[SeatRecord, SeatRecord]:
    return (mine, theirs) if seat == 1 else (theirs, mine)


def replay(record: HandRecord, game: Game) -> Iterator[tuple[int, Move]]:
    """Play the record on a fresh game, yielding each seat and its move just before it is made.

    Raise Mismatch where the game's deck and the rules do not give the record.
    """
    for seat, known in enumerate(record.seats, 1):
        due = game.cards(seat_of(seat, record.hand))
        if known.dealt and set(known.dealt) != set(due):
            fault = f"was dealt {code_line(known.dealt)}, but the shuffle gives {code_line(due)}"
            raise _mismatch(record, f"seat {seat} {fault}")
    actions = (action for _, action in steps_of(record.betting))
    while player := game.to_move:
        seat = seat_of(player, record.hand)
        if game.phase == "exchange":
            discard = _discard_of(record.seats[seat - 1], game.cards(player))
            yield seat, discard
            _check_draw(record, seat, game.exchange(discard), game.cards(player))
        elif action := next(actions, None):
            yield seat, action
            game.bet(action)
        else:
            break
    if record.winner is not None:
        _check_result(record, game)


def check_record(record: HandRecord, game: str, deck: Sequence[int]) -> None:
    """Raise Mismatch unless the deck and the rules give this record."""
    for _ in replay(record, Game(deck, game)):
        pass


def _discard_of(known: SeatRecord, held: Sequence[int]) -> tuple[int, ...]:
    if known.final:
        return tuple(card for card in held if card not in known.final)
    return tuple(held[: known.drew or 0])  # the replacements depend on the number alone


def _check_draw(record: HandRecord, seat: int, new: Sequence[int], final: Sequence[int]) -> None:
    known = record.seats[seat - 1]
    if known.new and list(known.new) != list(new):
        due = code_line(new) or "none"
        raise _mismatch(
            record, f"seat {seat} drew {code_line(known.new)}, but the shuffle gives {due}"
        )
    if known.final and (set(known.final) != set(final) or known.drew not in (None, len(new))):
        shown = code_line(known.final)
        raise _mismatch(record, f"seat {seat} showed {shown}, which its deal and draw cannot give")


def _check_result(record: HandRecord, game: Game) -> None:
    if game.winner is None or game.won is None or game.betting != record.betting:
        raise _mismatch(record, "the betting is not a whole hand's")
    if record.winner != seat_of(game.winner, record.hand):
        raise _mismatch(record, "the winner is not the one that the rules give")
    if record.won != game.won[seat_of(1, record.hand) - 1]:
        raise _mismatch(record, "the chips won are not what the betting gives")


def _mismatch(record: HandRecord, fault: str) -> Mismatch:
    return Mismatch(f"in hand {record.hand}, {fault}")

"""Bots at a `Match` in this process, with no sockets. They hear what they would at a dealer."""

import os
from collections.abc import Callable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any, cast

from drawpoker.client.bots.bot import Bot, ask
from drawpoker.client.bots.loader import Function, bot_name, bot_of, load_bot
from drawpoker.client.bots.script import Script
from drawpoker.client.errors import BotCrashed
from drawpoker.client.messages import BetTurn, End, Result, Start, Turn, as_cards, hand_of
from drawpoker.common.errors import BadInput, Failure
from drawpoker.common.match.events import (
    BetMade,
    CardsDrawn,
    Event,
    HandDealt,
    HandEnded,
    MatchEnded,
    Terms,
    TurnDue,
)
from drawpoker.common.match.match import Match, turn_due
from drawpoker.common.rules.betting import variant_of
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.score import NO_SCORE, Score
from drawpoker.common.rules.shuffle import new_secret, seat_of, shuffle_deck
from drawpoker.common.stats import Hands, Outcome, score_legs

_MOVES_AND_TURNS = {TurnDue, CardsDrawn, BetMade}


def seeded_match(
    game: str,
    hands: int,
    seed: int | None,
    players: tuple[str, str] = ("", ""),
    number: int = 1,
    turn_seconds: float | None = None,
) -> Match:
    """Return the match that a dealer with this seed would deal."""
    terms = Terms(
        number=number,
        table=None,
        game=game,
        players=players,
        hands=hands,
        seeded=True,
        turn_seconds=None if turn_seconds is None else float(turn_seconds),
        secret=new_secret(seed, number),
    )
    return Match(terms)


def _raise(seat: int, error: Failure) -> None:
    raise error


def play_locally(
    match: Match, bots: Sequence[Bot], on_fault: Callable[[int, Failure], None] = _raise
) -> Iterator[Event]:
    """Play a match, and yield its events before the bots hear of them.

    Moves and turns are left out, since a hand's last event holds all its moves. A bot that crashes
    or answers illegally is reported to `on_fault`. If that returns, the bot is called no more, and
    forfeits when its move is due.
    """
    working = dict(enumerate(bots, 1))
    scores: dict[int, Score] = {}  # as each seat sees it

    def blame(seat: int, error: Failure) -> None:
        del working[seat]
        on_fault(seat, error)

    def move(due: TurnDue) -> list[Event]:
        try:
            if bot := working.get(due.seat):
                return match.play(ask(bot, turn_for(due, scores[due.seat])))
        except Failure as error:
            blame(due.seat, error)
        return match.forfeit(due.seat, "dropped")

    def tell(seat: int, hook: Function, message: Start | Result | End) -> None:
        try:
            if seat in working:
                hook(message)
        except Failure as error:
            blame(seat, error)

    listeners = [(seat, bot.on_result) for seat, bot in working.items() if bot.on_result]
    for seat, bot in enumerate(bots, 1):
        if bot.on_start:
            tell(seat, bot.on_start, start_for(match.terms, seat))
    events = match.start()
    while True:
        for event in events:
            if type(event) in _MOVES_AND_TURNS:
                continue
            yield event
            if isinstance(event, HandDealt):
                scores = {1: event.score, 2: event.score.for_seat(2)}
            elif listeners and isinstance(event, HandEnded):
                for seat, on_result in listeners:
                    tell(seat, on_result, result_for(event, seat))
        if match.ending:
            break
        events = move(cast(TurnDue, event))
    for seat, bot in enumerate(bots, 1):
        if bot.on_end:
            tell(seat, bot.on_end, end_for(match.ending, seat))


def turn_for(due: TurnDue, score: Score) -> Turn | BetTurn:
    """`score` is from the mover's side."""
    hand, seat, is_bet, held, spot, drew, opponent_drew, seconds = due
    cards, betting, pot = as_cards(held), spot.betting, spot.pot
    if not is_bet:
        return Turn(hand, cards, opponent_drew, seconds, score, betting, pot)
    first, to_call, legal = seat_of(1, hand), spot.to_call, spot.legal
    # By keyword, this call alone would make a hand a tenth slower.
    return BetTurn(
        hand, betting, cards, first, pot, to_call, legal, opponent_drew, seconds, seat, drew, score
    )


def turn_of(game: Game) -> Turn | BetTurn:
    """Return what the player to move would be asked, if this were a match's first hand."""
    if not isinstance(game, Game):
        raise ValueError(f"expected a Game, not {game!r}")
    return turn_for(turn_due(game, 1, None), NO_SCORE)


def start_for(terms: Terms, seat: int) -> Start:
    return Start(
        match=terms.number,
        seat=seat,
        players=terms.players,
        hands=terms.hands,
        seeded=terms.seeded,
        game=terms.game,
        turn_seconds=terms.turn_seconds,
    )


def result_for(ended: HandEnded, seat: int) -> Result:
    drew = {drawer: len(draw.new) for drawer, draw in ended.draws().items()}
    mine, theirs = ended.held[seat - 1][0], ended.held[2 - seat][0]
    return Result(
        hand=ended.deal.hand,
        seat=seat,
        winner=ended.winner,
        mine=hand_of(as_cards(mine)),
        theirs=hand_of(() if ended.spot.folded else as_cards(theirs)),
        score=ended.score.for_seat(seat),
        betting=ended.spot.betting,
        won=ended.won if seat == 1 else -ended.won,
        first=ended.deal.first,
        drew=drew.get(seat),
        opponent_drew=drew.get(3 - seat),
    )


def end_for(end: MatchEnded, seat: int) -> End:
    score = end.score.for_seat(seat)
    return End(seat, end.reason, end.cause, end.winner, score, "seeded", None, end.terms.game)


def simulate(
    one: object, two: object, *, hands: int = 10_000, game: str = "draw", seed: int | None = None
) -> Outcome:
    """Play mirrored deals with no sockets, and return the outcome from `one`'s side.

    A bot is a built-in name, a file, an `exchange` function, or a module or object with the
    functions of a bot file. Raises IllegalMove, or whatever your functions raise.
    """
    variant_of(game)
    if type(hands) is not int or hands < 1:
        raise ValueError(f"hands must be a whole number, 1 or more, not {hands!r}")
    shuffle_deck(seed)  # to refuse a bad seed
    seed = int.from_bytes(os.urandom(16)) if seed is None else seed
    out, back = Hands(), Hands()
    try:
        with Script.for_a_while():
            for leg, pair in ((out, (one, two)), (back, (two, one))):
                bots = [_as_bot(bot, game) for bot in pair]
                names = _name_of(pair[0]), _name_of(pair[1])
                for event in play_locally(seeded_match(game, (hands + 1) // 2, seed, names), bots):
                    if isinstance(event, HandEnded):
                        leg.add(event.winner, event.won)
    except BotCrashed as crash:
        crash.add_note(crash.trace)
        raise
    return score_legs(out, back)


def _name_of(bot: object) -> str:
    if isinstance(bot, str | os.PathLike):
        return bot_name(os.fspath(bot))
    return getattr(bot, "__name__", "a bot")


def _as_bot(bot: object, game: str) -> Bot:
    try:
        if isinstance(bot, str | os.PathLike):
            return load_bot(os.fspath(bot), game)
        holder = bot if hasattr(bot, "exchange") else SimpleNamespace(exchange=bot)
        return bot_of(holder, _name_of(bot), game, _as_the_caller)
    except BadInput as error:
        raise ValueError(str(error)) from None


def _as_the_caller(function: Function) -> Function:
    """The caller's own function must not run among an opponent's modules, or in its folder."""

    def call(message: object) -> Any:
        Script.leave()
        return function(message)

    return call

"""A match between two bots with no dealer: each is called straight from `Game`."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from drawpoker.client.bots.answers import illegal_move, listed_cards, situation
from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.loader import BotCrashed
from drawpoker.client.messages import BetTurn, Card, End, Result, Score, Turn
from drawpoker.client.net.decoding import own_hand
from drawpoker.client.net.encoding import checked_cards
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.cards import Cards, code_line
from drawpoker.common.rules.game import Game
from drawpoker.common.rules.score import Tally
from drawpoker.common.rules.shuffle import cards_in_play, match_key, new_secret, seat_of

_CARDS = tuple(map(Card, range(52)))


class Misplay(Exception):
    """A bot has raised its `__cause__`, or made an illegal move."""

    def __init__(self, seat: int, betting: str, dealt: Cards, refusal: str = "") -> None:
        super().__init__()
        self.seat, self.betting, self.refusal = seat, betting, refusal
        self.dealt = code_line(dealt)


class DirectMatch:
    def __init__(self, bots: Sequence[Bot], game: str, seed: int, match: int) -> None:
        self.winners = bytearray()
        self.won = array("b")
        self.moves: list[tuple[str, list[list[int]]]] | None = None  # set it to keep them
        self._bots = bots
        self._game = game
        self._key = match_key(new_secret(seed, match), (None, None))
        self._tally = Tally(VARIANTS[game], 0)
        self._listeners = [
            (seat, bot.on_result) for seat, bot in enumerate(bots, 1) if bot.on_result
        ]

    def play(self, hands: Iterable[int]) -> None:
        """Raise Misplay at the first fault."""
        for hand in hands:
            game, first = Game(cards_in_play(self._key, hand), self._game), seat_of(1, hand)
            seats = 0, first, 3 - first
            thrown: list[list[int]] = []
            while player := game.to_move:
                self._move(game, player, seats[player], hand, thrown)
            winner, won = seats[game.winner or 0], (game.won or (0, 0))[first - 1]
            self._tally.add(winner, won)
            self.winners.append(winner)
            self.won.append(won)
            if self.moves is not None:
                self.moves.append((game.betting, thrown))
            for seat, on_result in self._listeners:
                self._tell(on_result, self._result(game, hand, seat), seat)

    def play_out(self, hands: int) -> None:
        """Play a whole match, and at a fault raise the bot's own error."""
        try:
            self.play(range(1, hands + 1))
            self.end()
        except Misplay as misplay:
            raise misplay.__cause__ or misplay from None

    def end(self) -> None:
        for seat, bot in enumerate(self._bots, 1):
            if bot.on_end:
                end = End(
                    seat,
                    "complete",
                    None,
                    self._tally.leader,
                    self._score(seat),
                    "seeded",
                    None,
                    self._game,
                )
                self._tell(bot.on_end, end, seat)

    def _move(self, game: Game, player: int, seat: int, hand: int, thrown: list[list[int]]) -> None:
        bot, spot, score = self._bots[seat - 1], game.spot, self._score(seat)
        cards, theirs = _as_cards(game.cards(player)), game.drew(3 - player)
        turn: Turn | BetTurn
        try:
            if game.phase == "bet" and bot.bet:
                first, drew = seat_of(1, hand), game.drew(player)
                turn = BetTurn(
                    hand,
                    spot.betting,
                    cards,
                    first,
                    spot.pot,
                    spot.to_call,
                    spot.legal,
                    theirs,
                    None,
                    seat,
                    drew,
                    score,
                )
                answer: Any = bot.bet(turn)
            else:
                turn = Turn(hand, cards, theirs, None, score, spot.betting, spot.pot)
                answer = bot.exchange(turn)
        except Exception as error:
            if not isinstance(error, BotCrashed):
                error.add_note(f"That was in {situation(turn)}.")
            raise Misplay(seat, spot.betting, cards) from error
        try:
            if isinstance(turn, BetTurn):
                game.bet(answer)
            else:
                answer = listed_cards(answer)
                thrown.append([*map(int, checked_cards(answer))])
                game.exchange(thrown[-1])
        except ValueError as error:
            dealt = Game(cards_in_play(self._key, hand)).cards(player)
            raise Misplay(seat, spot.betting, dealt, str(error)) from illegal_move(
                turn, answer, error
            )

    def _tell(self, hook: Callable[[Any], object], message: object, seat: int) -> None:
        try:
            hook(message)
        except Exception as error:
            raise Misplay(seat, "", ()) from error

    def _score(self, seat: int) -> Score:
        tally = self._tally
        one, two = tally.wins
        return (
            Score(one, two, tally.ties, tally.chips)
            if seat == 1
            else Score(two, one, tally.ties, -tally.chips)
        )

    def _result(self, game: Game, hand: int, seat: int) -> Result:
        player = seat_of(seat, hand)
        mine = own_hand(_as_cards(game.cards(player)))
        theirs = own_hand(() if game.spot.folded else _as_cards(game.cards(3 - player)))
        winner, won = seat_of(game.winner or 0, hand), (game.won or (0, 0))[player - 1]
        return Result(hand, seat, winner, mine, theirs, self._score(seat), game.betting, won)


def _as_cards(cards: Cards) -> tuple[Card, ...]:
    a, b, c, d, e = cards
    return _CARDS[a], _CARDS[b], _CARDS[c], _CARDS[d], _CARDS[e]

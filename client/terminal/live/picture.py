"""Draw the table as one person sees it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from math import ceil

from drawpoker.client import sentences
from drawpoker.client.screen.cards import CARD_WIDTH, hand_rows
from drawpoker.client.screen.colour import ALARM, BADGE, BOLD, GOLD, PALE, colour
from drawpoker.client.terminal.state import TableState, rare_kind
from drawpoker.common.console.columns import clip, columns, fit, spread, wrap
from drawpoker.common.console.style import Style
from drawpoker.common.rules.betting import steps_of
from drawpoker.common.rules.words import (
    category_name,
    choice_text,
    describe_to_holder,
    does,
    explain,
    price_text,
)
from drawpoker.common.solution.adviser import HANDS_IN_CATEGORY

FLIP_SECONDS = 0.12  # for each card at the showdown
WIDE = 76  # columns from which names and hands stand beside the cards


def is_short(state: TableState, left: float) -> bool:
    """Say whether a clock with `left` seconds calls for a warning."""
    return left <= min(15, (state.turn_seconds or 0) / 2)


def minutes_text(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(0, ceil(seconds)), 60))


@dataclass(frozen=True)
class Picture:
    """One frame of the table. `age` is the time since its result came on the screen."""

    state: TableState
    style: Style
    width: int
    tall: bool
    now: float
    age: float
    marked: Collection[int]
    cursor: int | None

    @property
    def is_turning(self) -> bool:
        result = self.state.result
        return bool(result and result.theirs.cards) and self.age < 5 * FLIP_SECONDS

    @property
    def _margin(self) -> list[str]:
        return [""] if self.tall else []

    def welcome(self) -> list[str]:
        """Return the table before the first deal, with the deck face down."""
        title = colour("♠ ♥  FIVE-CARD DRAW  ♦ ♣", GOLD)
        how = "Exchange any of your cards, once."
        if self.state.has_bets:
            how = "Bet, exchange cards once, bet again."
        rules = [colour(row, PALE) for row in (how, "The better five cards win the hand.")]
        return [title, *rules, *self._margin, *hand_rows([None] * 5, self.style, self.tall), ""]

    def theirs(self) -> list[str]:
        result = self.state.result
        shown = result.theirs.cards[: int(self.age / FLIP_SECONDS) + 1] if result else ()
        cards = [*shown, *[None] * (5 - len(shown))]
        rows = hand_rows(cards, self.style, self.tall, dull=self._has_lost(False))
        rows, line = self._seated(False, rows, () if self.is_turning else shown)
        return line + rows

    def mine(self) -> list[str]:
        state = self.state
        shown = () if state.is_covered else state.cards
        gap, *rows = hand_rows(
            shown or [None] * 5, self.style, self.tall, self.marked, self._has_lost(True)
        )
        rows, line = self._seated(True, rows, shown)
        return [gap, *rows, " ".join(map(self._label, range(len(shown)))), *line]

    def middle(self) -> list[str]:
        """Return the two rows between the hands."""
        state, result = self.state, self.state.result
        if result and not self.is_turning:
            verdict = sentences.outcome_text(result, state.name, state.opponent)
            head = colour(f" {verdict} ", BADGE if result.winner == result.seat else BOLD)
            if kind := rare_kind(state):
                stars = "· ★ ·" if self.age < 4 and int(self.age * 4) % 2 else "★ · ★"
                name = category_name(kind).upper()
                deals = sum(HANDS_IN_CATEGORY) / HANDS_IN_CATEGORY[kind - 1]
                if self.width < WIDE:
                    return [head, colour(f"★ {name} ★ 1 deal in {deals:,.0f}", GOLD)]
                odds = f"one deal in {deals:,.0f}"
                return [head, colour(f"{stars}  {' '.join(name)}  {stars}  {odds}", GOLD)]
            if result.theirs.cards:
                why = explain(state.cards, result.theirs.cards)
                return [head, why[0].upper() + why[1:]]
            loser = state.opponent if result.winner == result.seat else state.name
            return [head, f"{loser} folded"]
        if state.end and not result:
            return [colour(sentences.end_verdict(state.end, state.name, state.opponent), GOLD), ""]
        if state.has_bets:
            chips = "●" * min(ceil(state.spot.pot / 2), 24)
            return [colour(f"{chips} Pot {state.spot.pot}", GOLD), colour(self._betting(), PALE)]
        has_begun = result or (state.drew, state.opponent_drew) != (None, None)
        order = does(state.name if state.is_first else state.opponent, "exchange")
        return ["" if has_begun else colour(f"·  {order} first  ·", PALE), ""]

    def history(self) -> str:
        """Return all this hand's bets in one row, as fully as there is room for."""
        state, steps = self.state, steps_of(self.state.spot.betting)
        mine = 1 if state.is_first else 2
        names = {mine: state.name, 3 - mine: state.opponent}
        for has_names, has_prices in ((True, True), (True, False), (False, False)):
            rounds: list[list[str]] = [[], []]
            for spot, action in steps:
                word = spot.word_for(action)
                told = does(clip(names[spot.player], 10), word) if has_names else word
                price = price_text(spot, action) if has_prices else ""
                rounds[spot.after_draw].append(told + price)
            row = "  │  ".join(" · ".join(bets) for bets in rounds if bets)
            if columns(row) <= self.width - 4:
                break
        return colour(row, PALE)

    def _betting(self) -> str:
        """Return the bets of the round under way: "check · bet 4"."""
        spot = self.state.spot
        steps = [
            choice_text(before, action)
            for before, action in steps_of(spot.betting)
            if before.after_draw == spot.after_draw
        ]
        if self.state.is_drawing:
            return "time to exchange"
        shown = steps[-2 if self.width < WIDE else 0 :]
        return " · ".join(shown) or ("last bets" if spot.after_draw else "forced bets: 1 and 2")

    def _has_lost(self, me: bool) -> bool:
        result = self.state.result
        if not result or not result.winner or self.is_turning:
            return False
        return (result.winner == result.seat) != me

    def _label(self, place: int) -> str:
        state = self.state
        card = state.cards[place]
        if state.drew is not None or state.result:
            return fit(colour("new" if card in state.new else "", PALE), CARD_WIDTH, "^")
        label = f"{place + 1} out" if card in self.marked else str(place + 1)
        if place == self.cursor:
            return fit(colour(f"[{label}]", BADGE), CARD_WIDTH, "^")
        return fit(colour(label, GOLD if card in self.marked else PALE), CARD_WIDTH, "^")

    def _seated(
        self, me: bool, rows: list[str], shown: tuple[int, ...]
    ) -> tuple[list[str], list[str]]:
        """Put a player's name and hand beside their cards, or else in a line of their own."""
        state = self.state
        name = state.name if me else state.opponent
        name = colour(f"» {name}", GOLD) if state.my_move is me else colour(name, BOLD)
        kind = describe_to_holder(shown) if shown else ""
        drew = state.drew if me else state.opponent_drew
        took = "" if drew is None else f"exchanged {drew}" if drew else "kept all five"
        first, second = state.spot.stakes
        stake = f"{first if state.is_first == me else second} in the pot" if state.has_bets else ""
        if self.width < WIDE:
            left = " ".join(filter(None, (fit(name, 12).rstrip(), self.clock(me, 0))))
            if columns(left) + len(kind) >= 39:
                kind = re.sub(r", \w+ \(", " (", kind)  # the card itself is in view
            return rows, [spread(left, kind or colour(took, PALE), 39)]
        side = (self.width - 4 - 39) // 2 - 3
        lefts = [name, self.clock(me, side - 11) or colour(took, PALE), colour(stake, PALE)]
        kind, _, detail = kind.partition(", ")
        rights = [colour(kind, BOLD), *wrap(detail, side), ""]
        margin = self._margin
        return [
            f"{fit(left, side, '>')}  {row}  {fit(right, side)}"
            for left, row, right in zip(
                margin + lefts + margin, rows, margin + rights[:3] + margin, strict=True
            )
        ], []

    def clock(self, me: bool, bar: int) -> str:
        state = self.state
        if not me and state.away_until is not None:
            return colour(f" away {minutes_text(state.away_until - self.now)} ", ALARM)
        if state.my_move is not me or not state.turn_seconds:
            return ""
        left = ((me and state.deadline) or state.since + state.turn_seconds) - self.now
        if is_short(state, left):
            return colour(f" {minutes_text(left)} left!", ALARM)
        share = max(0, min(1, left / state.turn_seconds))
        return colour(f"{self.style.bar(share, bar)} {minutes_text(left)} left".strip(), PALE)

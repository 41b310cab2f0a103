"""Draw the table as one person sees it."""

from collections.abc import Collection
from dataclasses import dataclass
from math import ceil

from drawpoker.client import sentences
from drawpoker.client.terminal.screen.cards import CARD_WIDTH, hand_rows
from drawpoker.client.terminal.screen.colour import (
    ALARM,
    BADGE,
    BOLD,
    GOLD,
    PALE,
    fit,
    ink,
    spread,
    wrap,
)
from drawpoker.client.terminal.state import Scene, rare_kind
from drawpoker.common.console.style import Style
from drawpoker.common.rules.betting import steps_of
from drawpoker.common.rules.ranking import Category, fast_strength
from drawpoker.common.rules.words import amount_text, category_name, describe, explain

FLIP_SECONDS = 0.12  # for each card at the showdown
WIDE = 76  # columns from which names and hands stand beside the cards
_ONE_DEAL_IN = {
    Category.STRAIGHT_FLUSH: 64_974,
    Category.FOUR_OF_A_KIND: 4_165,
    Category.FULL_HOUSE: 694,
    Category.FLUSH: 509,
    Category.STRAIGHT: 255,
}


def is_short(scene: Scene, left: float) -> bool:
    """Say whether a clock with `left` seconds calls for a warning."""
    return left <= min(15, (scene.turn_seconds or 0) / 2)


def minutes_text(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(max(0, ceil(seconds)), 60))


@dataclass(frozen=True)
class Picture:
    """One frame of a scene. `age` is the time since its result came on the screen."""

    scene: Scene
    style: Style
    width: int
    tall: bool
    now: float
    age: float
    marked: Collection[int]
    cursor: int | None

    @property
    def is_turning(self) -> bool:
        result = self.scene.result
        return bool(result and result.theirs.cards) and self.age < 5 * FLIP_SECONDS

    def welcome(self) -> list[str]:
        """Return the table before the first deal, with the deck face down."""
        title = ink("♠ ♥  FIVE-CARD DRAW  ♦ ♣", GOLD)
        game = ink("with betting" if self.scene.has_bets else "the better hand wins", PALE)
        return [title, game, *[""] * self.tall, *hand_rows([None] * 5, self.style, self.tall), ""]

    def theirs(self) -> list[str]:
        result = self.scene.result
        shown = result.theirs.cards[: int(self.age / FLIP_SECONDS) + 1] if result else ()
        cards = [*shown, *[None] * (5 - len(shown))]
        rows = hand_rows(cards, self.style, self.tall, dull=self._has_lost(False))
        rows, line = self._seated(False, rows, () if self.is_turning else shown)
        return line + rows

    def mine(self) -> list[str]:
        scene = self.scene
        shown = () if scene.is_covered else scene.cards
        gap, *rows = hand_rows(
            shown or [None] * 5, self.style, self.tall, self.marked, self._has_lost(True)
        )
        rows, line = self._seated(True, rows, shown)
        return [gap, *rows, " ".join(map(self._label, range(len(shown)))), *line]

    def middle(self) -> list[str]:
        """Return the two rows between the hands."""
        scene, result = self.scene, self.scene.result
        if result and not self.is_turning:
            verdict = sentences.outcome_text(result, scene.name, scene.opponent)
            head = ink(f" {verdict} ", BADGE if result.winner == result.seat else BOLD)
            if kind := rare_kind(scene):
                stars = ("★ · ★", "· ★ ·")[self.age < 4 and int(self.age * 4) % 2]
                name = category_name(kind).upper()
                if self.width < WIDE:
                    return [head, ink(f"★ {name} ★ 1 deal in {_ONE_DEAL_IN[kind]:,}", GOLD)]
                odds = f"one deal in {_ONE_DEAL_IN[kind]:,}"
                return [head, ink(f"{stars}  {' '.join(name)}  {stars}  {odds}", GOLD)]
            if result.theirs.cards:
                why = explain(scene.cards, result.theirs.cards)
                return [head, why[0].upper() + why[1:]]
            loser = scene.opponent if result.winner == result.seat else scene.name
            return [head, f"{loser} folded"]
        if scene.has_bets:
            chips = "●" * min(ceil(scene.spot.pot / 2), 24)
            return [ink(f"{chips} Pot {scene.spot.pot}", GOLD), ink(self._betting(), PALE)]
        first = "You draw" if scene.name == "You" else f"{scene.name} draws"
        order = first if scene.is_first else f"{scene.opponent} draws"
        return [ink("Showdown" if result else f"·  {order} first  ·", PALE), ""]

    def _betting(self) -> str:
        """Return the bets of the round under way: "check · bet 4"."""
        spot = self.scene.spot
        steps = [
            before.word_for(action) + amount_text(before, action)
            for before, action in steps_of(spot.betting)
            if before.after_draw == spot.after_draw
        ]
        if self.scene.is_drawing:
            return "the draw"
        shown = steps[-2 if self.width < WIDE else 0 :]
        return " · ".join(shown) or ("last bets" if spot.after_draw else "blinds 1 and 2")

    def _has_lost(self, me: bool) -> bool:
        result = self.scene.result
        if not result or not result.winner or self.is_turning:
            return False
        return (result.winner == result.seat) != me

    def _label(self, place: int) -> str:
        scene = self.scene
        card = scene.cards[place]
        if True in scene.drew or scene.result:
            return fit(ink("new" * (card in scene.new), PALE), CARD_WIDTH, "^")
        label = f"{place + 1} out" if card in self.marked else str(place + 1)
        if place == self.cursor:
            return fit(ink(f"[{label}]", BADGE), CARD_WIDTH, "^")
        return fit(ink(label, GOLD if card in self.marked else PALE), CARD_WIDTH, "^")

    def _seated(
        self, me: bool, rows: list[str], shown: tuple[int, ...]
    ) -> tuple[list[str], list[str]]:
        """Put a player's name and hand beside their cards, or else in a line of their own."""
        scene = self.scene
        name = scene.name if me else scene.opponent
        name = ink(f"» {name}", GOLD) if scene.my_move is me else ink(name, BOLD)
        kind = describe(fast_strength(shown)) if shown else ""
        drew = scene.drew.get(me)
        took = "" if drew is None else f"took {drew}" if drew else "kept all five"
        stake = f"{scene.spot.stakes[scene.is_first != me]} in the pot" if scene.has_bets else ""
        if self.width < WIDE:
            left = " ".join(filter(None, (fit(name, 12).rstrip(), self.clock(me, 0))))
            return rows, [spread(left, kind or ink(took, PALE), 39)]
        side = (self.width - 4 - 39) // 2 - 3
        lefts = [name, self.clock(me, 7) or ink(took, PALE), ink(stake, PALE)]
        kind, _, detail = kind.partition(", ")
        rights = [ink(kind, BOLD), *wrap(detail, side), ""]
        margin = [""] * self.tall
        return [
            f"{fit(left, side, '>')}  {row}  {fit(right, side)}"
            for left, row, right in zip(
                margin + lefts + margin, rows, margin + rights[:3] + margin, strict=True
            )
        ], []

    def clock(self, me: bool, bar: int) -> str:
        scene = self.scene
        if not me and scene.away_until is not None:
            return ink(f" away {minutes_text(scene.away_until - self.now)} ", ALARM)
        if scene.my_move is not me or not scene.turn_seconds:
            return ""
        left = ((me and scene.deadline) or scene.since + scene.turn_seconds) - self.now
        text = (
            f"{self.style.bar(max(0, min(1, left / scene.turn_seconds)), bar)} {minutes_text(left)}"
        )
        return ink(f" {text.strip()}!", ALARM) if is_short(scene, left) else ink(text.strip(), PALE)

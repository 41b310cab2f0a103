"""A player's progress in words, with a chart, and as JSON."""

from datetime import datetime

from drawpoker.client.practice.trends import Progress
from drawpoker.common.advice.review import LEAST_HANDS
from drawpoker.common.advice.review_text import loss_text, unit_of
from drawpoker.common.console.columns import fill, tabulate
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.text import counted

_TRENDS = {"shrinking": "improving", "growing": "worsening", "unclear": "unclear"}
_LONGEST_BAR = 30


def progress_text(progress: Progress, style: Style, width: int) -> str:
    whole, unit = progress.whole, unit_of(progress.game)
    loss = whole.loss()
    lines = [
        style.bold(f"Your progress in {progress.game}, over {counted(whole.hands, 'hand')}"),
        loss_text(progress.game, whole.hands, loss.value, loss.interval),
    ]
    if whole.hands < LEAST_HANDS:
        lines.append(f"From {LEAST_HANDS} hands on, this also shows a chart and your leaks.")
        return fill(lines, width)
    lines += ["", *_chart(progress, style, width), "", _trend_text(progress)]
    lines.append(f"Of the built-in bots, you play most like {progress.plays_like}.")
    if leaks := progress.leaks:
        lines += ["", f"Your greatest leaks, in {unit} per 100 hands:"]
        words = {"unclear": "no clear change"}
        rows = [
            [f"{one.loss:.2f}", f"{one.name} ({words.get(one.trend, one.trend)})"] for one in leaks
        ]
        lines += [f"  {row}" for row in tabulate(rows, left=[1]).splitlines()]
        lines.append(f"To practise them: poker-client --drill --game {progress.game}")
    return fill(lines, width)


def _chart(progress: Progress, style: Style, width: int) -> list[str]:
    periods, first = progress.periods, 1
    rows = [["Hands", "From", "Loss"]]
    for period in periods:
        span, day = f"{first:,}-{first + period.hands - 1:,}", datetime.fromtimestamp(period.time)
        rows.append([span, f"{day:%Y-%m-%d}", f"{period.loss().value:.1f}"])
        first += period.hands
    head, *lines = tabulate(rows, left=[1]).splitlines()
    room = max(1, min(_LONGEST_BAR, width - len(head) - 4))
    longest = max(period.loss().value for period in periods) or 1
    bars = (style.bar(1, round(room * period.loss().value / longest)) for period in periods)
    return [f"  {head}", *(f"  {a}  {b}".rstrip() for a, b in zip(lines, bars, strict=True))]


def _trend_text(progress: Progress) -> str:
    if not (halves := progress.halves):
        return f"A trend needs at least {2 * LEAST_HANDS} hands."
    before, after = halves
    change = (
        f"{before.loss().value:.1f} in your first {before.hands:,} hands, "
        f"and {after.loss().value:.1f} since"
    )
    return {
        "shrinking": f"You are getting better: you lost {change}.",
        "growing": f"You have slipped: you lost {change}.",
        "unclear": f"No clear trend: you lost {change}, which may be chance.",
    }[progress.trend()]


def progress_json(progress: Progress) -> Fields:
    loss = progress.whole.loss()
    return {
        "game": progress.game,
        "hands": progress.whole.hands,
        "loss": loss.value,
        "interval": loss.interval,
        "trend": _TRENDS[progress.trend()],
        "leaks": [
            {"name": one.name, "loss": one.loss, "trend": one.trend} for one in progress.leaks
        ],
        "plays_like": progress.plays_like,
    }

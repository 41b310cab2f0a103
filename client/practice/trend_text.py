"""A player's progress in words, with a chart, and as JSON."""

from datetime import datetime

from drawpoker.client.practice.ladder import BOT_SKILLS, next_opponent, suggestion_text
from drawpoker.client.practice.trends import Period, Progress
from drawpoker.common.advice.review import LEAST_HANDS, is_enough
from drawpoker.common.advice.review_text import game_text, loss_text, skill_line, unit_of
from drawpoker.common.console.columns import fill, tabulate
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.text import counted, listed, safe

_TRENDS = {"shrinking": "improving", "growing": "worsening", "unclear": "unclear"}
_LONGEST_BAR = 30


def progress_text(progress: Progress, player: str, style: Style, width: int) -> str:
    game, whole, unit = progress.game, progress.whole, unit_of(progress.game)
    title = f"Progress of {safe(player)}, over {counted(whole.hands, 'hand')}{game_text(game)}"
    lines = [style.bold(title), skill_line(whole.hands, whole.moves, whole.skill())]
    if not is_enough(whole.hands, whole.moves):
        lines.append(loss_text(game, whole.loss().value))
        return fill(lines, width)
    lines += ["", *_chart(progress, style, width), "", _trend_text(progress), ""]
    lines.append(f"Of the built-in bots, you play most like {progress.plays_like}.")
    lines.append(_outplayed_text(progress))
    recent = progress.recent
    if name := next_opponent(game, recent.hands, recent.skill()):
        lines.append(suggestion_text(game, name))
    if leaks := progress.leaks:
        lines += ["", f"Your greatest leaks (costly habits), in {unit} per 100 hands:"]
        words = {"unclear": "no clear change"}
        rows = [
            [f"{one.loss:.2f}", f"{one.name} ({words.get(one.trend, one.trend)})"] for one in leaks
        ]
        lines += [f"  {row}" for row in tabulate(rows, left=[1]).splitlines()]
        lines.append(f"To practise them: poker-client --drill --game {progress.game}")
    return fill(lines, width)


def _skill(period: Period) -> float:
    skill = period.skill()
    return skill.value if skill else 100  # with no move, nothing was lost


def _chart(progress: Progress, style: Style, width: int) -> list[str]:
    periods, first = progress.periods, 1
    rows = [["Hands", "From", "Skill"]]
    for period in periods:
        span, day = f"{first:,}-{first + period.hands - 1:,}", datetime.fromtimestamp(period.time)
        rows.append([span, f"{day:%Y-%m-%d}", f"{_skill(period):.0f}"])
        first += period.hands
    head, *lines = tabulate(rows, left=[1]).splitlines()
    room = max(1, min(_LONGEST_BAR, width - len(head) - 4))
    bars = (style.bar(1, round(room * _skill(period) / 100)) for period in periods)
    return [f"  {head}", *(f"  {a}  {b}".rstrip() for a, b in zip(lines, bars, strict=True))]


def _trend_text(progress: Progress) -> str:
    if not (halves := progress.halves):
        return f"A trend needs at least {2 * LEAST_HANDS} hands."
    before, after = halves
    change = (
        f"your skill was {_skill(before):.0f} in your first {before.hands:,} hands, "
        f"and {_skill(after):.0f} since"
    )
    return {
        "shrinking": f"You are getting better: {change}.",
        "growing": f"You have slipped: {change}.",
        "unclear": f"No clear trend: {change}, which may be chance.",
    }[progress.trend()]


def _outplayed_text(progress: Progress) -> str:
    if names := progress.outplayed:
        skills = BOT_SKILLS[progress.game]
        return f"You have outplayed {listed(f'{name} (skill {skills[name]})' for name in names)}."
    return "You have outplayed none yet. To do so, play one with clearly more skill than it has."


def progress_json(progress: Progress, player: str) -> Fields:
    loss, skill = progress.whole.loss(), progress.whole.skill()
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
        "player": player,
        "skill": skill and skill.value,
        "skill_interval": skill and skill.interval,
        "outplayed": progress.outplayed,
    }

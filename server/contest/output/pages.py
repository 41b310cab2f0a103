"""The pages of --report. Whatever came from an entry is escaped where it enters the HTML."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import compress
from pathlib import Path

from drawpoker.common.advice.advice_text import story_text
from drawpoker.common.advice.judge import Mistake
from drawpoker.common.advice.review_text import cost_text, why_text
from drawpoker.common.process.sandbox.limits import FILES, MEMORY, TASKS
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.words import choice_text
from drawpoker.common.solution.situation import Situation
from drawpoker.common.text import counted
from drawpoker.server.contest.legs import Exploit, Weakness
from drawpoker.server.contest.output.charts import (
    bar_chart,
    drawn_cards,
    entry_link,
    heat_cell,
    heat_map,
    interval_chart,
)
from drawpoker.server.contest.output.figures import (
    TIER_NOTE,
    TWINS_NOTE,
    WEAKNESS_NOTE,
    Scale,
    entry_facts,
    last_error,
    length_text,
    on_scale,
    problem_text,
    scale_of,
)
from drawpoker.server.contest.output.site import INDEX_PAGE, PAGE_MARK, page_name
from drawpoker.server.contest.plan import Measure
from drawpoker.server.contest.report import Report, ReportRow

_MOST_LEAKS = 8
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_SANDBOX_RULES = f"""<p>A bot may use {MEMORY}, {FILES}, and {TASKS}.
Whatever else it is refused shows as "Permission denied" or "Operation not permitted".</p>
<ul>
<li>It can read only its own files and the installed packages, and has no network. Hand in all that
it needs.</li>
<li>It can write only in its own folder, <code>HOME</code> and <code>TMPDIR</code>, and not in
<code>/tmp</code>.</li>
<li>The locks, queues and pools of <code>multiprocessing</code> do not work. Use threads,
<code>subprocess</code>, or <code>Process</code> and <code>Pipe</code> from
<code>multiprocessing.get_context("fork")</code>.</li>
</ul>"""


def site_pages(report: Report) -> dict[str, str]:
    """Return each page by its file's name."""
    style = Path(__file__).with_name("page.css").read_text("utf-8")

    def page(title: str, parts: Iterator[str]) -> str:
        body = "\n".join(parts)
        return (
            f'{PAGE_MARK}\n<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<title>{escape(title)}</title>\n<style>\n{style}</style>\n<body lang="en">\n{body}\n'
        )

    pages = {page_name(one.name): page(one.name, _entry(report, one)) for one in report.rows}
    return pages | {INDEX_PAGE: page("Contest results", _index(report))}


def _section(title: str, note: str, *content: str) -> str:
    note = f'<p class="note">{note}</p>' if note else ""
    return "\n".join([f"<section><h2>{title}</h2>{note}", *content, "</section>"])


def _scale_of(report: Report) -> Scale:
    scale = scale_of(report.plan.measure, report.plan.game)
    better = "Lower" if report.plan.is_grade else "Higher"
    form = scale.form.replace(".2%", ".1%")  # a chart's labels have little room
    return scale._replace(meaning=f"{scale.meaning} {better} is better.", form=form, joint=" to ")


def _about(report: Report) -> str:
    return f"{report.plan.game} · {length_text(report)}"


def _index(report: Report) -> Iterator[str]:
    scale, count = _scale_of(report), counted(len(report.rows), "entry", "entries")
    yield f"<header><h1>Contest results</h1><p>{count} · {_about(report)}</p></header>"
    if report.interrupted:
        yield '<p class="alert">The contest was interrupted, so these results are not complete.</p>'
    if rows := [(str(row.tier), row.name, figure) for row, figure in report.ranked]:
        yield _section(
            "Standings",
            f"{scale.meaning} Each bar is a 95% interval. {TIER_NOTE}",
            interval_chart(("Tier", "Entry"), rows, scale),
        )
        ranked = [row for row, _ in report.ranked]
        yield _leak_map(ranked) if report.plan.is_grade else _cross_table(scale, ranked)
    if others := [row for row in report.rows if not row.figure]:
        items = (
            f"<li>{entry_link(one.name)} <span>{_why_unranked(one)}</span></li>" for one in others
        )
        yield _section("Set apart", "These are not ranked.", '<ul class="apart">', *items, "</ul>")
    if facts := entry_facts(report):
        items = (
            f"<li><span>{fact}</span><div>{', '.join(map(entry_link, names))}</div></li>"
            for fact, names in facts
        )
        note = TWINS_NOTE if any(row.same_as for row in report.rows) else ""
        yield _section("Worth knowing", note, '<ul class="apart">', *items, "</ul>")


def _why_unranked(entry: ReportRow) -> str:
    if entry.faults.fault:
        return escape(f"It {entry.faults.forfeit}. {last_error(entry)}".strip())
    if entry.exploit and entry.exploit.problem:
        return escape(f"It {problem_text(entry.exploit)} {last_error(entry)}".strip())
    return "It did not play a full schedule."


def _usual(ranked: Sequence[ReportRow]) -> list[ReportRow]:
    """Leave out the few that would take over a heat map's colours and columns."""
    return [*compress(ranked, on_scale([row.figure for row in ranked if row.figure]))]


def _cross_table(scale: Scale, ranked: Sequence[ReportRow]) -> str:
    even = scale.even
    usual = _usual(ranked)
    among = [a.against[b.name] for a in usual for b in usual if b.name in a.against]
    widest = max((abs(one.value - even) for one in among), default=0) or 1

    def cell(entry: ReportRow, other: ReportRow) -> str:
        if not (one := entry.against.get(other.name)):
            return '<td class="self"></td>'
        text = scale.text(one.value).rstrip("%") + ("?" if one.low <= even <= one.high else "")
        title = f"{entry.name} against {other.name}: {scale.span(one)}"
        return heat_cell(text, (one.value - even) / widest, title)

    rows = (
        (f"<small>{place}</small> {entry_link(entry.name)}", [cell(entry, one) for one in ranked])
        for place, entry in enumerate(ranked, 1)
    )
    return _section(
        "Cross-table",
        "Each cell is the row's result against the column: blue for ahead, orange for behind. "
        "A question mark means too close to call.",
        heat_map(map(str, range(1, len(ranked) + 1)), rows),
    )


def _leak_map(ranked: Sequence[ReportRow]) -> str:
    leaks = {entry.name: dict(entry.review.leaks) for entry in ranked}
    usual = [own for entry in _usual(ranked) if (own := leaks[entry.name])] or leaks.values()
    totals = sum(map(Counter, usual), Counter[str]())
    if not (names := [name for name, _ in totals.most_common(_MOST_LEAKS)]):
        return ""
    worst = max(loss for losses in usual for loss in losses.values())

    def cell(loss: float) -> str:
        return heat_cell(f"{loss:.2f}" if loss else "·", -((loss / worst) ** 0.5))

    rows = ((entry_link(one), [cell(leaks[one].get(name, 0)) for name in names]) for one in leaks)
    return _section(
        "Where the entries lose",
        "Each cell is the part of the loss that came from one kind of mistake.",
        heat_map((f'<span class="leak">{name}</span>' for name in names), rows),
    )


def _entry(report: Report, entry: ReportRow) -> Iterator[str]:
    scale, faults = _scale_of(report), entry.faults
    # A grade's page is handed back by itself.
    back = "" if report.plan.is_grade else f'<a href="{INDEX_PAGE}">← All results</a>'
    student, note = report.entries[entry.name].student, report.entries[entry.name].note
    about = " · ".join(filter(None, [escape(student.id or ""), _about(report)]))
    yield f"<header>{back}<h1><bdi>{escape(entry.name)}</bdi></h1><p>{about}</p></header>"
    if note:
        yield f'<p class="note">What was run is a guess: {escape(note)}.</p>'
    if tiles := "".join(
        f"<div>{a}<b>{b}</b><small>{c}</small></div>" for a, b, c in _facts(report, entry)
    ):
        yield f'<div class="facts">{tiles}</div><p class="note">{scale.meaning}</p>'
    if not entry.figure:
        yield f'<p class="alert"><b>Not ranked.</b> {_why_unranked(entry)}</p>'
    elif faults.forfeit:
        yield f'<p class="alert"><b>Forfeited hands count.</b> {_why_unranked(entry)}</p>'
    elif entry.exploit and entry.exploit.problem:
        yield f'<p class="alert">{_why_unranked(entry)}</p>'
    if report.entries[entry.name].sandbox and entry.has_failed:
        yield _section("The sandbox that it ran in", "", _SANDBOX_RULES)
    if faults.first_illegal:
        yield f'<p class="alert">Its first illegal move, {escape(faults.first_illegal)}.</p>'
    if entry.against:
        rows = sorted((("", *item) for item in entry.against.items()), key=lambda row: row[2].value)
        chart = interval_chart(("", "Opponent"), rows, scale)
        yield _section("Against each opponent", "The hardest comes first.", chart)
    exploit = entry.exploit or Exploit()
    if entry.figure and exploit.weaknesses:
        bars = [(_weakness_label(one), one.worth) for one in exploit.weaknesses]
        yield _section("How to beat it", WEAKNESS_NOTE, bar_chart(bars, "{:.1f}"))
    if entry.review.hands:
        yield from _review(entry)
    output = exploit.output or faults.printed or faults.output
    shown = f"<pre>{escape(output)}</pre>" if output else "<p>It printed nothing.</p>"
    yield _section("Its build" if faults.is_unbuilt else "The end of its output", "", shown)


def _weakness_label(weakness: Weakness) -> str:
    rates = f"{weakness.rate:.0%}, against expert's {weakness.expert_rate:.0%}"
    return f"{weakness.name} <small>{rates}; most of all at {weakness.where}</small>"


def _facts(report: Report, entry: ReportRow) -> Iterator[tuple[str, str, str]]:
    """Yield a name, a figure and a remark for each tile."""
    scale, loss = _scale_of(report), entry.loss if report.plan.exploits else None
    if figure := entry.figure:
        yield scale.name, scale.text(figure.value), scale.span(figure)
        yield "Tier", str(entry.tier), f"of {report.ranked[-1][0].tier}"
    if loss:
        losses = scale_of(Measure.LOSS, report.plan.game)
        yield losses.name, losses.text(loss.value), losses.span(loss)
    if figure or loss:
        yield "Time-outs", f"{entry.faults.timeouts:,}", ""
        yield "Illegal moves", f"{entry.faults.illegal:,}", ""


def _review(entry: ReportRow) -> Iterator[str]:
    if not (leaks := entry.review.leaks[:_MOST_LEAKS]):
        yield _section("Where it loses", "", "<p>It made no mistake.</p>")
        return
    scale = scale_of(Measure.LOSS, entry.review.game)
    yield _section("Where it loses", scale.meaning, bar_chart(leaks, scale.form))
    moves = (_mistake(entry.name, opponent, move) for opponent, move in entry.mistakes)
    yield _section("Its costliest moves", "Faded cards are those to be exchanged.", *moves)


def _mistake(name: str, opponent: str, mistake: Mistake) -> str:
    situation = mistake.situation
    played = _move(situation, "Played", mistake.move)
    better = _move(situation, "Better", mistake.best)
    if situation.is_bet:
        sides = f"{drawn_cards(situation.cards)}<div>{played}{better}</div>"
    else:
        sides = f"<div>{played}</div><div>{better}</div>"
    where = f"{mistake.where.capitalize()} against <bdi>{escape(opponent)}</bdi>"
    story = story_text(situation, f"<bdi>{escape(name)}</bdi>")
    return (
        f'<div class="move"><h3>Cost {cost_text(mistake)} '
        f'<small>{where}</small></h3><p class="told">{story}</p>{sides}'
        f'<p class="told">{escape(why_text(mistake))}</p></div>'
    )


def _move(situation: Situation, label: str, move: Move) -> str:
    if isinstance(move, str):
        return f"<p>{label}: <b>{choice_text(situation.spot, move)}</b></p>"
    words = f"exchange {counted(len(move), 'card')}" if move else "keep all five"
    return f"<p>{label}: <b>{words}</b></p>{drawn_cards(situation.cards, move)}"

"""The pages of --report. Whatever came from an entry is escaped where it enters the HTML."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from drawpoker.common.console.review_text import cost_text, setting_text, unit_of
from drawpoker.common.strategy.review import Judged
from drawpoker.common.text import counted
from drawpoker.server.contest.classroom.digest import Digest, Entrant
from drawpoker.server.contest.classroom.drawing import (
    drawn_cards,
    entry_link,
    heat_cell,
    heat_map,
    interval_chart,
    span_text,
)
from drawpoker.server.contest.classroom.site import INDEX_PAGE, PAGE_MARK, page_name

_MOST_LEAKS = 8
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def site_pages(digest: Digest) -> dict[str, str]:
    """Return each page by its file's name."""
    style = files("drawpoker.server.contest.classroom").joinpath("page.css").read_text("utf-8")

    def page(title: str, parts: Iterator[str]) -> str:
        body = "\n".join(parts)
        return (
            f'{PAGE_MARK}\n<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f'<title>{escape(title)}</title>\n<style>\n{style}</style>\n<body lang="en">\n{body}\n'
        )

    pages = {page_name(one.name): page(one.name, _entry(digest, one)) for one in digest.entries}
    return pages | {INDEX_PAGE: page("Contest results", _index(digest))}


def _section(title: str, note: str, *content: str) -> str:
    note = f'<p class="note">{note}</p>' if note else ""
    return "\n".join([f"<section><h2>{title}</h2>{note}", *content, "</section>"])


def _index(digest: Digest) -> Iterator[str]:
    count = counted(len(digest.entries), "entry", "entries")
    about = f"{count} · {digest.game} · {digest.about}"
    yield f"<header><h1>Contest results</h1><p>{about}</p></header>"
    if digest.interrupted:
        yield '<p class="alert">The event was interrupted, so these results are not complete.</p>'
    ranked = [entry for entry in digest.entries if entry.figure]
    if rows := [(str(one.tier), one.name, one.figure) for one in ranked if one.figure]:
        yield _section(
            "Standings",
            f"{digest.meaning} Each bar is a 95% interval. "
            "Entries in one tier cannot be told from the best of that tier.",
            interval_chart(("Tier", "Entry", digest.measure), rows, digest.form, digest.even or 0),
        )
        yield _leak_map(digest, ranked) if digest.even is None else _cross_table(digest, ranked)
    if others := [entry for entry in digest.entries if not entry.figure]:
        items = (
            f"<li>{entry_link(one.name)} <span>{_why_unranked(one)}</span></li>" for one in others
        )
        yield _section("Set apart", "These are not ranked.", '<ul class="apart">', *items, "</ul>")


def _why_unranked(entry: Entrant) -> str:
    if entry.forfeit:
        error = entry.forfeit.output.rpartition("\n")[2]
        return escape(f"It {entry.forfeit.reason()}. {error}".strip())
    return "It did not play a full schedule."


def _cross_table(digest: Digest, ranked: Sequence[Entrant]) -> str:
    even, form = digest.even or 0, digest.form
    widest = max(abs(one.value - even) for entry in ranked for one in entry.against.values()) or 1

    def cell(entry: Entrant, other: Entrant) -> str:
        if not (one := entry.against.get(other.name)):
            return '<td class="self"></td>'
        text = form.format(one.value).rstrip("%") + "?" * (one.low <= even <= one.high)
        title = f"{entry.name} against {other.name}: {span_text(one, form)}"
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


def _leak_map(digest: Digest, ranked: Sequence[Entrant]) -> str:
    leaks = {entry.name: entry.leaks() for entry in ranked}
    totals: Counter[tuple[str, str]] = Counter()
    for losses in leaks.values():
        totals.update(losses)
    if not (places := [place for place, _ in totals.most_common(_MOST_LEAKS)]):
        return ""
    worst = max(loss for losses in leaks.values() for loss in losses.values())

    def cell(loss: float) -> str:
        return heat_cell(f"{loss:.2f}" if loss else "·", -((loss / worst) ** 0.5))

    rows = ((entry_link(name), [cell(leaks[name].get(at, 0)) for at in places]) for name in leaks)
    return _section(
        "Where the entries lose",
        "Each cell is the part of the loss that came with one kind of hand.",
        heat_map((f"{kind}<br><small>{phase}</small>" for phase, kind in places), rows),
    )


def _entry(digest: Digest, entry: Entrant) -> Iterator[str]:
    yield (
        f'<header><a href="{INDEX_PAGE}">← All results</a><h1><bdi>{escape(entry.name)}</bdi></h1>'
        f"<p>{digest.game} · {digest.about}</p></header>"
    )
    if figure := entry.figure:
        tiers = max(one.tier for one in digest.entries if one.figure)
        facts = [
            (digest.measure, digest.form.format(figure.value), span_text(figure, digest.form)),
            ("Tier", str(entry.tier), f"of {tiers}"),
            ("Time-outs", f"{sum(leg.timeouts for leg in entry.legs):,}", ""),
            ("Illegal moves", f"{sum(leg.illegal for leg in entry.legs):,}", ""),
        ]
        tiles = "".join(f"<div>{a}<b>{b}</b><small>{c}</small></div>" for a, b, c in facts)
        yield f'<div class="facts">{tiles}</div><p class="note">{digest.meaning}</p>'
    if not figure:
        yield f'<p class="alert"><b>Not ranked.</b> {_why_unranked(entry)}</p>'
    elif entry.forfeit:
        yield f'<p class="alert"><b>Forfeited hands count.</b> {_why_unranked(entry)}</p>'
    if illegal := next((leg.first_illegal for leg in entry.legs if leg.first_illegal), None):
        yield f'<p class="alert">Its first illegal move, {escape(illegal)}.</p>'
    if entry.against:
        rows = sorted((("", *item) for item in entry.against.items()), key=lambda row: row[2].value)
        chart = interval_chart(
            ("", "Opponent", digest.measure), rows, digest.form, digest.even or 0
        )
        yield _section("Against each opponent", "The hardest comes first.", chart)
    if any(review.hands for _, review in entry.reviews):
        yield from _review(digest, entry)
    legs = [entry.forfeit] if entry.forfeit else reversed(entry.legs)
    output = next(filter(None, (leg.printed or leg.output for leg in legs)), "")
    shown = f"<pre>{escape(output)}</pre>" if output else "<p>It printed nothing.</p>"
    yield _section("The end of its output", "", shown)


def _review(digest: Digest, entry: Entrant) -> Iterator[str]:
    if not (leaks := list(entry.leaks().items())[:_MOST_LEAKS]):
        yield _section("Where it loses", "", "<p>It made no mistake.</p>")
        return
    bars = (
        f"<span>{kind} <small>{phase}</small></span>"
        f'<div><i style="width:{100 * loss / leaks[0][1]:.1f}%"></i></div><b>{loss:.2f}</b>'
        for (phase, kind), loss in leaks
    )
    note = f"The {unit_of(digest.game)} per 100 hands that its moves cost against best play."
    yield _section("Where it loses", note, '<div class="bars">', *bars, "</div>")
    moves = (_mistake(opponent, move) for opponent, move in entry.mistakes())
    yield _section("Its costliest moves", "Faded cards are those to be exchanged.", *moves)


def _mistake(opponent: str, judged: Judged) -> str:
    situation, sides = judged.situation, []
    for label, move in (("Played", judged.move), ("Best", judged.best)):
        if isinstance(move, str):
            words, cards = situation.spot.word_for(move), drawn_cards(situation.cards)
        else:
            words = f"exchange {counted(len(move), 'card')}" if move else "keep all five"
            cards = drawn_cards(situation.cards, move)
        sides.append(f"<div><p>{label}: <b>{words}</b></p>{cards}</div>")
    where = f"{judged.where.capitalize()} against <bdi>{escape(opponent)}</bdi>"
    setting = ", ".join(filter(None, (where, setting_text(situation))))
    return (
        f'<div class="move"><h3>Cost {cost_text(judged.cost, situation.is_limit)} '
        f"<small>{setting}</small></h3>{''.join(sides)}</div>"
    )

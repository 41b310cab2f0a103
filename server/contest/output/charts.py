"""The pictures on the pages, in HTML and CSS alone: charts, heat maps and cards."""

from collections.abc import Collection, Iterable, Sequence
from html import escape
from itertools import compress
from math import ceil, floor, log10

from drawpoker.common.rules.cards import Cards, face_of, is_red
from drawpoker.common.stats import Estimate
from drawpoker.server.contest.output.figures import Scale, on_scale
from drawpoker.server.contest.output.site import page_name


def entry_link(name: str) -> str:
    return f'<a href="{page_name(name)}"><bdi>{escape(name)}</bdi></a>'


def _ticks(low: float, high: float) -> list[float]:
    """Return a few round numbers that span a range."""
    rough = (high - low or 1) / 5
    power = 10.0 ** floor(log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
    first = floor(low / step)
    return [step * i for i in range(first, max(first + 1, ceil(high / step)) + 1)]


def interval_chart(
    heads: Sequence[str], rows: Sequence[tuple[str, str, Estimate]], scale: Scale
) -> str:
    """Each row is a tier, a name and its figure. A line marks an even result."""
    zero = scale.even
    figures = [one for *_, one in rows]
    ends = [zero, *(end for one in compress(figures, on_scale(figures)) for end in one)]
    ticks = _ticks(min(ends), max(ends))

    def at(value: float) -> float:
        return max(0, min(100, 100 * (value - ticks[0]) / (ticks[-1] - ticks[0])))

    def plot(one: Estimate) -> str:
        if one.value > ticks[-1]:
            return '<em class="above">off the scale →</em>'
        if one.value < ticks[0]:
            return "<em>← off the scale</em>"
        return (
            f'<i style="left:{at(one.low):.1f}%;right:{100 - at(one.high):.1f}%"></i>'
            f'<b style="left:{at(one.value):.1f}%"></b>'
        )

    times, sign = (100, "%") if "%" in scale.form else (1, "")
    axis = "".join(f'<span style="left:{at(x):.1f}%">{times * x:zg}{sign}</span>' for x in ticks)
    lines = [
        f'<div class="chart" style="--step:{at(ticks[1]):.3f}%;--zero:{at(zero):.1f}%">',
        f'<div class="row head"><span>{heads[0]}</span><span>{heads[1]}</span>'
        f'<div class="axis">{axis}</div><span class="figure">{scale.name}</span></div>',
    ]
    for i, (tier, name, one) in enumerate(rows):
        kind = "row opens" if not i or tier != rows[i - 1][0] else "row"
        badge = f'<b class="tier">{tier}</b>' if tier else ""
        lines.append(
            f'<div class="{kind}"><span>{badge}</span>{entry_link(name)}'
            f'<div class="plot">{plot(one)}</div><span class="figure">'
            f"{scale.text(one.value)}<small>{scale.span(one)}</small></span></div>"
        )
    return "\n".join([*lines, "</div>"])


def bar_chart(bars: Sequence[tuple[str, float]], form: str) -> str:
    """Each bar is a label, in HTML, and a figure."""
    longest = max(value for _, value in bars)
    rows = (
        f'<span>{label}</span><div><i style="width:{100 * value / longest:.1f}%"></i></div>'
        f"<b>{form.format(value)}</b>"
        for label, value in bars
    )
    return "\n".join(['<div class="bars">', *rows, "</div>"])


def heat_cell(text: str, heat: float, title: str = "") -> str:
    """`heat` runs from -1, the worst, to 1."""
    colour = f"rgba({'47,125,214' if heat > 0 else '232,110,40'},{0.7 * min(1, abs(heat)):.2f})"
    return f'<td style="background:{colour}" title="{escape(title)}">{text}</td>'


def heat_map(heads: Iterable[str], rows: Iterable[tuple[str, Iterable[str]]]) -> str:
    """All that it is given is HTML already."""
    top = "".join(f'<th scope="col">{head}</th>' for head in heads)
    body = "\n".join(f'<tr><th scope="row">{head}</th>{"".join(row)}</tr>' for head, row in rows)
    table = f'<table class="heat">\n<tr><td></td>{top}</tr>\n{body}\n</table>'
    return f'<div class="scroll" tabindex="0">{table}</div>'


def drawn_cards(cards: Cards, thrown: Collection[int] = ()) -> str:
    faces = []
    for card in cards:
        rank, suit = face_of(card)
        kind = "card red" if is_red(card) else "card"
        if card in thrown:
            kind += " thrown"
        faces.append(f'<span class="{kind}">{rank}<br>{suit}&#xfe0e;</span>')
    return f'<div class="cards">{"".join(faces)}</div>'

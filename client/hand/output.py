"""What poker-hand says about cards: in full, in one line, or as JSON."""

from collections.abc import Sequence

from drawpoker.common.console.columns import tabulate
from drawpoker.common.console.style import Style
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.cards import CODES, card_name, code_line, codes
from drawpoker.common.rules.ranking import (
    Category,
    category_of,
    fast_strength,
    showdown_order,
    who_wins,
)
from drawpoker.common.rules.words import CATEGORY_NAMES, describe, explain, showdown_entry
from drawpoker.common.solution.adviser import HANDS_IN_CATEGORY, advise
from drawpoker.common.text import sentence

_VERDICTS = ("Tie", "Player 1 wins", "Player 2 wins")


def in_full(cards: list[int], style: Style) -> str:
    if len(cards) == 1:
        return card_name(cards[0])
    if len(cards) == 10:
        one, two = showdown_order(cards[:5]), showdown_order(cards[5:])
        why = explain(one, two)
        hands = style.showdown(["Player 1", "Player 2"], [one, two])
        return f"{hands}\n{_VERDICTS[who_wins(one, two)]}\n{sentence(why)}"
    value = fast_strength(cards)
    category = category_of(value)
    name = "Nothing (High Card)" if category is Category.HIGH_CARD else CATEGORY_NAMES[category]
    count, total = HANDS_IN_CATEGORY[category - 1], sum(HANDS_IN_CATEGORY)
    odds = f"{total / count:,.{1 if total < 100 * count else 0}f}"
    return "\n".join(
        [
            *map(card_name, sorted(cards, key=lambda card: (-(card % 13), card))),
            f"The rank of the hand is: {name}",
            describe(value),
            f"{count:,} of the {total:,} hands have this rank: {count / total:.4%}, 1 in {odds}.",
        ]
    )


def in_one_line(cards: list[int]) -> str:
    if len(cards) == 5:
        return f"{code_line(showdown_order(cards))}: {describe(fast_strength(cards))}"
    one, two = cards[:5], cards[5:]
    hands = " vs ".join(code_line(showdown_order(hand)) for hand in (one, two))
    return f"{hands}: {_VERDICTS[who_wins(one, two)]} ({explain(one, two)})"


def advice_in_one_line(cards: list[int], opponent_drew: int | None) -> str:
    best = advise(cards, opponent_drew)[0]
    move = f"exchange {code_line(best.discard)}" if best.discard else "keep all five"
    return f"{in_one_line(cards)}; {move} (estimated chance to win {best.win:.1%})"


def as_json(cards: list[int]) -> Fields:
    if len(cards) == 1:
        return {"card": CODES[cards[0]], "number": cards[0], "name": card_name(cards[0])}
    if len(cards) == 5:
        return showdown_entry(cards)
    one, two = cards[:5], cards[5:]
    hands = [showdown_entry(one), showdown_entry(two)]
    return {"winner": who_wins(one, two), "why": explain(one, two), "hands": hands}


def advice_as_json(cards: list[int], opponent_drew: int | None) -> Fields:
    options = [
        {"discard": codes(o.discard), "draws": o.draws, "counts": o.counts, "win": round(o.win, 6)}
        for o in advise(cards, opponent_drew)
    ]
    return {**showdown_entry(cards), "options": options}


_OPTIONS_SHOWN = 5
_ADVICE_COLUMNS = {
    "Pair": [8],
    "2 pair": [7],
    "Three": [6],
    "Straight": [5],
    "Flush": [4],
    "Better": [1, 2, 3],
}


def _percent(count: int, draws: int) -> str:
    return "-" if not count else "<0.1" if count / draws < 0.0005 else f"{100 * count / draws:.1f}"


def advice_text(cards: Sequence[int], opponent_drew: int | None, style: Style) -> str:
    rows = [["Exchange", "Chance to win", *_ADVICE_COLUMNS]]
    for option in advise(cards, opponent_drew)[:_OPTIONS_SHOWN]:
        ends = [
            sum(option.counts[kind - 1] for kind in kinds) for kinds in _ADVICE_COLUMNS.values()
        ]
        rows.append(
            [
                style.cards(option.discard) or "none",
                f"{style.bar(option.win, 10)} {option.win:6.1%}",
                *(_percent(count, option.draws) for count in ends),
            ]
        )
    drew = "" if opponent_drew is None else f" who drew {opponent_drew}"
    return (
        f"{tabulate(rows, left=(0, 1))}\n"
        "Pair to Better: exact percentages of all draws from the 47 unseen cards.\n"
        f"Chance to win: estimated, against a mostly textbook player{drew}."
    )

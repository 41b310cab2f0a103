"""The ranking against other evaluators, and the adviser."""

import subprocess
import sys
import time
from functools import partial
from statistics import median

from drawpoker.common import advise, card_code, shuffle_deck
from drawpoker.common.rules.ranking import fast_strength
from tests.bench.harness import interleaved, ratio


def _hands(count):
    return [shuffle_deck(1, hand=hand)[:5] for hand in range(1, count + 1)]


def _each(function, calls):
    """Return the time of one call. Arguments are made beforehand, in each library's own form."""
    start = time.perf_counter()
    for arguments in calls:
        function(*arguments)
    return (time.perf_counter() - start) / len(calls)


def strength():
    try:
        import eval7
        import phevaluator
        import treys
    except ImportError:
        yield "Hand strength against its peers", "", "needs `pip install '.[bench]'`", None
        return
    hands = _hands(50_000)
    names = [[card_code(card).capitalize() for card in hand] for hand in hands]
    peers = {
        "treys": (treys.Evaluator().evaluate, [([*map(treys.Card.new, h)], []) for h in names]),
        "phevaluator": (
            phevaluator.evaluate_cards,
            [tuple(int(phevaluator.Card(name)) for name in hand) for hand in names],
        ),
        "eval7": (eval7.evaluate, [([*map(eval7.Card, hand)],) for hand in names]),
    }
    calls = [(fast_strength, [(hand,) for hand in hands]), *peers.values()]
    ours, *theirs = interleaved(15, *(partial(_each, *call) for call in calls))
    for name, times in zip(peers, theirs, strict=True):
        factor, least = ratio(times, ours), 2 if name == "treys" else 1
        result = f"{factor:.2f}× ({median(ours) * 1e9:.0f} ns against {median(times) * 1e9:.0f} ns)"
        yield (
            f"Speed of unchecked hand strength, against {name}",
            f"≥ {least}×",
            result,
            factor >= least,
        )


def adviser():
    program = (
        "import time; from drawpoker.common import advise; t = time.perf_counter(); "
        "advise(range(5)); print(time.perf_counter() - t)"
    )
    first = median(
        float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(9)
    )
    calls = [(hand,) for hand in _hands(2_000)]
    each = median(_each(advise, calls) for _ in range(15))
    yield "The adviser, all 32 choices", "≤ 0.1 ms", f"{each * 1e3:.3f} ms", each <= 1e-4
    yield "The adviser's first call", "≤ 100 ms", f"{first * 1e3:.0f} ms", first <= 0.1

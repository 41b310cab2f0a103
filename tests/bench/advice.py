"""Whether the chances that the advice states come true."""

from collections import defaultdict
from statistics import fmean

from tests.support.outlooks import stated_and_true

GAMES = ("draw", "limit")


def chances():
    for game in GAMES:
        errors = defaultdict(list)
        for what, stated, true in stated_and_true(game, 100_000):
            errors[what, min(4, int(5 * stated))].append(100 * (stated - true))
        for what in dict.fromkeys(what for what, _ in errors):
            fifths = [errors[what, fifth] for fifth in range(5)]
            # Fewer cases than this could miss by chance alone.
            means = [fmean(fifth) if len(fifth) >= 1000 else None for fifth in fifths]
            result = ", ".join("too few" if mean is None else f"{mean:+.1f}" for mean in means)
            yield f"{game}: stated `{what}` less the truth, by fifths", result
            assert all(abs(mean or 0) <= 3 for mean in means), "a stated chance is untrue"

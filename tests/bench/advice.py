"""Whether the advice holds off the solution's own lines, and luck and stated chances are true."""

import random
from collections import defaultdict
from statistics import correlation, fmean, stdev

from drawpoker.client.bots.bot import Bot
from drawpoker.client.bots.builtin import BOTS
from drawpoker.client.bots.local import play_locally, seeded_match
from drawpoker.common.advice.luck import hand_luck
from drawpoker.common.advice.review import Review, review_hand
from drawpoker.common.match.events import HandEnded
from tests.support.outlooks import stated_and_true

GAMES = ("draw", "limit")
PLAYERS = BOTS | {
    "caller": Bot(BOTS["textbook"].exchange, lambda turn: "call"),
    "raiser": Bot(BOTS["textbook"].exchange, lambda turn: turn.legal[-1]),
    "pat raiser": Bot(BOTS["pat"].exchange, lambda turn: turn.legal[-1]),
}


def _records(game, hands, *names):
    random.seed(1)
    events = play_locally(seeded_match(game, hands, 1), [PLAYERS[name] for name in names])
    return (event.record() for event in events if isinstance(event, HandEnded))


def off_the_lines():
    for name, most in (("textbook", 0.5), ("random", 0.5), ("pat raiser", 3.5)):
        records = _records("limit", 20_000, "expert", name)
        review = sum((review_hand("limit", record, 1, "") for record in records), Review("limit"))
        what = f"`expert`'s reviewed loss against `{name}`"
        yield what, f"≤ {most}", f"{review.loss:.2f}", review.loss <= most


def luck():
    for game in GAMES:
        for pair in (("pat", "random"), ("raiser", "pat"), ("caller", "random")):
            records = list(_records(game, 50_000, *pair))
            both = [100 * hand_luck(game, record, 1) for record in records]
            own = [100 * hand_luck(game, record.seen_by(1), 1) for record in records]
            results = [record.won or (0, 1, -1)[record.winner] for record in records]
            for what, lucks in (("both players' cards", both), ("own cards", own)):
                mean, error = fmean(lucks), stdev(lucks) / len(lucks) ** 0.5
                result = f"{mean:+.2f} ± {error:.2f}; correlation {correlation(lucks, results):.2f}"
                title = f"{game}, `{pair[0]}` against `{pair[1]}`: luck of {what}, per 100 hands"
                yield title, "0, within 3 standard errors", result, abs(mean) <= 3 * error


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
            holds = all(abs(mean or 0) <= 3 for mean in means)
            yield f"{game}: stated `{what}` less the truth, by fifths", "within 3", result, holds

"""The built-in bots' losses, for the table in client/practice/ladder.py."""

from statistics import fmean, stdev

from drawpoker.client.practice.ladder import BOT_LOSSES, BOT_SKILLS
from drawpoker.client.practice.trends import progress_in
from drawpoker.common import Game, shuffle_deck
from drawpoker.common.advice.tips import tips_against
from drawpoker.common.opponents.built_in import STRATEGIES
from drawpoker.common.opponents.styles import STYLES
from drawpoker.common.rules.game import make_move
from drawpoker.common.solution.situation import situation_in
from tests.support.losses import recorded_hands


def bot_losses():
    stale = []
    for game, bots in BOT_LOSSES.items():
        for name, stated in bots.items():
            (progress,) = progress_in(recorded_hands(name, game, 12_000))
            loss, parts = progress.whole.loss(), progress.whole.losses_by_move()
            result = f"{loss.value:.1f} ({loss.low:.1f} to {loss.high:.1f}); by move "
            result += ", ".join(f"{part:.1f}" for part in parts)
            skill = progress.whole.skill().value
            result += f"; skill {skill:.1f}"
            if abs(skill - BOT_SKILLS[game].get(name, skill)) > 1.5:
                stale.append((game, name))
            yield f"{game}: the loss of `{name}`", result
            if any(abs(a - b) > 0.2 + 0.1 * b for a, b in zip(parts, stated, strict=True)):
                stale.append((game, name))
    # Only now, so that one run gives every figure for a new table.
    assert not stale, f"the tables are out of date for {stale}"


def _chips(opponent, hand, follows_tips):
    game, me = Game(shuffle_deck(7, hand=hand), "limit"), 1 + hand % 2
    while game.to_move:
        situation = situation_in(game)
        tips = tips_against(opponent, situation) if follows_tips and game.to_move == me else []
        bot = STRATEGIES["expert" if game.to_move == me else opponent]
        make_move(game, tips[0][1][0] if tips else bot(situation, hand))
    return game.won[me - 1]


def tips():
    """What `expert` wins more from a style, on the same deals, if it follows the hints' tips."""
    for name in STYLES:
        gains = [_chips(name, hand, True) - _chips(name, hand, False) for hand in range(1, 20_001)]
        gain, error = 100 * fmean(gains), 196 * stdev(gains) / len(gains) ** 0.5
        yield f"The tips against `{name}` gain", f"{gain:.0f} ± {error:.0f} chips per 100 hands"
        assert gain > error, "the tips do not help"

"""The built-in bots' losses, for the table in client/practice/ladder.py."""

from drawpoker.client.practice.ladder import BOT_LOSSES
from drawpoker.client.practice.trends import progress_in
from tests.support.losses import recorded_hands


def bot_losses():
    stale = []
    for game, bots in BOT_LOSSES.items():
        for name, stated in bots.items():
            (progress,) = progress_in(recorded_hands(name, game, 12_000))
            loss, parts = progress.whole.loss(), progress.whole.losses_by_move()
            result = f"{loss.value:.1f} ({loss.low:.1f} to {loss.high:.1f}); by move "
            result += ", ".join(f"{part:.1f}" for part in parts)
            yield f"{game}: the loss of `{name}`", result
            if any(abs(a - b) > 0.2 + 0.1 * b for a, b in zip(parts, stated, strict=True)):
                stale.append((game, name))
    # Only now, so that one run gives every figure for a new table.
    assert not stale, f"BOT_LOSSES is out of date for {stale}"

"""The built-in bots' losses, for the table in client/practice/ladder.py."""

from drawpoker.client.practice.ladder import BOT_LOSSES, LADDER
from drawpoker.client.practice.trends import progress_in
from tests.support.losses import recorded_hands

GRADES = {"novice": (50, 999), "regular": (3, 8)} | dict.fromkeys(LADDER[1:4], (15, 45))


def bot_losses():
    for game, bots in BOT_LOSSES.items():
        for name, stated in bots.items():
            (progress,) = progress_in(recorded_hands(name, game, 12_000))
            loss, parts = progress.whole.loss(), progress.whole.losses_by_move()
            least, most = GRADES.get(name, (0, 999)) if game == "limit" else (0, 999)
            is_stated = all(abs(a - b) <= 0.2 + 0.1 * b for a, b in zip(parts, stated, strict=True))
            result = f"{loss.value:.1f} ({loss.low:.1f} to {loss.high:.1f}); by move "
            result += ", ".join(f"{part:.1f}" for part in parts)
            holds = is_stated and least <= loss.value <= most
            yield f"{game}: the loss of `{name}`", "as ladder.py states", result, holds

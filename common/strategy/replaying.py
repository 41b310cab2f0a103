"""Judge both players' moves in a hand whose cards are all known."""

from collections.abc import Collection, Sequence

from drawpoker.common.rules.betting import steps_of
from drawpoker.common.rules.game import Game
from drawpoker.common.strategy.review import Judged, judge
from drawpoker.common.strategy.situation import Move, situation_in


def judge_hand(
    game: Game,
    betting: str,
    discards: Sequence[Sequence[int]],
    where: str,
    players: Collection[int] = (1, 2),
) -> dict[int, list[Judged]]:
    """Play `game` to its end. `discards` are player 1's, then player 2's."""
    actions = iter(steps_of(betting))
    judged: dict[int, list[Judged]] = {player: [] for player in players}
    while player := game.to_move:
        move: Move = next(actions)[1] if game.phase == "bet" else tuple(discards[player - 1])
        if player in judged:
            judged[player].append(judge(situation_in(game), move, where))
        if isinstance(move, str):
            game.bet(move)
        else:
            game.exchange(move)
    return judged

"""How `expert` plays: by the adviser with no betting, and by the solution in limit."""

from hashlib import blake2b

from drawpoker.common.rules.game import Move
from drawpoker.common.solution.adviser import best_discard
from drawpoker.common.solution.draws import thrown
from drawpoker.common.solution.situation import Situation
from drawpoker.common.solution.solution_file import (
    best_keep,
    deal_group,
    draw_name,
    final_group,
    final_groups,
    row_of,
)


def expert_mix(situation: Situation) -> dict[Move, int]:
    """Return each move that `expert` makes here, with its chance out of 255."""
    cards = situation.cards
    if not situation.is_limit:
        return {best_discard(cards, situation.opponent_drew): 255}
    spot = situation.spot
    if not situation.is_bet:
        number = deal_group(cards)
        if situation.opponent_drew is not None:
            number = 6 * number + situation.opponent_drew
        row = row_of(draw_name(spot, situation.player), 6, number)
        return {
            thrown(cards, best_keep(cards, n)): chance for n, chance in enumerate(row) if chance
        }
    if not spot.after_draw:
        number = deal_group(cards)
    elif situation.drew is None or situation.opponent_drew is None:
        raise ValueError("after the draw, a bet needs to know how many cards each player drew")
    else:
        number = final_groups() * situation.draws + final_group(cards)
    row = row_of(spot.betting, len(spot.following), number)
    return {action: chance for action, chance in zip(spot.following, row, strict=True) if chance}


def dice_seed(situation: Situation, hand: int) -> bytes:
    return bytes(situation.cards) + f"{hand} {situation.is_bet} {situation.betting}".encode()


def expert_move(situation: Situation, hand: int) -> Move:
    """The dice are a hash of the cards, so a seed repeats a match, yet nobody can foresee them."""
    if not situation.is_limit:
        return best_discard(situation.cards, situation.opponent_drew)
    *others, (last, _) = expert_mix(situation).items()
    if others:
        seen = dice_seed(situation, hand)
        roll = int.from_bytes(blake2b(seen, digest_size=8).digest()) % 255
        for move, chance in others:
            if (roll := roll - chance) < 0:
                return move
    return last

"""What `last` shows: a hand that is over, with what each of the person's moves cost."""

from drawpoker.client import sentences
from drawpoker.client.terminal.state import PastHand
from drawpoker.common.advice.advice_text import Seen, hand_story
from drawpoker.common.advice.costs import sound_moves
from drawpoker.common.advice.judge import Judged
from drawpoker.common.advice.review_text import better_text, cost_text, move_text, why_text
from drawpoker.common.advice.tips import tips_against
from drawpoker.common.console.columns import tabulate
from drawpoker.common.console.style import Style
from drawpoker.common.rules.words import choice_text, possessive


def last_hand_parts(hand: PastHand, name: str, style: Style) -> list[str]:
    result = hand.result
    seen = Seen(
        1 if result.first == result.seat else 2, result.betting, result.drew, result.opponent_drew
    )
    both = (name, result.mine.cards), (hand.opponent, result.theirs.cards)
    cards = [(who, held) for who, held in both if held]
    lines = [
        style.bold(f"Hand {hand.number}: {sentences.outcome_text(result, name, hand.opponent)}"),
        hand_story(seen, bool(result.betting), name),
    ]
    if cards:
        lines.append(style.showdown([who for who, _ in cards], [held for _, held in cards]))
    if not hand.moves:
        return ["\n".join(lines)]
    costs = [_cost_row(one, hand.opponent, style) for one in hand.moves]
    mistakes = [one.as_mistake() for one in hand.moves if one.leak]
    reasons = [f"Better {better_text(one, style)}. {why_text(one)}" for one in mistakes]
    moves = f"{possessive(name)} moves:\n{tabulate(costs, left=[0, 1, 2])}"
    return ["\n".join(lines), moves, *reasons]


def _cost_row(judged: Judged, opponent: str, style: Style) -> list[str]:
    situation, move, _, leak = judged
    is_bet = isinstance(move, str)
    words = choice_text(situation.spot, str(move)) if is_bet else move_text(situation, move, style)
    verdict = f"cost {cost_text(judged.as_mistake())}" if leak else "good"
    if not leak and move not in sound_moves(situation):
        is_advised = any(move in moves for _, moves in tips_against(opponent, situation))
        verdict = f"{'good' if is_advised else 'not judged'} against {opponent}"
    return [f"  {style.cards(situation.cards, 3)}", words, verdict]

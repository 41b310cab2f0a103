"""Name what the best response to a bot takes advantage of.

What the response wins above `expert` is the cost of `expert`'s moves against this bot. Each such
cost is put down to a habit of the bot's that calls for the other move, if it has one there.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import accumulate, chain
from typing import NamedTuple

from drawpoker.common.match.record import HandRecord
from drawpoker.common.rules.betting import Spot, steps_of
from drawpoker.common.rules.cards import parse_cards
from drawpoker.common.rules.game import Move
from drawpoker.common.strategy.costs import best_move, cost_of
from drawpoker.common.strategy.observed import Observed
from drawpoker.common.strategy.outlook import win_chance
from drawpoker.common.strategy.ranges import SOLVED, Beliefs
from drawpoker.common.strategy.review import moves_of
from drawpoker.common.strategy.situation import Situation, draws_number
from drawpoker.common.strategy.solution import expert_mix
from drawpoker.common.strategy.solution_file import final_group

MOST_WEAKNESSES = 4
_LEAST_WORTH = 1  # chips per 100 hands
_LEAST_GAP = 0.05  # between two rates, to count as a difference
_LEAST_ANSWERS = 20  # for a rate
_BLUFF = 0.25  # a bluff wins less often than this at a showdown, and holds at most a pair
_WORST_TWO_PAIR = parse_cards("3S 3C 2S 2C 4D")
_USUAL_DRAW = 3
_NEVER = 0.005


class Weakness(NamedTuple):
    name: str
    worth: float  # to an opponent, in chips per 100 hands
    rate: float  # where that is won
    expert_rate: float
    where: str  # the spot in which it costs most, by the fields of the bot's turn


class _Habit(NamedTuple):
    """That the bot takes an action at a spot more often than `expert`, or less."""

    spot: Spot
    action: str  # or "bluff"
    is_more: bool
    draws: int
    when: str = ""  # if the spot does not say it


def weaknesses_of(bot: Observed, records: Iterable[HandRecord], seat: int) -> list[Weakness]:
    """Take hands in which `expert` played the bot from `seat`. Return the greatest first."""
    gains: dict[tuple[str, str, bool], dict[_Habit, float]] = defaultdict(
        lambda: defaultdict(float)
    )
    hands = 0
    for record in records:
        hands += 1
        for situation, _ in moves_of("limit", record, seat):
            for gain, habits in _departures(bot, situation, record.seats[2 - seat].drew):
                if habit := next((one for one in habits if _has(bot, one)), None):
                    gains[*_words(habit), habit.is_more][habit] += gain
    # A bot may bet too often in one spot and too seldom in another. Name only the worse.
    found: dict[tuple[str, str], Weakness] = {}
    for key in sorted(gains, key=lambda key: -sum(gains[key].values())):
        if key[:2] not in found:
            found[key[:2]] = _weakness(bot, gains[key], hands)
    return [one for one in found.values() if one.worth >= _LEAST_WORTH][:MOST_WEAKNESSES]


def _weakness(bot: Observed, gains: Mapping[_Habit, float], hands: int) -> Weakness:
    """Take one habit in many spots, and weigh each spot by its gain."""
    total, worst = sum(gains.values()), max(gains, key=gains.__getitem__)
    rate, expert_rate = (
        sum(gain * _rate(habit, beliefs) for habit, gain in gains.items()) / total
        for beliefs in (bot, SOLVED)
    )
    (verb, when), how = _words(worst), "too often" if worst.is_more else "too seldom"
    name = f"never {verb} {when}" if rate < _NEVER else f"{verb} {how} {when}"
    where = f'betting="{worst.spot.betting}"'
    if worst.spot.after_draw:
        draws = divmod(worst.draws, 6)
        mine, theirs = draws if worst.spot.player == 1 else draws[::-1]
        where += f", drew={mine}, opponent_drew={theirs}"
    return Weakness(name, 100 * total / hands, rate, expert_rate, where)


def _departures(
    bot: Observed, situation: Situation, bot_drew: int | None
) -> Iterator[tuple[float, Iterable[_Habit]]]:
    """For each move of expert's here, yield what the best one gains, and what could explain it."""
    if not bot.has_met(situation):
        return
    best = best_move(situation, bot)
    for move, chance in expert_mix(situation).items():
        if move != best and (gain := cost_of(situation, move, bot) * chance / 255):
            habits: Iterable[_Habit] = ()
            if isinstance(move, str) and isinstance(best, str):
                habits = _in_this_round(situation, move, best)
            if not situation.is_last_round and best != "fold":
                habits = chain(habits, _after_the_draw(bot, situation, best, bot_drew))
            yield gain, habits


def _in_this_round(situation: Situation, move: str, best: str) -> list[_Habit]:
    """Return the habits that would call for `best` instead of `move`, likeliest first."""
    spot, draws = situation.spot, situation.draws
    is_bolder = spot.legal.index(best) > spot.legal.index(move)
    bet_faced = []
    if spot.to_call and spot.betting:
        before, _ = steps_of(spot.betting)[-1]
        actions = ("bluff", "raise") if spot.after_draw else ("raise",)
        bet_faced = [_Habit(before, action, is_bolder, draws) for action in actions]
    if "raise" not in (move, best):
        return bet_faced
    raised, called = spot.after("raise"), spot.after("call")
    # A bluff wants the bot to fold, and a good hand wants it to stay.
    folds, stays = (_Habit(raised, "fold", more, draws) for more in (is_bolder, not is_bolder))
    raises_back = _Habit(raised, "raise", not is_bolder, draws)
    if win_chance(situation) < 0.5:
        return [folds, *bet_faced, stays, raises_back] if is_bolder else [folds, raises_back]
    has_a_move = called.player and called.after_draw == spot.after_draw
    bets_by_itself = [_Habit(called, "raise", not is_bolder, draws)] if has_a_move else []
    return [*bet_faced, stays, *bets_by_itself, raises_back, folds]


def _after_the_draw(
    bot: Observed, situation: Situation, best: Move, bot_drew: int | None
) -> Iterator[_Habit]:
    """An early move may pay only in the last round, by how the bot meets a bet there."""
    line, is_first = situation.spot, situation.player == 1
    line = line.after(best) if isinstance(best, str) else line
    while not line.after_draw:
        line = line.after("call")
    theirs = _USUAL_DRAW if bot_drew is None else bot_drew
    exchange = Situation(situation.cards, False, line.betting, None, None if is_first else theirs)
    mine = len(best_move(exchange, bot))
    draws = draws_number(mine, theirs) if is_first else draws_number(theirs, mine)
    bet = (line if is_first else line.after("call")).after("raise")
    if mine < min(map(len, expert_mix(exchange))):
        yield _Habit(bet, "fold", True, draws, "when the opponent draws few cards")
    yield _Habit(bet, "fold", win_chance(exchange) < 0.5, draws)


def _has(bot: Observed, habit: _Habit) -> bool:
    if bot.answers_at(habit.spot, habit.draws) < _LEAST_ANSWERS:
        return False
    gap = _rate(habit, bot) - _rate(habit, SOLVED)
    return (gap if habit.is_more else -gap) >= _LEAST_GAP


@cache
def _rate(habit: _Habit, beliefs: Beliefs) -> float:
    spot, draws = habit.spot, habit.draws
    if habit.action == "bluff":
        others = SOLVED.range_at(spot, draws, 3 - spot.player)
        weak = bisect_left(list(accumulate(others)), _BLUFF * sum(others))
        weak = min(weak, final_group(_WORST_TWO_PAIR))
        bets = beliefs.range_at(spot.after("raise"), draws, spot.player)
        return sum(bets[:weak]) / sum(bets)
    odds = dict(zip(spot.legal, beliefs.bet_odds(spot, draws), strict=True))
    return odds.get(habit.action, 0)


def _words(habit: _Habit) -> tuple[str, str]:
    """Return what the bot does, and when."""
    spot = habit.spot
    when = "after the draw" if spot.after_draw else "before the draw"
    if habit.action == "fold":
        before, _ = steps_of(spot.betting)[-1]
        return "folds", habit.when or f"to a {before.word_for('raise')} {when}"
    if habit.action == "bluff":
        return "bluffs", f"when it {spot.word_for('raise')}s {when}"
    return f"{spot.word_for('raise')}s", when

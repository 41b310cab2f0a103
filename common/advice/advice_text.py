"""A decision in words: how it came about, and why one move is better than another."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from drawpoker.common.advice.bluffs import is_bluff
from drawpoker.common.advice.costs import sound_moves, values_of
from drawpoker.common.advice.outlook import exchange_wins, holdings, outlook_in, win_unless_folded
from drawpoker.common.rules.betting import steps_of
from drawpoker.common.rules.cards import Cards
from drawpoker.common.rules.game import Move
from drawpoker.common.rules.ranking import Category
from drawpoker.common.rules.words import CATEGORY_NAMES, holding_text, mid_sentence, price_text
from drawpoker.common.solution.adviser import OPPONENT_FILE, advise
from drawpoker.common.solution.draws import thrown
from drawpoker.common.solution.ranges import SOLVED
from drawpoker.common.solution.situation import Situation
from drawpoker.common.text import listed

_DID = {"fold": "folded", "check": "checked", "call": "called", "bet": "bet", "raise": "raised"}
_NUMBERS = ("none", "one", "two", "three", "four", "five")
# Whom the costs are against. Every figure is about the same one, and says so.
_MODELS = {"draw": "a typical player", "limit": "a strong opponent"}
_SECOND_KIND = 0.1  # the least share of a second kind of hand in a range


class Seen(NamedTuple):
    """The moves of a hand, from one player's side. Unlike a Situation, it may be over."""

    player: int
    betting: str
    drew: int | None
    opponent_drew: int | None


class _Told(NamedTuple):
    stage: int  # the first bets, the draw, the last bets
    player: int
    did: str
    noun: str


def percent(chance: float, digits: int = 0) -> str:
    """Never round a chance to a certainty."""
    step = 0.01 / 10**digits
    if 0 < chance <= step / 2:
        return f"<{step:.{digits}%}"
    return f">{1 - step:.{digits}%}" if 1 - step / 2 <= chance < 1 else f"{chance:.{digits}%}"


def story_text(situation: Situation, name: str) -> str:
    """Tell the hand up to this decision. `name` is the mover's, or YOU."""
    return hand_story(_seen_in(situation), situation.is_limit, name)


def hand_story(seen: Seen, has_bets: bool, name: str) -> str:
    me, sentences = seen.player, []
    if has_bets:
        sentences.append(f"{name} had the {'big' if me == 1 else 'small'} blind")
    elif me == 1 and seen.drew is None:
        sentences.append(f"{name} went first")
    opening = {me: name, 3 - me: "The opponent"}
    later = {me: mid_sentence(name), 3 - me: "the opponent"}
    for _, moves in groupby(_moves_so_far(seen), key=lambda move: move.stage):
        first, *others = moves
        told = [f"{later[move.player]} {move.did}" for move in others]
        sentences.append(", ".join([f"{opening[first.player]} {first.did}", *told]))
    return " ".join(f"{sentence}." for sentence in sentences)


def _seen_in(situation: Situation) -> Seen:
    return Seen(situation.player, situation.betting, situation.drew, situation.opponent_drew)


def _moves_so_far(seen: Seen) -> list[_Told]:
    moves = []
    for spot, action in steps_of(seen.betting):
        word = spot.word_for(action)
        did = _DID[word] + price_text(spot, action)
        moves.append(_Told(2 * spot.after_draw, spot.player, did, f"a {word}"))
    drew = {seen.player: seen.drew, 3 - seen.player: seen.opponent_drew}
    for player, count in sorted(drew.items()):
        if count:
            moves.append(
                _Told(1, player, f"exchanged {count}", f"an exchange of {_NUMBERS[count]}")
            )
        elif count == 0:
            moves.append(_Told(1, player, "kept all five", "keeping all five"))
    return sorted(moves, key=lambda move: move.stage)


def range_text(situation: Situation) -> str:
    """Return "After a raise and an exchange of two, a strong opponent most often has ..."."""
    shares = sorted(zip(holdings(situation, OPPONENT_FILE), Category, strict=True), reverse=True)
    first, second = (f"{holding_text(kind)} ({percent(share)})" for share, kind in shares[:2])
    hands = f"{first} or {second}" if shares[1][0] >= _SECOND_KIND else first
    deeds, seen = [], _seen_in(situation)
    theirs = [move.noun for move in _moves_so_far(seen) if move.player != seen.player]
    for noun, same in groupby(theirs):
        count = len(list(same))
        deeds.append(noun if count == 1 else f"{_NUMBERS[count]} {noun.removeprefix('a ')}s")
    if not deeds:
        return f"The opponent most often has {hands}."
    return f"After {listed(deeds)}, {_MODELS[situation.game]} most often has {hands}."


@lru_cache(maxsize=1)
def chances_of(situation: Situation) -> dict[Move, float]:
    """Return each exchange's chance to win a showdown, as it is shown."""
    wins = exchange_wins(situation) if situation.is_limit else values_of(situation)
    return {thrown(situation.cards, kept): win for kept, win in enumerate(wins)}


def cost_figure(situation: Situation, move: Move, cost: float) -> str:
    """With no betting, it is the gap between two chances as they are rounded."""
    if situation.is_limit:
        return f"{cost:.2f}"
    chances = chances_of(situation)
    best, own = (round(100 * chance, 1) for chance in (max(chances.values()), chances[move]))
    return f"{best - own:.1f}%"


def aim_text(situation: Situation, move: Move, other: Move) -> str:
    """Say what a good move is for, where its chance to win does not show that."""
    if isinstance(move, str):
        word = situation.spot.word_for(move)
        when = "" if situation.is_last_round else ", now or later"
        return f"The {word} is a bluff: it needs a fold{when}." if is_bluff(situation, move) else ""
    doing = f"Exchanging {_NUMBERS[len(move)]}" if move else "Keeping all five"
    if is_bluff(situation, move):
        return f"{doing} prepares a bluff: it looks strong, so a bet can then get a fold."
    if situation.is_limit and (chances := chances_of(situation))[other] >= chances[move]:
        return f"{doing} this way wins no more often, but gains more in the last bets."
    return ""


def bet_reasons(situation: Situation, moves: Sequence[Move]) -> list[str]:
    """Return the sentences that bear on a choice among these actions."""
    spot, view = situation.spot, outlook_in(situation)
    wins = f"wins {percent(view.win)} against a strong opponent"
    if "fold" not in moves:
        reasons = [f"If the cards are shown, this hand {wins}."]
    else:
        reasons = [f"A call needs to win {percent(view.needed)}. This hand {wins}."]
        sound = sound_moves(situation)
        if not spot.after_draw and view.win > view.needed and sound[0] == "fold":
            reasons.append("But the bets still to come use up that edge.")
        elif not spot.after_draw and view.win < view.needed and sound[0] != "fold":
            reasons.append("But the bets still to come make up for that.")
    if "raise" in moves:
        folds = SOLVED.bet_odds(spot.after("raise"), situation.draws)[0]
        reason = f"A strong opponent folds to {percent(folds)} of such {spot.word_for('raise')}s"
        if spot.after_draw:
            reason += f", and otherwise this hand wins {percent(win_unless_folded(situation))}"
        reasons.append(f"{reason}.")
    return reasons


def makes_texts(cards: Cards) -> dict[Move, str]:
    """For each exchange, name the two likeliest ways in which the kept cards improve."""
    texts: dict[Move, str] = {}
    for option in advise(cards):
        counts = [
            (count, kind) for count, kind in zip(option.counts, Category, strict=True) if count
        ]
        likeliest = sorted(counts[:-1], reverse=True)[:2]
        texts[option.discard] = ", ".join(
            f"{CATEGORY_NAMES[kind]} {percent(count / option.draws)}" for count, kind in likeliest
        )
    return texts


def reasons_for(situation: Situation, best: Move, move: Move) -> list[str]:
    """Say why `best` is better than `move`."""
    reasons = [*filter(None, [aim_text(situation, best, move)])]
    if situation.is_bet:
        return [*reasons, *bet_reasons(situation, (best, move))]
    chances, makes = chances_of(situation), makes_texts(situation.cards)
    subjects = f"Against {_MODELS[situation.game]} the better move", "The other move"
    for who, one in zip(subjects, (best, move), strict=True):
        hopes = f" (it may become {makes[one]})" if makes[one] else ""
        reasons.append(f"{who} wins {percent(chances[one], 1)}{hopes}.")
    return reasons

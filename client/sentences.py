"""Sentences that the terminal and the bot kit share."""

from drawpoker.client.messages import (
    BetTurn,
    End,
    Message,
    Opponent,
    OtherGame,
    Reconnected,
    Reconnecting,
    Result,
    Turn,
    Waiting,
)
from drawpoker.common.rules.cards import code_line
from drawpoker.common.rules.words import ending_text, score_text, winner_text
from drawpoker.common.solution.situation import Situation
from drawpoker.common.text import sentence

GAME_TITLES = {"draw": "draw, with no betting", "limit": "limit, with betting"}
SEEDED = "Practice game: the shuffle is fixed by --seed, so the cards can be predicted."
_CAUSES = {
    "left": "left the match",
    "dropped": "did not come back",
    "timed_out": "ran out of time",
    "dismissed": "was sent away by the dealer",
}


def notice(message: Message, opponent: str) -> str | None:
    """Return a line for a message that is about the connections, not the cards."""
    match message:
        case Waiting(table, game):
            place = f" at table {table}" if table else ""
            how = "capitals matter in a table's name; " if table else ""
            play = "" if game == "draw" else " to play with betting"
            return f"Waiting for an opponent{place}{play}... ({how}Ctrl-C quits)"
        case OtherGame(game):
            return (
                f"Someone at this table has asked for {GAME_TITLES.get(game, game)}. "
                "To meet, one of you must start again with the other's --game."
            )
        case Opponent("away", seconds):
            limit = "" if seconds is None else f" up to {round(seconds, 1):g} s"
            return f"{opponent} has disconnected. Waiting{limit} for them to come back..."
        case Opponent("back"):
            return f"{opponent} is back."
        case Reconnecting(reason):
            return f"{sentence(reason)} Reconnecting... (Ctrl-C quits)"
        case Reconnected():
            return "Reconnected."
    return None


def turn_text(turn: Turn | BetTurn) -> str:
    drew = "" if turn.opponent_drew is None else f", after the opponent drew {turn.opponent_drew}"
    betting = f', with the betting at "{turn.betting}"' if turn.pot else ""
    return f"hand {turn.hand}, holding {code_line(turn.cards)}{drew}{betting}"


def turn_code(situation: Situation) -> str:
    """Return Python that makes this turn again."""
    arguments = [f'"{code_line(situation.cards)}"']
    if situation.betting:
        arguments.append(f'betting="{situation.betting}"')
    if situation.drew is not None:
        arguments.append(f"drew={situation.drew}")
    if situation.opponent_drew is not None:
        arguments.append(f"opponent_drew={situation.opponent_drew}")
    return f"{'BetTurn' if situation.is_bet else 'Turn'}.of({', '.join(arguments)})"


def showdown_text(result: Result) -> str:
    mine, theirs = (
        code_line(hand.cards) or "a hidden hand" for hand in (result.mine, result.theirs)
    )
    return f"{mine} against {theirs}"


def _by_seat(my_seat: int, me: str, opponent: str) -> tuple[str, str]:
    return (me, opponent) if my_seat == 1 else (opponent, me)


def outcome_text(result: Result, me: str, opponent: str) -> str:
    return winner_text(_by_seat(result.seat, me, opponent), result.winner, result.won)


def end_verdict(end: End, me: str, opponent: str) -> str:
    return ending_text(_by_seat(end.seat, me, opponent), end.reason, end.winner)


def end_line(end: End, me: str, opponent: str) -> str:
    verdict = end_verdict(end, me, opponent)
    if end.reason == "forfeit" and end.winner:
        loser = opponent if end.winner == end.seat else me
        # No score: it counts hands that were never played, and need not agree with the winner.
        return f"{loser} {_CAUSES.get(end.cause or '', 'forfeited')}. {verdict}."
    return f"{verdict}: {score_text((me, opponent), end.score, end.game)}."


def fairness_line(end: End) -> str:
    if end.mismatch:
        return f"WARNING: THE DEAL DOES NOT MATCH THE DEALER'S COMMITMENT: {end.mismatch}."
    if end.deal == "seeded":
        return SEEDED
    return "Deal verified: nobody could have rigged the shuffle."


def exit_status(end: End) -> int:
    """A lost match is a success; an unfair or abandoned one is not."""
    return int(end.deal == "mismatch" or end.reason == "shutdown")

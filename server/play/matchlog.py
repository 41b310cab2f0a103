"""Log the start and the end of each match."""

from drawpoker.common.rules.chips import signed
from drawpoker.common.text import counted, quoted
from drawpoker.server.log import log
from drawpoker.server.play.events import Event, MatchEnded, MatchStarted, Terms


def log_match(terms: Terms, event: Event) -> None:
    if type(event) is MatchStarted:
        table = f" at table {quoted(terms.table, 64)}" if terms.table else ""
        one, two = map(quoted, terms.players)
        hands = counted(terms.hands, "hand") + (f" of {terms.game}" if terms.has_bets else "")
        log.info("match %d: %s against %s%s, %s", terms.number, one, two, table, hands)
    elif type(event) is MatchEnded:
        who = f"{quoted(terms.players[event.winner - 1])} wins" if event.winner else "no winner"
        how = ", ".join(filter(None, (event.reason, event.cause)))
        score = f"{event.wins[0]}-{event.wins[1]}, {counted(event.ties, 'tie')}"
        if terms.has_bets:
            score = f"chips {signed(event.chips)} and {signed(-event.chips)}"
        log.info("match %d: %s (%s), %s", terms.number, who, how, score)

"""The answers to `top`, `games` and `replay`, a page at a time."""

import json
from datetime import UTC, datetime, timedelta

from drawpoker.common.match.events import TurnDue
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.protocol.limits import name_key
from drawpoker.server.club.database import Database
from drawpoker.server.club.replays import dealt_again
from drawpoker.server.play.views import views_of

STANDINGS_A_PAGE, MATCHES_A_PAGE, HANDS_A_PAGE = 50, 20, 10
_DAYS_RANKED = 60


def ranking(db: Database, game: str, page: int) -> str:
    people, bots = (_standings(db, game, is_bot, page) for is_bot in (False, True))
    size = STANDINGS_A_PAGE
    more = max(len(people), len(bots)) > size
    return encode(
        "ranking", game=game, people=people[:size], bots=bots[:size], page=page, more=more
    )


def _standings(db: Database, game: str, is_bot: bool, page: int) -> list[Fields]:
    since = (datetime.now(UTC) - timedelta(_DAYS_RANKED)).isoformat()
    rows = db.execute(
        """SELECT name, figure, low, high, hands, matches, matches_won, is_provisional
        FROM standings JOIN members USING (member)
        WHERE game = ? AND is_bot = ? AND NOT is_banned AND last_played > ? AND figure NOT NULL
        ORDER BY is_provisional, figure DESC, member LIMIT ? OFFSET ?""",
        [game, is_bot, since, STANDINGS_A_PAGE + 1, STANDINGS_A_PAGE * (page - 1)],
    )
    return [
        {
            "name": name,
            "strength" if is_bot else "skill": figure,
            "interval": (low, high),
            "hands": hands,
            "matches": matches,
            "matches_won": won,
            "provisional": bool(is_provisional),
        }
        for name, figure, low, high, hands, matches, won, is_provisional in rows
    ]


def figures(db: Database, game: str) -> dict[str, float]:
    query = """SELECT member, figure FROM standings JOIN members USING (member)
        WHERE game = ? AND is_bot AND figure NOT NULL"""
    return dict(db.execute(query, [game]))


def past(db: Database, member: str, page: int) -> str:
    """With no member, these are everyone's matches."""
    rows = db.execute(
        """SELECT start, ending FROM matches WHERE place IN (
            SELECT place FROM played WHERE member = ? ORDER BY place DESC LIMIT ? OFFSET ?
        ) ORDER BY place DESC""",
        [member, MATCHES_A_PAGE + 1, MATCHES_A_PAGE * (page - 1)],
    ).fetchall()
    matches = [_summary(*map(json.loads, row)) for row in rows[:MATCHES_A_PAGE]]
    return encode("past", matches=matches, page=page, more=len(rows) > MATCHES_A_PAGE)


def _summary(start: Fields, end: Fields) -> Fields:
    """The records also hold the table's name and the secret, which nobody else may see."""
    began = "match", "players", "kinds", "game", "hands", "rated", "time"
    ended = "winner", "reason", "wins", "ties", "chips"
    parts = (start, began), (end, ended)
    return {name: record[name] for record, names in parts for name in names if name in record}


def replayed(db: Database, number: int, member: str, page: int) -> str:
    """Only the member who sat in a seat sees it from there."""
    row = db.execute(
        """SELECT place, start, ending FROM matches WHERE number = ? AND ending NOT NULL
        ORDER BY place DESC""",
        [number],
    ).fetchone()
    if not row:
        raise ProtocolError("no_such_match", f"the club has no finished match {number}")
    place, start, end, last = row[0], json.loads(row[1]), json.loads(row[2]), HANDS_A_PAGE * page
    seats = enumerate(zip(start["players"], start.get("kinds", ()), strict=False), 1)
    own = [seat for seat, (name, kind) in seats if kind != "guest" and name_key(name) == member]
    seat = own[0] if member and own else 0
    events = dealt_again(db, place, start, end, last - HANDS_A_PAGE + 1, last)
    lines = views_of(event for event in events if not isinstance(event, TurnDue))[seat]
    more = db.execute("SELECT 1 FROM hands WHERE place = ? AND hand = ?", [place, last + 1])
    return encode(
        "replayed",
        **_summary(start, end),
        seat=seat or None,
        messages=[*map(json.loads, lines.splitlines())],
        page=page,
        more=bool(more.fetchone()),
    )

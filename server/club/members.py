"""Who owns which name, whom they have blocked, and what the host has done to them."""

from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

from drawpoker.common.protocol.limits import name_key
from drawpoker.server.club.database import Database


class Account(NamedTuple):
    name: str
    is_bot: bool
    key_hash: bytes
    is_banned: bool
    blocked: set[str]


class Change(NamedTuple):
    revision: int
    key_hash: bytes
    key_time: str
    is_banned: bool


def hash_of(key: bytes) -> bytes:
    """A key is 32 random bytes, so it needs no salt and no slow hash."""
    return sha256(key).digest()


def find(db: Database, name: str) -> Account | None:
    member = [name_key(name)]
    query = "SELECT name, is_bot, key_hash, is_banned FROM members WHERE member = ?"
    if not (row := db.execute(query, member).fetchone()):
        return None
    blocked = {
        other for (other,) in db.execute("SELECT other FROM blocks WHERE member = ?", member)
    }
    return Account(row[0], bool(row[1]), row[2], bool(row[3]), blocked)


def claim(db: Database, name: str, key: bytes, is_bot: bool) -> Account | None:
    """Return the name's owner, who may have been quicker."""
    db.execute(
        "INSERT OR IGNORE INTO members (member, name, is_bot, key_hash) VALUES (?, ?, ?, ?)",
        [name_key(name), name, is_bot, hash_of(key)],
    )
    return find(db, name)


def set_block(db: Database, member: str, other: str, is_blocked: bool) -> None:
    if is_blocked:
        db.execute("INSERT OR IGNORE INTO blocks VALUES (?, ?)", [member, other])
    else:
        db.execute("DELETE FROM blocks WHERE member = ? AND other = ?", [member, other])


def set_ban(db: Database, name: str, is_banned: bool) -> None:
    _change(db, name, "is_banned = ?", is_banned)


def set_key(db: Database, name: str, key: bytes) -> None:
    _change(db, name, "key_hash = ?, key_time = ?", hash_of(key), datetime.now(UTC).isoformat())


def _change(db: Database, name: str, changes: str, *values: object) -> None:
    revision = "revision = (SELECT max(revision) + 1 FROM members)"
    query = f"UPDATE members SET {changes}, {revision} WHERE member = ?"
    db.execute(query, [*values, name_key(name)])


def changes_after(db: Database, revision: int) -> dict[str, Change]:
    """Return them by member."""
    query = "SELECT member, revision, key_hash, key_time, is_banned FROM members WHERE revision > ?"
    return {member: Change(*change) for member, *change in db.execute(query, [revision])}


def listing(db: Database) -> list[tuple[str, bool, bool, str, int, str | None]]:
    return db.execute(
        """SELECT name, is_bot, is_banned, joined, coalesce(matches, 0), date(last_played)
        FROM members LEFT JOIN (
            SELECT member, sum(matches) AS matches, max(last_played) AS last_played
            FROM standings GROUP BY member
        ) USING (member) ORDER BY member"""
    ).fetchall()

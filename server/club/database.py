"""Make, check, upgrade and copy club.sqlite3. Each file of `schema` leads to the next format."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from drawpoker.common.errors import BadInput, Failure, cause
from drawpoker.common.files import draft_of

DATABASE, HISTORY = "club.sqlite3", "history.jsonl"
SCHEMA = sorted(Path(__file__).with_name("schema").glob("*.sql"), key=lambda file: int(file.stem))
SECONDS_FOR_A_LOCK = 2.0
_APPLICATION = 0x64706B72  # "dpkr"
_CHECKED_WHOLE = 32 * 10**6  # bytes; a greater file would delay every start

Database = sqlite3.Connection


def connect(path: Path, mode: str = "rw") -> Database:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    return sqlite3.connect(
        address, timeout=SECONDS_FOR_A_LOCK, isolation_level=None, check_same_thread=False, uri=True
    )


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(f"cannot use {path}: {cause(error)}") from None
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            raise _damaged(path, error) from None
        raise Failure(f"cannot use {path}: {error}") from None


def _damaged(path: Path, why: object) -> BadInput:
    return BadInput(f"{path} is damaged ({why}); it is left as it was, so restore a backup")


def create(path: Path) -> None:
    with draft_of(path, [], private=True) as draft:
        with closing(connect(draft)) as db:
            db.execute(f"PRAGMA application_id = {_APPLICATION}")
            _upgrade(db, 0)
            db.execute("PRAGMA journal_mode = WAL")  # so that a reader never waits
        draft.replace(path)


@contextmanager
def open_database(path: Path) -> Iterator[Database]:
    """Refuse a damaged or later one before anything is written to it."""
    if not os.access(path, os.R_OK | os.W_OK):  # SQLite would not say why, or say so much later
        raise Failure(f"cannot use {path}: this user may not read and write it; check its owner")
    # To close one that may write would fold the log into it, and any other leaves a log behind.
    with closing(connect(path, "ro" if os.path.exists(f"{path}-wal") else "rw")) as db:
        version = _checked_format(db, path, path.stat().st_size <= _CHECKED_WHOLE)
    with closing(connect(path)) as db:
        _upgrade(db, version)
        yield db


def _checked_format(db: Database, path: Path, is_whole: bool) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(SCHEMA):
        raise BadInput(f"{path} has format {version}; upgrade drawpoker to open it")
    if version < 1 or db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise _damaged(path, "it holds no club")
    for part in [""] if is_whole else ["(club)", "(members)", "(standings)"]:
        if db.execute(f"PRAGMA quick_check{part}").fetchone() != ("ok",):
            raise _damaged(path, "it fails SQLite's check")
    return version


def _upgrade(db: Database, version: int) -> None:
    for number, file in enumerate(SCHEMA[version:], version + 1):
        steps = file.read_text("utf-8")
        db.executescript(f"BEGIN IMMEDIATE; {steps}; PRAGMA user_version = {number}; COMMIT")


def back_up(db: Database, path: Path, target: Path) -> None:
    """The copy is of one moment, and replaces only an earlier backup."""
    if target.exists() and (target.samefile(path) or not _is_a_backup(target)):
        raise BadInput(f"the backup would overwrite {target}; name a new file")
    with explained(target), draft_of(target, [], private=True) as draft:
        with closing(connect(draft)) as copy:
            db.backup(copy)
            _checked_format(copy, path, is_whole=True)
        draft.replace(target)


def _is_a_backup(path: Path) -> bool:
    if not path.is_file() or os.path.exists(f"{path}-wal"):  # then some dealer is using it
        return False
    with path.open("rb") as file:
        return file.read(72)[68:] == _APPLICATION.to_bytes(4)


def fact(db: Database, name: str) -> str | None:
    row = db.execute("SELECT value FROM club WHERE name = ?", [name]).fetchone()
    return str(row[0]) if row else None


def set_fact(db: Database, name: str, value: str) -> None:
    db.execute("REPLACE INTO club VALUES (?, ?)", [name, value])

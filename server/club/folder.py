"""Make a club's folder ready for its dealer: new, as it was left, or with only a backup in it."""

import os
from contextlib import suppress
from pathlib import Path

from drawpoker.common.errors import cause
from drawpoker.common.files import remove_drafts, replace_files
from drawpoker.server.club.database import (
    DATABASE,
    HISTORY,
    create,
    explained,
    fact,
    open_database,
    set_fact,
)
from drawpoker.server.log import log
from drawpoker.server.net.certificates import OWN_FILE, own_certificate
from drawpoker.server.store.history import MAX_BACKLOG

_RESERVE = "reserve"


def prepare(folder: Path) -> int:
    """Return the number of the last match that the database knows."""
    with explained(path := folder / DATABASE):
        if not path.exists():
            if (folder / HISTORY).exists():
                log.warning("club: %s is missing, so anyone can claim any name", path)
            create(path)
            log.info("club: a new one is started in %s", folder)
        with open_database(path) as db:
            # Members give their keys only to the dealer that they know, so a backup needs its key.
            key_file, kept = folder / OWN_FILE, fact(db, "certificate")
            if kept and not key_file.exists():
                replace_files({str(key_file): kept.encode()}, private=True)
            own_certificate(str(folder))
            if (text := key_file.read_text("utf-8-sig")) != kept:
                set_fact(db, "certificate", text)
            _reserve_room(folder / _RESERVE)
            return int(db.execute("SELECT max(number) FROM matches").fetchone()[0] or 0)


def _reserve_room(path: Path) -> None:
    remove_drafts(path)
    try:
        if not path.exists():  # random, so that no file system can compress it
            replace_files({str(path): os.urandom(MAX_BACKLOG)}, private=True)
    except OSError as error:
        log.warning("club: cannot reserve room for a stop on a full disk: %s", cause(error))


def free_room(folder: Path) -> None:
    """At a stop, make room for whatever a full disk has kept waiting in memory."""
    with suppress(OSError):
        (folder / _RESERVE).unlink()

"""Make a club's folder ready for its dealer: new, as it was left, or with only a backup in it."""

from pathlib import Path

from drawpoker.common.files import replace_files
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
            return int(db.execute("SELECT max(number) FROM matches").fetchone()[0] or 0)

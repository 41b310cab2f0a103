"""The file itself: its format, its upgrades, its damage, and its backups."""

import shutil
import stat
from contextlib import closing
from pathlib import Path

import pytest

from drawpoker.server.club import database
from drawpoker.server.club.database import DATABASE, connect
from drawpoker.server.club.folder import prepare
from tests.support.club import ask, play
from tests.support.commands import call, refusal

SAMPLE = Path(__file__).with_name("club-format-1.sqlite3")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "club").mkdir()
    shutil.copy(SAMPLE, tmp_path / "club" / DATABASE)
    return tmp_path / "club"


def run_sql(folder, statement):
    with closing(connect(folder / DATABASE)) as db:
        return db.execute(statement).fetchall()


async def test_a_club_of_format_1_opens_whole(folder, open_club):
    run_sql(folder, "UPDATE standings SET last_played = datetime()")
    club = await open_club()
    ann, ben = await club.members("Ann", "Zoë")
    ranking = await ask(ann, "top", game="limit")
    assert [(one["name"], one["hands"]) for one in ranking["people"]] == [("Ann", 12), ("Zoë", 12)]
    assert [one["name"] for one in ranking["bots"]] == ["Bot"]
    assert [one["match"] for one in (await ask(ann, "games"))["matches"]] == [3, 1]
    first, last = [await ask(ann, "replay", match=1, page=page) for page in (1, 2)]
    assert len(first["messages"][0]["cards"]) == 5
    assert last["messages"][-1]["chips"] == last["chips"]
    assert (await ask(ann, "replay", match=3))["messages"][-1]["type"] == "drawn"
    assert (await ask(ben, "challenge", name="Ann"))["cause"] == "declined"
    assert "banned" in call("poker-club", folder, "members").stdout.splitlines()[3]
    ann.send("challenge", name="pat", game="limit", hands=2)
    await play(ann)
    assert club.file()[0][1]["before"] == ranking["people"][0]["skill"]


@pytest.mark.parametrize("fails", [False, True])
def test_an_upgrade_is_made_whole_or_not_at_all(folder, tmp_path, monkeypatch, fails):
    (step := tmp_path / "2.sql").write_text("CREATE TABLE later (x);" + "nonsense" * fails)
    monkeypatch.setattr(database, "SCHEMA", [*database.SCHEMA, step])
    assert "Ann" in call("poker-club", folder, "members", status=int(fails)).stdout or fails
    assert run_sql(folder, "PRAGMA user_version") == [(1 if fails else 2,)]
    assert len(run_sql(folder, "SELECT * FROM sqlite_master WHERE name = 'later'")) == (not fails)


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda data: b"", "is damaged"),
        (lambda data: b"some text\n" * 500, "is damaged"),
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: data[:-4096] + b"\xff" * 4096, "is damaged"),
        (lambda data: data[:68] + bytes(4) + data[72:], "holds no club"),
        (lambda data: data[:63] + b"\x09" + data[64:], "has format 9; upgrade"),
    ],
    ids=["empty", "text", "cut", "overwritten", "another's", "later"],
)
def test_a_damaged_or_later_database_is_refused_and_left(folder, spoil, why):
    (path := folder / DATABASE).write_bytes(spoilt := spoil(path.read_bytes()))
    assert why in refusal("poker-club", folder, "ban", "Ann", start=call)
    assert why in refusal("poker-server", "--club", folder, "--host", "127.0.0.1", "--port", 0)
    assert path.read_bytes() == spoilt and [*folder.glob(f"{DATABASE}*")] == [path]


def test_a_database_that_root_has_copied_in_is_refused_for_that_reason(folder, monkeypatch):
    monkeypatch.setattr(database.os, "access", lambda path, mode: mode == database.os.R_OK)
    assert "check its owner" in refusal("poker-club", folder, "members", start=call, status=1)


async def test_a_backup_made_during_a_match_restores_members_matches_and_the_key(
    open_club, tmp_path
):
    club = await open_club()
    ann, ben = await club.members("Ann", "Ben")
    await club.match(ann, ben, hands=3)
    await club.seat(ann, ben)
    club.file()
    for _ in range(2):
        call("poker-club", club.folder, "backup", backup := tmp_path / "backup")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    (tmp_path / "restored").mkdir()
    shutil.copy(backup, tmp_path / "restored" / DATABASE)
    assert prepare(tmp_path / "restored") == 2
    restored = await open_club("restored")
    assert (restored.folder / "key.pem").read_text() == (club.folder / "key.pem").read_text()
    again = await restored.member("Ann")
    for kind in ("top", "games", "replay"):
        assert await ask(again, kind, match=1) == await ask(ann, kind, match=1)
    again.send("challenge", name="pat")
    await play(again)
    assert restored.file()[0][1]["hands"] == 4


@pytest.mark.parametrize(
    ("args", "why"),
    [
        (("club", "backup", "notes.txt"), "would overwrite notes.txt"),
        (("club", "backup", "club/club.sqlite3"), "would overwrite"),
        (("club", "backup", "club"), "would overwrite"),
        (("club", "ban", "Nobody"), 'no member "Nobody"'),
        (("club", "ban"), "ban takes a name"),
        (("club", "members", "Ann"), "takes nothing more"),
        (("nowhere", "members"), "holds no club"),
    ],
)
def test_refusals_of_poker_club(folder, tmp_path, args, why):
    (tmp_path / "notes.txt").write_text("mine")
    assert why in refusal("poker-club", *args, start=call, cwd=tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("flag", ["--seed=1", "--state=s", "--history=h", "--grace-seconds=0"])
def test_flags_that_do_not_go_with_a_club(tmp_path, flag):
    assert "--club" in refusal("poker-server", "--club", "club", flag, cwd=tmp_path)

"""Names, keys, guests, and what the host can do to a member."""

import sqlite3
from contextlib import closing

import pytest

from drawpoker.server.club import database, door
from drawpoker.server.net import peer as peer_module
from tests.support.club import ask, key_of, play
from tests.support.commands import call
from tests.support.peers import types


async def signing_in(club, name, key="Ann", **fields):
    return await ask(await club.peer(), "sign_in", name=name, key=key_of(key), **fields)


async def test_the_first_key_owns_a_name_and_only_its_hash_is_kept(club):
    assert await signing_in(club, "Zoë") == {
        "type": "member",
        "name": "Zoë",
        "new": True,
        "bot": False,
    }
    again = await signing_in(club, "ZOE\u0308")
    assert (again["name"], again["new"]) == ("Zoë", False)
    stored = b"".join(path.read_bytes() for path in club.folder.iterdir())
    assert key_of("Ann").encode() not in stored and bytes.fromhex(key_of("Ann")) not in stored


@pytest.mark.parametrize(
    "name",
    ["Ann", "ann", " ANN ", "A\u200bnn", "\uff21nn", "Ann\ufe0f", "Ann\u3164", "Expert", "pat"],
)
async def test_a_name_that_is_taken_is_refused_to_members_and_guests(club, name):
    await club.member("Ann")
    assert (await signing_in(club, name, key="other"))["code"] == "name_taken"
    assert (await ask(await club.peer(), "join", name=name))["code"] == "name_taken"


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"name": "\u200b"}, "bad_message"),
        ({"name": "a\x1b[2J"}, "bad_message"),
        ({"key": "12"}, "bad_message"),
        ({"bot": 1}, "bad_message"),
        ({"games": "draw"}, "bad_message"),
        ({"games": [["draw"]]}, "bad_message"),
        ({"bot": True}, "name_taken"),
    ],
)
async def test_a_bad_sign_in_is_refused(club, fields, code):
    await club.member("Ann")
    fields = {"name": "Ann", "key": key_of("Ann"), **fields}
    assert (await ask(await club.peer(), "sign_in", **fields))["code"] == code


async def test_a_name_stays_text_in_sql(club):
    name = "x'); DROP TABLE members; --"
    peer = await club.member(name)
    peer.send("challenge", name="pat")
    await play(peer)
    club.file()
    assert (await ask(peer, "top"))["people"][0]["name"] == name
    assert len((await ask(peer, "games", name=name))["matches"]) == 1
    assert not (await ask(peer, "games", name="%' OR 1 --"))["matches"]


async def test_a_key_is_taken_from_afar_only_if_encrypted(club, monkeypatch):
    monkeypatch.setattr(peer_module, "is_loopback", lambda _: False)
    assert (await signing_in(club, "Ann"))["code"] == "encryption_required"
    assert "club" in (await (peer := await club.peer()).encrypt())["features"]
    assert (await ask(peer, "sign_in", name="Ann", key=key_of("Ann")))["new"]


async def test_a_password_guards_every_message_of_the_club(open_club):
    club = await open_club(password="sesame", guess_seconds=0)
    for kind in ("sign_in", "who", "top", "games", "replay", "challenge", "chat"):
        (peer := await club.peer()).send(kind)
        assert await peer.dismissed() == "bad_password"
    assert (await ask(await club.member("Ann", password="sesame"), "who"))["count"] == 1


async def test_messages_sent_at_once_are_answered_in_order(club):
    (peer := await club.peer()).send("sign_in", name="Ann", key=key_of("Ann"))
    for kind in ("top", "who", "games") * 20:
        peer.send(kind)
    assert types(await peer.unread()) == ["member", *["ranking", "present", "past"] * 20]


async def test_new_names_from_one_address_are_limited(open_club, monkeypatch):
    monkeypatch.setattr(door, "is_loopback", lambda _: False)
    club = await open_club(max_new_names=2)
    await club.members("a", "b", "a")
    assert (await signing_in(club, "c"))["code"] == "too_many_names"
    await club.member("c", source="127.0.0.2")
    club.clock.stall(12 * 3600)
    await club.member("d")


async def test_to_sign_in_again_replaces_the_old_connection_but_keeps_the_seat(club):
    ann, ben = await club.members("Ann", "Ben")
    start, _ = await club.seat(ann, ben)
    (again := await club.member("Ann")).send("resume", token=start["token"])
    assert await ann.dismissed() == "replaced"
    assert (await again.until("start"))["resumed"] and (await ask(ben, "who"))["count"] == 2


async def test_a_guest_plays_unrated_and_cannot_challenge(club):
    guest, ann = await club.waiter("Gus"), await club.member("Ann")
    assert (await ask(ann, "who"))["players"][0] == {
        "name": "Gus", "bot": False, "guest": True, "state": "waiting", "game": "draw",
    }  # fmt: skip
    ann.send("join", name="Someone else")
    start = await guest.until("start")
    assert (start["players"], start["rated"]) == (["Gus", "Ann"], False)
    assert (await ask(guest, "challenge", name="Ann"))["code"] == "not_signed_in"


async def test_a_member_is_never_sent_away_as_idle(club):
    ann, guest = await club.member("Ann"), await club.peer()
    club.clock.advance(1000)
    assert await guest.dismissed() == "idle" and await ann.unread() == []


@pytest.mark.parametrize("by_token_alone", [False, True])
async def test_a_ban_ends_the_connection_and_the_match_and_hides_the_rank(club, by_token_alone):
    ann, ben = await club.members("Ann", "Ben")
    await club.match(ann, ben)
    start, _ = await club.seat(ann, ben)
    if by_token_alone:
        await ann.drop()
        (ann := await club.peer()).send("resume", token=start["token"])
        await ann.until("start")
    assert "Ann is banned" in call("poker-club", club.folder, "ban", "ANN").stdout
    club.clock.advance(0.5)
    assert await ann.dismissed() == "banned"
    assert (await ben.until("end"))["cause"] == "dismissed"
    club.file()
    assert [one["name"] for one in (await ask(ben, "top"))["people"]] == ["Ben"]
    (ann := await club.peer()).send("sign_in", name="Ann", key=key_of("Ann"))
    assert await ann.dismissed() == "banned"
    assert call("poker-club", club.folder, "members").stdout.split("\n")[1].endswith("banned")
    call("poker-club", club.folder, "unban", "Ann")
    assert len((await ask(await club.member("Ann"), "top"))["people"]) == 2


async def test_a_reset_locks_the_old_key_out(club):
    ann, ben = await club.members("Ann", "Ben")
    await club.seat(ann, ben)
    key = call("poker-club", club.folder, "reset", "Ann").stdout.split("\n")[1]
    club.clock.advance(0.5)
    assert await ann.dismissed() == "replaced"
    assert (await ben.until("end"))["reason"] == "forfeit"
    assert (await signing_in(club, "Ann"))["code"] == "name_taken"
    ann = await club.peer()
    assert (await ask(ann, "sign_in", name="Ann", key=key))["type"] == "member"
    ann.name = "Ann"
    await club.seat(ann, ben)
    for name, action in (("Ann", "unban"), ("Cy", "ban")):  # neither touches her later match
        cy = await club.member("Cy")
        call("poker-club", club.folder, action, name)
    club.clock.advance(0.5)
    assert await cy.dismissed() == "banned" and len(club.lobby.seating) == 1


async def test_a_locked_database_stops_only_new_names_and_the_filing(open_club, monkeypatch):
    monkeypatch.setattr(database, "SECONDS_FOR_A_LOCK", 0)
    club = await open_club()
    await club.members("Ann", "Ben")
    with closing(database.connect(club.folder / database.DATABASE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        ann, ben = await club.members("Ann", "Ben")
        await club.match(ann, ben)
        assert (await signing_in(club, "Cy"))["code"] == "club_unavailable"
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            club.file()
        assert (await ask(ann, "games"))["matches"] == []
    club.file()
    assert len((await ask(ann, "games"))["matches"]) == 1

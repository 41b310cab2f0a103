"""Who meets whom at a club."""

import asyncio
import json

import pytest

from drawpoker.server.club import ladder, lists, presence
from drawpoker.server.club.database import HISTORY
from tests.support.club import ask, play
from tests.support.peers import types

TICKET = "ab" * 32


async def states(peer):
    return {one["name"]: one["state"] for one in (await ask(peer, "who"))["players"]}


async def cause(peer, name, **terms):
    reply = await ask(peer, "challenge", name=name, **terms)
    assert (reply["type"], reply["name"]) == ("declined", name)
    return reply["cause"]


async def test_a_challenge_names_its_terms_and_a_rematch_changes_seats(club):
    ann, ben, cy = await club.members("Ann", "Ben", "Cy")
    ann.send("challenge", name="BEN", game="limit", hands=3, table="secret")
    terms = {"name": "Ann", "game": "limit", "hands": 3, "rated": True, "seconds": 60}
    assert await ben.next() == {"type": "challenged", **terms}
    assert await states(cy) == {"Ann": "waiting", "Ben": "idle", "Cy": "idle"}
    ben.send("accept", name="ann")
    start = await ann.until("start")
    assert [start[key] for key in ("players", "game", "hands", "rated")] == [
        ["Ann", "Ben"],
        "limit",
        3,
        True,
    ]
    assert await states(cy) == {"Ann": "playing", "Ben": "playing", "Cy": "idle"}
    await asyncio.gather(play(ann), play(ben))
    start, _ = await club.seat(ann, ben, rated=False)
    assert (start["players"], start["rated"]) == (["Ben", "Ann"], False)


@pytest.mark.parametrize("answer", [{"kind": "accept"}, {"kind": "challenge"}])
async def test_a_wish_for_a_rematch_is_a_challenge_too(club, answer):
    ann, ben = await club.members("Ann", "Ben")
    await club.match(ann, ben)
    ann.send("join", rematch=True)
    await ben.until("rematch")
    ben.send(**answer, name="Ann")
    assert (await ann.until("start"))["players"] == ["Ben", "Ann"]


@pytest.mark.parametrize("how", ["declined", "withdrawn", "expired", "left"])
async def test_every_ending_of_a_challenge_is_told_and_leaves_nothing_to_accept(club, how):
    ann, ben = await club.members("Ann", "Ben")
    ann.send("challenge", name="Ben")
    await ben.until("challenged")
    match how:
        case "declined":
            ben.send("decline", name="Ann")
        case "withdrawn":
            ann.send("withdraw")
        case "expired":
            club.clock.advance(60)
        case "left":
            await ben.drop()
    assert await ann.next() == {"type": "declined", "name": "Ben", "cause": how}
    if how != "left":
        assert await ben.next() == {"type": "withdrawn", "name": "Ann"}
        assert (await ask(ben, "accept", name="Ann"))["cause"] == "withdrawn"
    assert (await states(ann))["Ann"] == "idle"


async def test_a_withdrawal_that_comes_too_late_forfeits_nothing(club):
    ann, ben = await club.members("Ann", "Ben")
    await club.seat(ann, ben)
    ann.send("withdraw")
    assert (await states(ann))["Ann"] == "playing"


async def test_other_terms_than_were_seen_are_not_accepted(club):
    ann, ben = await club.members("Ann", "Ben")
    ann.send("challenge", name="Ben", hands=500)
    await ben.until("challenged")
    assert (await ask(ben, "accept", name="Ann", hands=5))["type"] == "declined"


async def test_nobody_accepts_a_challenge_to_another(club):
    ann, ben, cy = await club.members("Ann", "Ben", "Cy")
    ann.send("challenge", name="Ben")
    await ben.until("challenged")
    assert (await ask(cy, "accept", name="Ann"))["type"] == "declined"
    cy.send("decline", name="Ann")
    assert (await states(cy))["Ann"] == "waiting"


async def test_a_ticket_finds_the_seat_of_a_challenge(club):
    ann, ben = await club.members("Ann", "Ben")
    start, _ = await club.seat(ann, ben, ticket=TICKET)
    (ann := await club.member("Ann")).send("challenge", name="Ben", ticket=TICKET)
    assert (await ann.until("start"))["token"] == start["token"]


async def test_one_who_plays_a_house_bot_can_be_asked_and_one_who_plays_a_person_not(club):
    ann, ben, cy = await club.members("Ann", "Ben", "Cy")
    ann.send("challenge", name="Novice", hands=9)
    assert (await ann.until("start"))["kinds"] == ["person", "house"]
    cy.send("challenge", name="Ann")
    await ann.until("challenged")
    assert (await club.seat(ben, ann))[1]["players"] == ["Ben", "Ann"]
    assert (await cy.next())["cause"] == await cause(cy, "Ann") == "busy"
    assert await cause(cy, "Dee") == await cause(cy, "Cy") == "absent"
    assert (await ask(ann, "accept", name="Cy"))["code"] == "wrong_state"


async def test_challenges_that_lead_to_no_match_are_limited(club):
    ann, ben = await club.members("Ann", "Ben")
    for _ in range(5):
        await club.match(ann, ben)
    for _ in range(3):
        ann.send("challenge", name="Ben")
        ann.send("withdraw")
    assert await cause(ann, "Ben") == "too_many"
    assert types(await ben.unread()).count("challenged") == 3
    await club.match(ben, ann)
    await club.match(ann, ben)


@pytest.mark.parametrize(
    ("anns", "bens", "is_match"),
    [
        ({"name": "Ben"}, {"name": "Ann"}, True),
        ({"name": "Ben"}, {"name": "Ann", "game": "limit"}, False),
        ({"name": "Cy"}, {"name": "Ann"}, False),
        ({"name": "Ben"}, {}, False),
        ({"rematch": True}, {}, True),
        ({"rematch": True}, {"bot": True}, False),
    ],
    ids=["crossed", "other game", "other player", "for anyone", "rematch", "rematch with a bot"],
)
async def test_which_two_wishes_make_a_match(club, anns, bens, is_match):
    ann, _ = await club.members("Ann", "Cy")
    await club.match(ann, ben := await club.member("Ben", bot=bens.get("bot")))
    for peer, wish in ((ann, anns), (ben, bens)):
        peer.send("challenge" if "name" in wish else "join", **wish)
        heard = [message["type"] for message in await peer.unread()]
    assert ("start" in heard) == is_match


async def test_a_rematch_keeps_its_table(club):
    both = await club.members("Ann", "Ben")
    for wish in ({"table": "ours"}, {"rematch": True}):
        for peer in both:
            peer.send("join", **wish)
        await asyncio.gather(*map(play, both))
    records = map(json.loads, (club.folder / HISTORY).read_text().splitlines())
    assert [one["table"] for one in records if one["type"] == "start"] == ["ours"] * 2


async def test_a_block_lasts_and_stops_challenges_talk_and_pairing(club):
    ann, ben, cy = await club.members("Ann", "Ben", "Cy")
    assert (await ask(ann, "block", name="nobody"))["code"] == "no_such_member"
    assert (await ask(ann, "block", name="ben"))["blocked"]
    ann = await club.member("Ann")
    assert await cause(ben, "Ann") == "declined"
    ben.send("chat", text="hi")
    assert await cy.next() == {"type": "chat", "name": "Ben", "text": "hi"}
    assert await ann.unread() == []
    assert [(await ask(one, "join"))["type"] for one in (ann, ben)] == ["waiting"] * 2
    for one in (ann, ben):
        assert (await ask(one, "withdraw"))["cause"] == "withdrawn"
    await ask(ann, "unblock", name="Ben")
    await club.seat(ben, await club.member("Ann"))


async def test_talk_in_the_lobby_is_limited(club):
    ann = await club.member("Ann")
    for _ in range(6):
        ann.send("chat", text="hi")
    assert types(await ann.unread()) == ["chat"] * 5 + ["error"]


async def test_a_bot_never_takes_a_person_who_waits(club):
    bot, ann = await club.member("Bot", bot=True), await club.member("Ann")
    assert [(await ask(one, "join"))["type"] for one in (ann, bot)] == ["waiting"] * 2
    (guest := await club.peer()).send("join", name="textbook", bot=True)
    assert (await guest.until("start"))["players"] == ["Bot", "textbook"]
    assert (await states(ann))["Ann"] == "waiting"


async def test_who_is_paged_and_names_no_table(club, monkeypatch):
    monkeypatch.setattr(presence, "PLAYERS_A_PAGE", 2)
    ann, _, cy = await club.members("Ann", "Ben", "Cy")
    await ask(cy, "join", table="secret")
    pages = [await ask(ann, "who", page=page) for page in (1, 2)]
    assert [([one["name"] for one in page["players"]], page["more"]) for page in pages] == [
        (["Cy", "Ann"], True),
        (["Ben"], False),
    ]
    assert "secret" not in str(pages) and "game" not in pages[0]["players"][0]
    assert (await ask(ann, "who", page=0))["code"] == "bad_message"


async def ladder_matches(club, bots, turns):
    """Let the bots accept everything, and return the pairs that have played."""
    pairs = []

    async def accept_all(bot):
        while message := await bot.next():
            if message["type"] == "challenged":
                bot.send("accept", name=message["name"])
            elif message["type"] == "start":
                await play(bot)
                if message["seat"] == 1:
                    assert message["ladder"] and message["rated"]
                    pairs.append({*message["players"]})

    tasks = [asyncio.create_task(accept_all(bot)) for bot in bots]
    host = await club.peer()
    for _ in range(turns):
        club.clock.advance(ladder.SECONDS_BETWEEN_INVITATIONS)
        for _ in range(8):  # the invitation waits for a query, as these do
            await ask(host, "top")
        while club.lobby.seating:
            await host.unread()
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
    return pairs


async def test_the_ladder_pairs_with_house_bots_and_equals_by_turns_up_to_a_limit(
    club, monkeypatch
):
    monkeypatch.setattr(ladder, "HANDS", 2)
    bots = [await club.member(name, bot=True) for name in "AB"]
    person = await club.member("Ann")
    pairs = await ladder_matches(club, bots, 35)
    assert pairs[:3] == [{"A", "expert"}, {"B", "expert"}, {"A", "B"}]
    assert [sum(name in pair for pair in pairs) for name in "AB"] == [20, 20]
    assert len(set().union(*pairs)) == 2 + 7 and await person.unread() == []


async def test_the_whole_ladder_has_a_limit_too(open_club, monkeypatch):
    monkeypatch.setattr(ladder, "HANDS", 2)
    monkeypatch.setattr(ladder, "FOR_THE_CLUB", (3, 900))
    club = await open_club()
    bots = [await club.member(name, bot=True) for name in "ABCDE"]
    assert len(await ladder_matches(club, bots, 6)) == 3


async def test_a_bot_is_asked_only_for_its_own_games(club):
    ann, _ = await club.member("Ann"), await club.member("Bot", bot=True, games=["limit"])
    assert await cause(ann, "Bot", game="draw") == "other_game"


async def test_a_block_also_stops_the_last_opponent(club):
    ann, ben = await club.members("Ann", "Ben")
    await club.match(ann, ben)
    await ask(ann, "block", name="Ben")
    assert (await ask(ben, "say", text="hi"))["code"] == "nobody_listens"
    ben.send("join", rematch=True)
    assert types(await ben.unread()) == ["waiting", "rematch"] and await ann.unread() == []
    await ask(ben, "join")
    assert "game" not in (await ask(ann, "who"))["players"][0]


async def test_a_bots_rematch_takes_no_person_who_waits_for_anyone(club):
    ann, bot = await club.member("Ann"), await club.member("Bot", bot=True)
    await club.match(ann, bot)
    await ask(ann, "join")
    assert (await ask(bot, "join", rematch=True))["type"] == "waiting"


async def test_a_bot_gives_up_no_match_by_accepting(club):
    ann, bot = await club.member("Ann"), await club.member("Bot", bot=True)
    bot.send("challenge", name="pat")
    await bot.until("turn")
    ann.send("challenge", name="Bot")
    await bot.until("challenged")
    assert (await ask(bot, "accept", name="Ann"))["code"] == "wrong_state"


async def test_the_lobbys_talk_reaches_no_bot_and_no_table(club):
    ann, ben = await club.members("Ann", "Ben")
    bot = await club.member("Bot", bot=True)
    ben.send("challenge", name="pat")
    await ben.until("turn")
    await ask(ann, "chat", text="hi")
    assert await ben.unread() == await bot.unread() == []


async def test_nobody_rings_the_whole_club_and_no_bot_fills_the_disk(club):
    ann, *others = await club.members("Ann", *map(str, range(21)))
    for other in others[:20]:
        ann.send("challenge", name=other.name)
        ann.send("withdraw")
    assert await cause(ann, "20") == "too_many"
    (bot := await club.member("Bot", bot=True)).send("challenge", name="pat", hands=30_000)
    bot.send("leave")
    assert await cause(bot, "pat", hands=30_000) == "too_many"
    assert (await ask(bot, "join", hands=30_000))["code"] == "too_many_hands"


async def test_the_guests_of_one_address_share_a_limit_on_hands(club):
    async def joining(source, table):
        return await ask(await club.peer(source), "join", name="g", table=table, hands=30_000)

    assert (await joining("127.0.0.1", "a"))["type"] == "waiting"
    assert (await joining("127.0.0.1", "b"))["code"] == "too_many_hands"
    assert (await joining("127.0.0.2", "c"))["type"] == "waiting"
    assert (await ask(await club.member("Ann"), "join", hands=60_000))["type"] == "waiting"


async def test_a_crossing_challenge_changes_no_terms_of_the_ladder(club, monkeypatch):
    monkeypatch.setattr(ladder, "HANDS", 2)
    one, two = bots = [await club.member(name, bot=True) for name in "AB"]
    await ladder_matches(club, bots, 2)
    club.clock.advance(2)
    one.send("accept", name=(await one.until("challenged"))["name"])
    await two.until("challenged")
    two.send("challenge", name="A", hands=1, rated=False)
    start = await two.until("start")
    assert (start["hands"], start["rated"], start["ladder"]) == (2, True, True)


async def test_a_partner_is_the_nearest_in_strength(club, monkeypatch):
    monkeypatch.setattr(ladder, "HANDS", 2)
    monkeypatch.setattr(lists, "figures", lambda *_: {"a": -20, "b": -90, "c": -25, "d": 0})
    bots = [await club.member(name, bot=True) for name in "ABCD"]
    assert (await ladder_matches(club, bots, 6))[4:] == [{"A", "C"}, {"B", "D"}]


async def test_to_sign_in_again_skips_no_opponent_and_has_a_limit(open_club, monkeypatch):
    monkeypatch.setattr(ladder, "HANDS", 2)
    monkeypatch.setattr(ladder, "FOR_A_NAME", (3, 3600))
    club, pairs = await open_club(), []
    for _ in range(5):
        pairs += await ladder_matches(club, [await club.member("A", bot=True)], 1)
    assert pairs == [{"A", "expert"}, {"A", "rock"}, {"A", "regular"}]


async def test_the_ladder_waits_while_matches_cannot_be_filed(club, monkeypatch):
    monkeypatch.setattr(ladder, "HANDS", 2)
    bots, club.clerk.is_in_trouble = [await club.member("A", bot=True)], True
    assert await ladder_matches(club, bots, 2) == []
    club.clerk.is_in_trouble = False
    assert len(await ladder_matches(club, bots, 2)) == 2

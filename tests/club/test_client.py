"""The kit at a club, and the keys that it keeps."""

import asyncio
import json
import os
import shutil
import stat
from pathlib import Path

import pytest

from drawpoker.client import ClubConnection, Declined, End, PokerError, Refused, Start, Turn
from drawpoker.client.net.keys import Keys
from drawpoker.client.terminal.lobby.commands import Wish, read_wish
from tests.support.club import key_of, play
from tests.support.peers import CUT, PATIENCE, relay

SAMPLE = Path(__file__).with_name("keys-format-1.jsonl")


def keys_file():
    (folder := Path(os.environ["XDG_DATA_HOME"], "drawpoker")).mkdir(exist_ok=True)
    return folder / "keys.jsonl"


async def sign_in(address, name="Bot", key=None, **options):
    async with ClubConnection(address, **options) as connection:
        return await connection.sign_in(name, key=key), connection.key


async def play_out(connection):
    messages = []
    async for message in connection:
        messages.append(message)
        if isinstance(message, Turn):
            await connection.exchange(message, [])
    assert isinstance(messages[0], Start) and isinstance(messages[-1], End)
    return messages[0], messages[-1]


async def test_a_bot_challenges_accepts_and_hears_why_not(club):
    ann = await club.member("Ann")
    async with asyncio.timeout(PATIENCE), ClubConnection(club.address) as bot:
        assert await bot.sign_in("Bot")
        await bot.challenge("rock", hands=2)
        start, end = await play_out(bot)
        assert (start.opponent, start.rated, end.deal) == ("rock", True, "verified")
        ann.send("challenge", name="Bot", hands=3, rated=False)
        challenge = await bot.next_challenge()
        assert challenge == ("Ann", "draw", 3, False)
        await bot.accept(challenge)
        assert (await asyncio.gather(play_out(bot), play(ann)))[0][1].deal == "verified"
        for attempt, cause in (
            (bot.accept(challenge), "withdrawn"),
            (bot.challenge("Cy"), "absent"),
        ):
            with pytest.raises(Declined, match=cause):
                await attempt
        with pytest.raises(Refused, match="no finished match 9"):
            await bot.ask("replay", match=9)
        assert (await bot.ask("who"))["count"] == 2


async def test_a_member_signs_in_again_after_a_drop_and_repeats_a_challenge(club):
    ann, cuts = await club.member("Ann"), []
    meddle = lambda _, data: cuts.pop() if cuts else data  # noqa: E731
    async with relay(lambda: club.port, meddle) as address, ClubConnection(address) as bot:
        await bot.sign_in("Bot")
        pairing = asyncio.create_task(bot.challenge("Ann"))
        await ann.until("challenged")
        (await club.member("Ben")).send("challenge", name="Bot")
        await bot.next_challenge()
        cuts.append(CUT)
        with pytest.raises(Refused, match="lost"):
            await bot.ask("who")
        await ann.until("challenged")
        assert not bot.challenges
        ann.send("accept", name="Bot")
        await asyncio.wait_for(pairing, PATIENCE)
        assert (await asyncio.gather(play_out(bot), play(ann)))[0][0].rated


async def test_a_key_is_private_and_for_one_club_and_name(open_club):
    one, other = await open_club("one"), await open_club("other")
    first, again = await sign_in(one.address), await sign_in(f"localhost:{one.port}", "BOT")
    assert (first[0], again) == (True, (False, first[1]))
    others = await sign_in(other.address), await sign_in(one.address, "Second")
    assert len({first[1], *(key for _, key in others)}) == 3
    assert stat.S_IMODE(keys_file().stat().st_mode) == 0o600


async def test_another_dealer_at_a_known_address_gets_no_key(open_club):
    clubs = [await open_club("one"), await open_club("other")]
    async with relay(lambda: clubs[0].port, lambda _, data: data) as address:
        _, key = await sign_in(address)
        clubs.reverse()
        with pytest.raises(PokerError, match="someone is posing") as refusal:
            await sign_in(address)
        is_new, other_key = await sign_in(address, dealer_key=str(refusal.value).split()[-1])
        assert is_new and other_key != key
        clubs.reverse()
        assert await sign_in(address) == (False, key)
        with pytest.raises(PokerError, match="needs encryption"):
            await sign_in(address, encrypt=False)


async def test_a_given_key_is_kept_only_if_it_is_right(club):
    await club.member("Bot", bot=True)
    with pytest.raises(Refused, match="belongs to a member"):
        await sign_in(club.address)
    assert await sign_in(club.address, key=key_of("Bot")) == (False, key_of("Bot"))
    with pytest.raises(Refused):
        await sign_in(club.address, key=key_of("mistyped"))
    assert await sign_in(club.address) == (False, key_of("Bot"))
    assert len(keys_file().read_text().splitlines()) == 2


async def test_a_dealer_that_is_no_club_says_so(serve, own):
    with pytest.raises(PokerError, match="is no club"):
        await sign_in(serve(certificate=own).address)


def test_keys_of_format_1_open_whole():
    shutil.copy(SAMPLE, keys_file())
    lines = [json.loads(line) for line in SAMPLE.read_text().splitlines()]
    keys = Keys("elsewhere:5252", lines[0]["dealer"])
    assert keys.last_name == "Zoë" and keys.earlier_dealer is None
    assert [keys.key_for(name, False) for name in ("zoë", "Bot")] == [
        lines[n]["key"] for n in (1, 3)
    ]
    assert Keys(lines[0]["address"], "another").earlier_dealer == lines[0]["dealer"]


@pytest.mark.parametrize(("line", "why"), [('{"format":2}', "later release"), ("{", "line 5 of")])
def test_a_line_that_cannot_be_read_is_named(line, why):
    keys_file().write_text(SAMPLE.read_text() + line)
    with pytest.raises(PokerError, match=why):
        Keys("a", "b")


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("Ben", Wish("Ben")),
        ("Ann Lee unrated 30 hands LIMIT", Wish("Ann Lee", "limit", 30, False)),
        ("team 7", Wish("team 7")),
        ("team 7 5", Wish("team 7", hands=5)),
        ("limit", Wish("limit")),
    ],
)
def test_what_a_challenge_asks_for(text, wish):
    assert read_wish(text, ["Team 7"]) == wish

"""From the history to skills, past matches and replays."""

import asyncio
import json
import random
from collections import Counter
from contextlib import closing

import pytest

from drawpoker.client import Turn
from drawpoker.common import move_costs
from drawpoker.common.advice.skill import skill_of
from drawpoker.common.rules.cards import codes
from drawpoker.server.club import filing, lists, standings
from drawpoker.server.club.database import DATABASE, HISTORY, connect, fact
from drawpoker.server.club.folder import prepare
from drawpoker.server.club.ratings import Result, skill_from, strengths
from tests.support.club import ask, file_all, play
from tests.support.commands import call

FOLLOWING = "matches", "hands", "played", "moves", "results", "standings"


def tables(folder):
    with closing(connect(folder / DATABASE)) as db:
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in FOLLOWING}


async def people(peer, game="draw"):
    return {one["name"]: one for one in (await ask(peer, "top", game=game))["people"]}


async def test_a_match_is_filed_only_once_the_history_is_on_the_disk(club, monkeypatch):
    await club.match(*await club.members("Ann", "Ben"))
    filed_by_then = []
    monkeypatch.setattr("os.fsync", lambda _: filed_by_then.append(tables(club.folder)["matches"]))
    assert club.file() and filed_by_then == [[]]


@pytest.mark.parametrize("game", ["draw", "limit"])
async def test_a_skill_is_that_of_a_review_of_the_history(club, game):
    ann, ben, cy = await club.members("Ann", "Ben", "Cy")
    (*_, end), _ = await club.match(ann, ben, ("textbook", "pat"), game=game, hands=60)
    cy.send("challenge", name="pat", game=game, hands=4)
    await play(cy, "expert")
    told = dict(club.file())
    ranked = await people(ann, game)
    reviews = call("poker-replay", club.folder / HISTORY, "--review", "--json").stdout
    moves = Counter(move[1] for move in tables(club.folder)["moves"])
    assert moves["ann"] >= 60 and (game == "limit" or moves["ann"] == 60)
    for review in map(json.loads, reviews.splitlines()):
        if one := ranked.get(review["player"]):
            cost = review["loss"] / 100 * review["hands"] / moves[key := one["name"].lower()]
            assert one["skill"] == told[key]["skill"] == pytest.approx(skill_of(game, cost))
            assert one["interval"][0] <= one["skill"] <= one["interval"][1]
    rows = [(name, one["hands"], one["provisional"]) for name, one in ranked.items()]
    assert [(one["matches"], one["matches_won"]) for one in ranked.values()][:2] == [
        (1, int(end["winner"] == seat)) for seat in (1, 2)
    ]
    assert rows == [("Ann", 60, False), ("Ben", 60, False), ("Cy", 4, True)]


async def test_the_news_of_a_rating_says_what_moved_it(club, monkeypatch):
    monkeypatch.setattr(standings, "MOVES_THAT_COUNT", 30)
    ann = await club.member("Ann")
    for strategy in ("pat", "expert", "expert"):
        ann.send("challenge", name="pat", hands=20)
        await play(ann, strategy)
    first, second, third = (rating for _, rating in club.file())
    assert first["before"] is None and second["before"] == first["skill"]
    assert first["skill"] < second["skill"] < second["in_match"] and third["skill"] > 95
    assert len(tables(club.folder)["moves"]) == 30 and third["hands"] == 60


async def test_an_unrated_match_is_listed_and_changes_no_skill(club):
    ann, ben = await club.members("Ann", "Ben")
    await club.match(ann, ben, rated=False)
    assert club.file() == [] and await people(ann) == {}
    assert [one["rated"] for one in (await ask(ben, "games"))["matches"]] == [False]


@pytest.mark.parametrize("ending", ["leave", "time-out", "drop"])
async def test_no_ending_hides_a_move(club, ending):
    ann, ben = await club.members("Ann", "Ben")
    await club.seat(ann, ben, hands=5)
    turn = await ann.until("turn")
    if ending == "time-out":
        club.clock.advance(120)
    else:
        ann.send("exchange", hand=1, discard=turn["cards"])
    discard = [] if ending == "time-out" else turn["cards"]
    await ben.until("turn")
    if ending == "drop":
        await ann.drop()
        await ben.until("opponent")
        club.clock.advance(30)
    else:
        ann.send("leave")
    await ben.until("end")
    club.file()
    costs = move_costs(Turn.of(" ".join(turn["cards"])))
    cost = next(one.cost for one in costs if set(codes(one.move)) == set(discard))
    assert (await people(ben))["Ann"]["skill"] == pytest.approx(skill_of("draw", cost))
    assert [*await people(ben)] == ["Ann"]


async def test_a_replay_is_what_was_seen_then_and_shows_only_ones_own_cards(club):
    ann, ben, cy = await club.members("Ann", "Ben", "Cy")
    start, _ = await club.seat(ann, ben, game="limit", hands=13)
    cy.send("watch", match=start["match"])
    await cy.until("watching")
    assert (await ask(await club.peer(), "replay", match=start["match"]))["code"] == "no_such_match"
    club.clock.advance(120)  # a time-out is replayed too
    seen = await asyncio.gather(play(ann, "regular"), play(ben, "maniac"), cy.through("end"))
    club.file()
    for peer, messages in zip((ann, ben, cy), seen, strict=True):
        pages = [await ask(peer, "replay", match=start["match"], page=page) for page in (1, 2, 3)]
        shown = [one for one in messages if one["type"] in ("deal", "acted", "drawn", "result")]
        assert [one for page in pages for one in page["messages"]] == shown
        assert [page["more"] for page in pages] == [True, False, False]
        assert seen[0][-1]["secret"] not in str([pages, await ask(peer, "games", name="Ann")])


async def test_a_guests_cards_do_not_go_to_whoever_claims_the_name_later(club):
    gus, ben = await club.pair(table="ours")
    await asyncio.gather(play(gus), play(ben))
    club.file()
    owner = await club.member("Ann")
    replayed = await ask(owner, "replay", match=1)
    assert replayed["seat"] is None and "cards" not in replayed["messages"][0]
    assert (await ask(owner, "games"))["matches"] == []
    everyones = await ask(gus, "games")
    assert len(everyones["matches"]) == 1 and "ours" not in str(everyones)


async def test_lists_are_paged_and_the_ranking_forgets_the_absent(club, monkeypatch):
    monkeypatch.setattr(lists, "MATCHES_A_PAGE", 2)
    monkeypatch.setattr(lists, "STANDINGS_A_PAGE", 2)
    ann, ben, cy = await club.members("Ann", "Ben", "Cy")
    for other in (ben, cy, ben):
        await club.match(ann, other)
    club.file()
    pages = [await ask(cy, "games", name="ANN", page=page) for page in (1, 2)]
    assert [[one["match"] for one in page["matches"]] for page in pages] == [[3, 2], [1]]
    pages += [await ask(cy, "top", page=page) for page in (1, 2)]
    assert [page["more"] for page in pages] == [True, False] * 2
    with closing(connect(club.folder / DATABASE)) as db:
        for name, days in (("ann", 61), ("ben", 59)):
            moment = f"strftime('%Y-%m-%dT%H:%M', 'now', '-{days} days')"
            db.execute(f"UPDATE standings SET last_played = {moment} WHERE member = '{name}'")
    assert sorted(await people(cy)) == ["Ben", "Cy"]


async def test_however_the_history_is_filed_the_database_comes_out_the_same(
    club, tmp_path, monkeypatch
):
    ann, ben = await club.members("Ann", "Ben")
    bot = await club.member("Bot", bot=True)
    for game in ("draw", "limit"):
        bot.send("challenge", name="rock", game=game, hands=9)
        await asyncio.gather(club.match(ann, ben, game=game, hands=9), play(bot))
    club.file()
    wanted, text = tables(club.folder), (club.folder / HISTORY).read_bytes()
    assert all(wanted.values())
    (again := tmp_path / "again").mkdir()
    prepare(again)
    monkeypatch.setattr(filing, "_LINES_AT_ONCE", 3)
    for end in [*sorted(random.Random(1).sample(range(len(text)), 12)), len(text)]:
        (again / HISTORY).write_bytes(text[:end])
        file_all(again)
        if end % 2:  # as if the history had been replaced
            with closing(connect(again / DATABASE)) as db:
                db.execute("DELETE FROM club WHERE name = 'mark'")
    (again / HISTORY).write_bytes(b'{"format":1,"ty\n[]\n{"id":[]}\n' + text + text)
    file_all(again)
    assert tables(again) == wanted


async def test_bots_are_ranked_apart_and_not_by_matches_with_people(club):
    ann = await club.member("Ann")
    good, bad = [await club.member(name, bot=True) for name in ("Good", "Bad")]
    await club.match(bad, ann, ("pat", "textbook"), hands=5)
    club.file()
    assert (await ask(ann, "top"))["bots"] == []
    for bot, strategy in ((good, "expert"), (bad, "pat")):
        bot.send("challenge", name="expert", hands=200)
        await play(bot, strategy)
    club.file()
    ranking = await ask(ann, "top")
    assert [one["name"] for one in ranking["people"] + ranking["bots"]] == ["Ann", "Good", "Bad"]
    assert all(one["provisional"] for one in ranking["bots"])
    reviews = call("poker-replay", club.folder / HISTORY, "--review", "--json", "--player", "Good")
    review = json.loads(reviews.stdout)
    assert ranking["bots"][0]["strength"] == pytest.approx((review["result"] - review["luck"]) / 2)


def result(one, two, edge, hands=200, is_ladder=True):
    return Result(one, two, is_ladder, hands, edge * hands, (edge**2 + 16) * hands)


def figures(results):
    return {bot: one.figure.value for bot, one in strengths("limit", results).items()}


def test_strengths_fit_all_pairs():
    true = {"expert": 0, "a": -0.1, "b": -0.3, "rock": -0.2, "c": -0.5}
    pairs = ("a", "expert"), ("b", "a"), ("rock", "b"), ("c", "rock"), ("a", "c")
    found = figures([result(one, two, true[one] - true[two]) for one, two in pairs])
    assert found == pytest.approx({bot: 100 * edge for bot, edge in true.items()}, abs=0.1)


@pytest.mark.parametrize(("is_ladder", "gain"), [(False, 0.1), (True, 2)])
def test_a_partner_who_throws_matches_lifts_nobody(is_ladder, gain):
    honest = [result(bot, "expert", -0.3, 2000) for bot in ("cheat", "partner")]
    thrown = [result("cheat", "partner", 3, is_ladder=is_ladder)] * 10
    assert figures(honest + thrown)["cheat"] == pytest.approx(-30, abs=gain + 1)
    assert not strengths("limit", honest)["cheat"].is_provisional
    assert strengths("limit", thrown)["cheat"].is_provisional


def test_only_a_bots_latest_matches_count_and_its_own_choices_displace_none(tmp_path):
    prepare(tmp_path)
    with closing(connect(tmp_path / DATABASE)) as db:
        standing = standings.Standing(db, "limit", "bot")
        standing.add_hand()
        history = [(-1, True)] * 20 + [(-0.1, True)] * 20 + [(5, False)] * 30
        for place, (edge, is_ladder) in enumerate(history):
            standings.add_result(db, place, "limit", result("bot", "expert", edge, 200, is_ladder))
            standing.forget_old_results("expert")
        standings.rate_bots(db, "limit")
        assert db.execute("SELECT figure FROM standings").fetchone()[0] == pytest.approx(-10, abs=1)
        assert db.execute("SELECT count(*) FROM results").fetchone() == (25,)


def test_one_hand_gives_a_wide_interval():
    skill = skill_from("draw", [(1, 0.05)])
    assert skill.low < 10 < skill.value < 90 < skill.high


async def test_one_who_leaves_hard_hands_is_not_ranked(club):
    ann = await club.member("Ann")
    ann.send("challenge", name="pat", hands=51)
    await play(ann)
    for _ in range(18):
        ann.send("challenge", name="pat")
        ann.send("leave")
        await ann.until("end")
    assert [rating["provisional"] for _, rating in club.file()] == [False] * 18 + [True]


@pytest.mark.parametrize(("game", "strength"), [("draw", -50), ("limit", -200)])
async def test_a_bot_pays_for_a_match_of_the_ladder_that_it_leaves(club, game, strength):
    bot = await club.member("Bot", bot=True, games=[game])
    club.clock.advance(2)
    bot.send("accept", name=(await bot.until("challenged"))["name"])
    bot.send("leave")
    await bot.until("end")
    club.file()
    assert (await ask(bot, "top", game=game))["bots"][0]["strength"] == pytest.approx(strength)


async def test_a_clerk_that_is_overtaken_does_not_put_the_mark_back(club, monkeypatch):
    ann, ben = await club.members("Ann", "Ben")
    await club.match(ann, ben, hands=5)
    records = filing._records

    def overtaken(db, lines):
        monkeypatch.undo()
        club.file()
        return records(db, lines)

    monkeypatch.setattr(filing, "_LINES_AT_ONCE", 2)
    monkeypatch.setattr(filing, "_records", overtaken)
    with closing(connect(club.folder / DATABASE)) as db:
        filing.file_some(db, club.folder / HISTORY)
        assert fact(db, "mark").startswith(f"{(club.folder / HISTORY).stat().st_size}:")

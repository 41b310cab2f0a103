"""The real commands, through pipes and pseudo-terminals."""

import asyncio
import os
import re
import shlex
import signal
import sys

import pytest

from tests.support.commands import blocks, call, plain, refusal, run
from tests.support.peers import CUT, PATIENCE, listening, proxy

PROMPT = "Exchange which cards?"


@pytest.fixture
def seated(processes):
    def seat(*flags, hands=1):
        server = processes.server(*flags)
        ann = processes.log(server.address, "--name", "Ann", "--hands", hands)
        ann.out.expect("Waiting for an opponent")
        ben = processes.log(server.address, "--name", "Ben")
        ann.out.expect(PROMPT)
        ann.out.expect("> ")
        ben.out.expect("Waiting for Ann to exchange")
        return server, ann, ben

    return seat


def test_two_people_play_two_matches(seated):
    _, ann, ben = seated("--seed", 42)
    assert "│ K♣ │ │ Q♥ │ │ 5♦ │ │ 4♦ │ │ 2♥ │    High Card, King" in plain(ann.out.text)
    assert "\x1b[31m Q♥" in ann.out.text
    ben.type("all\n1 2")
    ben.out.expect("1 2")  # typed before his turn
    for typed, answer in [("as", "You do not hold AS"), ("?", "keep all five"), ("hint", "40.4%")]:
        ann.type(typed + "\n")
        assert answer in ann.out.expect("> ")
    ann.type("5d 4♦ 5\n")
    assert "One Pair, Jacks\n" in plain(ann.out.expect("Waiting for Ben"))
    assert "Ann exchanged 3 cards" in ben.out.expect("> ")
    assert "J♠" not in ben.out.text
    ben.type("hint\n")
    assert "After an exchange of three" in ben.out.expect("> ")
    ben.type("5\n")
    assert "Ben exchanged 1 card." in ann.out.expect("One Pair beats High Card")
    ben.out.expect("Score after 1 hand: You 0, Ann 1.")
    for player in (ann, ben):
        player.out.expect("q stops. > ")
        player.type("\n")
    assert "Ben goes first" in ann.out.expect("first.")
    assert "Score after 1 hand: You 1, Ben 0." in plain(ann.out.text)


@pytest.mark.parametrize(("keys", "status"), [("\x03", 130), ("\x04", 0), ("q\n", 0)])
def test_leaving_needs_no_further_key(seated, keys, status):
    _, ann, ben = seated()
    ann.type(keys)
    assert ann.wait(PATIENCE) == status
    assert "Traceback" not in ann.out.rest()
    ben.out.expect("Ann left the match. You win by forfeit")
    ben.out.expect("Deal verified")


def test_news_shows_while_the_prompt_is_open(seated):
    server, ann, ben = seated()
    ben.kill()
    assert "Ben has disconnected" in ann.out.expect(PROMPT)
    server.terminate()
    ann.out.expect("The dealer stopped")
    assert ann.wait(PATIENCE) == 1


def test_news_does_not_wipe_what_is_being_typed(seated):
    _, ann, ben = seated()
    ann.type("3 4")
    ann.out.expect("3 4")
    ben.kill()
    ann.out.expect("> ")
    ann.type(" 5\n")
    assert "You exchanged 3 cards" in ann.out.expect("The cards are now")


@pytest.mark.parametrize("body", ["1 / 0", "return ['AS', 'AS']"])
def test_a_solo_bot_that_fails_says_why(tmp_path, body):
    (tmp_path / "bad.py").write_text(f"def exchange(turn): {body}")
    done = run("poker-client", "--solo", tmp_path / "bad.py", input="\n", status=1)
    assert ("ZeroDivisionError" if "/" in body else "listed twice") in done.stderr


def test_a_solo_bot_that_hangs_freezes_nothing(processes, tmp_path):
    (tmp_path / "hang.py").write_text("def exchange(turn):\n    while True: pass")
    player = processes.log("--solo", "hang.py")
    player.out.expect("> ")
    player.type("\n")
    player.out.expect("Waiting for hang to exchange")
    player.type("\x03")
    assert player.wait(PATIENCE) == 130


def test_a_time_out_shows_while_the_prompt_is_open(seated):
    _, ann, _ = seated("--turn-seconds", 1, "--seed", 1)
    assert ann.out.expect("You ran out of time and kept all five.").startswith("\n")


def test_piped_answers(processes):
    server = processes.server("--matches", 1)
    bot = processes.start("poker-client", server.address, "--bot", "expert")
    text = run("poker-client", server.address, input="3 4 5\n").stdout
    assert "You exchanged 3 cards" in text
    assert "Deal verified" in text
    assert "\x1b" not in text
    assert (bot.wait(PATIENCE), server.wait(PATIENCE)) == (0, 0)
    assert "expert scored" in bot.out.rest()


@pytest.mark.parametrize("mode", ["--solo", "--hotseat", "--bot"])
def test_a_seed_is_told_before_the_first_move(processes, mode):
    if mode == "--bot":
        server = processes.server("--seed", 1)
        processes.start("poker-client", server.address, "--bot", "pat")
        text = run("poker-client", server.address, "--bot", "pat").stderr
    else:
        text = run("poker-client", mode, "--seed", 1, input="q\n").stdout.partition(PROMPT)[0]
    assert text.count("fixed by --seed") == 1


def test_answers_that_run_out():
    done = run("poker-client", "--solo", "pat", "--hands", 2, input="\n", status=1)
    assert "The input ended before the match did" in done.stdout


def test_no_colour_and_no_suits(processes, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    text = processes.log("--solo", "--seed", 42).out.expect("> ")
    assert "| KC | | QH |" in text
    assert text.isascii()
    assert "\x1b" not in text


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_the_private_dealer_never_outlives_the_client(processes, number):
    client = processes.start("poker-client", "--solo")
    client.out.expect(PROMPT)
    os.kill(client.pid, number)
    # The dealer shares this pipe, which ends only when both have gone.
    assert client.err.rest().strip() == ""


def test_hotseat_piped():
    text = run("poker-client", "--hotseat", input="x\n42\n345\n\n").stdout
    before, gap, after = text.partition("\n" * 25)
    assert gap
    assert "A seed is a whole number" in before
    assert "One Pair, Jacks" in before
    assert "7♦" not in before
    assert "J♠" not in after[: after.index("The cards are now")]
    assert "Player 1 wins: One Pair beats High Card.\nScore: Player 1: 1, Player 2: 0." in after
    assert "Player 1 wins the match: Player 1: 1, Player 2: 0." in after


def test_hotseat_on_a_terminal(processes):
    both = processes.log("--hotseat", "--seed", 42, "--hands", 2)
    assert "K♣" not in both.out.expect("only Player 1 is looking > ")
    both.type("\n")
    both.out.expect("> ")
    both.type("\n")
    assert "7♦" not in both.out.expect("let Player 2 play > ")
    both.type("\n")
    hidden = both.out.expect("only Player 2 is looking > ")
    assert "\x1b[2J\x1b[3J" in hidden and "7♦" not in hidden
    both.type("\n")
    assert "7♦" in both.out.expect("> ")
    both.type("\n")
    assert "A♠" not in both.out.expect("only Player 2 is looking > ")
    both.type("\n")
    assert "A♠" in both.out.expect("> ")
    both.type("q\n")
    both.out.expect("Player 2 left the match. Player 1 wins by forfeit")
    assert both.wait(PATIENCE) == 0


@pytest.mark.parametrize("flags", [(), ("--bot", "pat")])
async def test_a_deal_that_does_not_match_is_loud(serve, flags):
    served = serve(seed=None)
    opponent = await served.pat_opponent()
    async with proxy(served.port, lambda _, message: {**message, "secret": "0" * 64}) as address:
        done = await asyncio.to_thread(run, "poker-client", address, *flags, input="\n", status=1)
    assert "DOES NOT MATCH" in done.stdout
    await opponent


@pytest.mark.parametrize(
    ("args", "why"),
    [
        ("--seed 1", "--seed needs"),
        ("--solo --hotseat", "choose one"),
        ("--solo clever", "pat, random, textbook, expert"),
        ("--bot none.py", "no bot file"),
        ("localhost:x", "a port is a number"),
        ("--invite 127.0.0.1:0 --solo", "no other address or way"),
        ("--invite 127.0.0.1:x", "a port is a number"),
        ("--invite 127.0.0.1:0 --tls", "no password or certificate"),
        ("--solo --dealer-key " + "a" * 20, "need the address of a dealer"),
        ("localhost --dealer-key abc", "is not a dealer's key"),
        ("localhost --watch --no-encrypt --dealer-key " + "a" * 20, "leave out --no-encrypt"),
        ("localhost --tls --no-encrypt", "leave out --no-encrypt"),
        ("--hands 0", "1 to 1000000"),
        ("--name " + "x" * 33, "1 to 32"),
    ],
)
def test_bad_usage(args, why):
    assert why in refusal("poker-client", *args.split(), start=call)


@pytest.mark.parametrize("flags", [(), ("--bot", "pat"), ("--watch",)])
async def test_a_dealer_of_the_first_release_must_be_upgraded(flags):
    heard = []

    async def dealer(reader, writer):
        writer.write(b'{"type":"hello","protocol":1,"server":"drawpoker 1.0.0","grace":30}\n')
        heard.append(await reader.read())

    async with listening(dealer) as address:
        line = await asyncio.to_thread(refusal, "poker-client", address, *flags, status=1)
    assert "too old for this client; upgrade" in line and not any(heard)


def test_nobody_is_listening(processes):
    server = processes.server()
    server.kill()
    server.wait()
    assert "is poker-server running" in refusal("poker-client", server.address, status=1)


@pytest.mark.parametrize(("number", "flags"), [(signal.SIGHUP, ()), (signal.SIGKILL, ["--plain"])])
def test_the_same_command_takes_the_seat_back(processes, flags, number):
    server = processes.server("--hands", 2)
    command = "poker-client", server.address, "--name", "Ann"
    ann = processes.terminal(*command, "--plain")
    ann.out.expect("Waiting for an opponent")
    bot = processes.start("poker-client", server.address, "--bot", "pat")
    ann.out.expect("> ")
    ann.type("\n")
    score = re.search(r"Score: (.*)\.", plain(ann.out.expect(PROMPT)))[1]
    ann.send_signal(number)
    bot.err.expect("Ann has disconnected")
    ann = processes.terminal(*command, *flags)
    ann.out.expect(f"You have your seat back: {score}.")
    if flags:
        ann.out.expect("> ")
        ann.type("\n")
        ann.out.expect("Deal verified")


async def test_ctrl_s_in_the_log_does_not_stop_the_network(serve, processes):
    served = serve()
    ann, returns = await served.waiter(), asyncio.Event()

    def meddle(_, message):
        if message["type"] == "resume":
            returns.set()
        return CUT if message.get("text") == "cut" else message

    async with proxy(served.port, meddle) as address:
        ben = processes.log(address)
        await asyncio.to_thread(ben.out.expect, "Waiting for Ann")
        ben.type("\x13")
        for text in ("something to print", "cut"):
            ann.send("say", text=text)
        await asyncio.wait_for(returns.wait(), PATIENCE)
        ben.type("\x11")
        await asyncio.to_thread(ben.out.expect, "Reconnected")


def _program(folder, source):
    (folder / "bot.py").write_text(source)
    return f"cmd:{shlex.quote(sys.executable)} {shlex.quote(str(folder / 'bot.py'))}"


def test_a_program_is_an_opponent_and_takes_turns_to_draw_first(processes, tmp_path):
    source = blocks("protocol.md", "python")[0].replace('name="pairs"', 'name="js", table="x"')
    client = processes.log("--solo", _program(tmp_path, source), "--seed", 42)
    for order in ("You go first.", "js goes first."):
        client.out.expect(order)
        client.out.expect("? for help) > ")
        client.type("3 4 5\n")
        assert "wins by seat" not in client.out.expect("q stops. > ")
        client.type("\n")
    client.out.expect("? for help) > ")
    client.type("q\n")
    assert client.wait(PATIENCE) == 0


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("discard=discard", "discard=1 / 0", "by zero\npoker-client: .* exited with status 1"),
        ("discard=discard", "discard=['AS']", "was refused by the dealer: you do not hold AS"),
        ('name="pairs"', 'name="a", game="limit"', "joined to play limit, not draw"),
        ("import json", "exit(4); import json", "exited with status 4"),
    ],
)
def test_a_program_that_fails_says_why(tmp_path, old, new, shown):
    bot = _program(tmp_path, blocks("protocol.md", "python")[0].replace(old, new))
    done = run("poker-client", "--solo", bot, "--seed", 42, input="\n", status=1)
    assert re.search(shown, done.stderr)


def test_in_hotseat_nobody_looks_back_at_the_others_cards():
    keys = "\n\nlast\n\n\nreview\n"
    played = run("poker-client", "--hotseat", "--seed", 42, "--hands", 2, input=keys).stdout
    before, _, after = played.partition("ask at your own turn")
    assert "Player 2's moves:" in before and "Review of" not in before
    assert after.count("A tip from") == 1


def test_an_opponent_called_you_does_not_pass_for_the_player(tmp_path):
    (tmp_path / "You.py").write_text("def exchange(turn): return []")
    text = run("poker-client", "--solo", tmp_path / "You.py", "--seed", 42, input="345\n").stdout
    assert '"You" kept all five.' in text and 'You win the match: You 1, "You" 0.' in text

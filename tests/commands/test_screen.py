"""The live table, read off a pseudo-terminal that runs the real command."""

import asyncio
import codecs
import fcntl
import os
import re
import shlex
import signal
import struct
import termios

import pytest

from tests.support.commands import QUICK_TABLE, argv, plain
from tests.support.contests import PAT
from tests.support.peers import CUT, PATIENCE, proxy
from tests.tools.draw_table import PICTURE, as_svg, table_cells

SOLO = "--solo", "--seed", 42


def ready(player, *texts):
    """Wait until the screen shows the texts and will take an answer."""
    screen = player.screen
    screen.until(
        lambda: all(text in screen.text for text in texts) and "»" in screen.rows[-1], texts
    )
    assert not screen.overflowed
    return screen.text


def answer(player, question, keys=""):
    text, screen = ready(player, question), player.screen
    # Ctrl-L paints afresh, which shows that the keys before it have been taken.
    seen = len(screen.raw)
    player.type(keys + "\r\x0c")
    screen.until(lambda: "\x1b[2J" in screen.raw[seen:] or screen.is_restored)
    return text


def is_cooked(player):
    return bool(termios.tcgetattr(player.screen.fd)[3] & termios.ECHO)


@pytest.fixture
def friends(processes):
    def seat(*flags, second="Ben", **options):
        server = processes.server("--seed", 42, *flags)
        ann = processes.screen(server.address, "--name", "Ann", "--table", "ours", **options)
        ann.screen.shows("capitals")
        ben = processes.screen(server.address, "--name", second, "--table", "ours", **options)
        ben.screen.shows("Waiting for Ann to exchange")
        return server, ann, ben

    return seat


@pytest.mark.parametrize(("width", "colour"), [(80, True), (40, False)])
def test_two_hands_of_draw(processes, monkeypatch, width, colour):
    monkeypatch.setenv("NO_COLOR", "" if colour else "1")
    you = processes.screen(*SOLO, size=(width, 24))
    screen = you.screen
    text = ready(you, "K♣", "2♥", "High Card", "You 0, expert 0", "You exchange first")
    assert (text.count("░░░░░"), "8♣" in text) == (15, False)
    assert ("38;5;160" in screen.colour_of("Q♥")) == colour
    you.type("keep 1 2")
    screen.shows("3 out", "4 out", "5 out", "Enter exchanges 3")
    assert screen.find("5♦")[0] == screen.find("K♣")[0] - 1
    you.type("\r")
    assert "░" not in answer(you, "Jacks beat Eights")
    answer(you, "expert exchanged", "hint")
    assert "K♠" in answer(you, "Wins", "all")
    answer(you, "A mistake: better to")
    assert "mistake" not in answer(you, "Exchange which", "q")
    assert you.wait(PATIENCE) == 0
    left = screen.rest()
    assert "Score after 2 hands" in left and "A tip" not in left  # that move had a hint
    assert screen.is_restored and is_cooked(you)
    assert (plain(screen.raw) != screen.raw) == colour


@pytest.mark.parametrize(("width", "colour"), [(80, False), (40, True)])
def test_a_hand_of_limit(processes, monkeypatch, width, colour):
    monkeypatch.setenv("NO_COLOR", "" if colour else "1")
    you = processes.screen("--solo", "pat", "--seed", 42, "--game", "limit", size=(width, 24))
    ready(you, "Pot 4", "call 1", "[Check]", "Raise to 4")
    you.type("\x1b[C")
    answer(you, "[Raise to 4]")
    assert "Pot 8" in answer(you, "Exchange which", "345")
    answer(you, "Bet 4", "f")
    answer(you, "no need to fold", "b")
    assert "You win 8 chips" in ready(you, "Enter deals the next hand", "You +8, pat -8", "7♦")
    you.type("\r")
    assert "7♦" not in ready(you, "Hand 2", "Fold", "You +8")


def test_the_readme_shows_the_real_table(processes):
    assert as_svg(table_cells(processes)) == PICTURE.read_text("utf-8")


def test_arrows_and_space_choose(processes):
    you = processes.screen(*SOLO)
    ready(you)
    you.type("\x1b[D \x1bOD \x1b[D \x1b[D  \x1b[15~" + "\x1b[A" * 3 + "\x1bf")  # the wheel, and Alt
    assert "» 3 4 5 █" in you.screen.shows("[2]", "3 out", "4 out", "5 out")
    you.type("\r")
    you.screen.shows("Jacks beat Eights")


def test_keys_pressed_early_or_twice_make_no_move(friends):
    _, ann, ben = friends()
    ben.type("all\r")
    ben.screen.shows("typed before your turn")
    ready(ann)
    ben.type("1")
    ben.screen.shows(" 1█")
    ann.type("345\r\r")
    ben.screen.shows("Exchange which")
    ben.type(" 2\r")
    answer(ben, "typed before your turn", "5")
    answer(ben, "Enter plays on")
    assert "Ben exchanged 1 card" in ann.screen.shows("One Pair beats High Card")
    ready(ann, "Ben wants to play on")
    ann.type("\r")
    answer(ben, "You exchange first", "1 2")
    ann.screen.shows("Ben exchanged 2 cards", "You 1, Ben 0", "Hand 2")


def test_a_rematch_that_is_declined_fetches_no_stranger(friends):
    _, ann, ben = friends()
    answer(ann, "Exchange")
    answer(ben, "Exchange")
    answer(ann, "Enter plays on")
    answer(ben, "Ann wants to play on", "q")
    ann.screen.shows("Ben has left the table.")
    answer(ann, "Enter finds a new opponent", "q")
    assert (ann.wait(PATIENCE), ben.wait(PATIENCE)) == (0, 0)
    assert "Score after 1 hand: You 1, Ben 0." in ann.screen.rest()


def test_talk_help_and_leaving_work_while_waiting(friends):
    _, ann, ben = friends(second="林さん")
    ben.type("say good luck, 友 \x1b[31m\r")
    ann.screen.shows('林さん says: "good luck, 友"')
    assert {row[-1][0] for row in ann.screen.cells[2:17]} == {"█"}
    ann.type("mute\r")
    ann.screen.shows("Talk is muted")
    for count in range(6):
        ben.type(f"say blah {count}\r")
        ben.screen.shows(f'"blah {count}"')
    assert 'Not sent (wait 2 s before you say more): "blah 5"' in ben.screen.text
    ben.type("talk\r")
    ben.screen.shows("Talk, latest first", "good luck")
    ben.type("?\r")
    ben.screen.shows("How to play", "say hi")
    ben.type("\r")
    ben.screen.shows("Full House", "8♠  8♦  8♥  K♣  K♦")
    ben.type("q")
    ben.screen.shows("Enter leaves, and gives the win away")
    ben.type("\r")
    assert ben.wait(PATIENCE) == 0
    ann.screen.shows("has left the table")
    assert "blah" not in ann.screen.raw


def test_the_clock_warns_and_runs_for_both(friends):
    _, ann, _ = friends("--turn-seconds", 2)
    ann.screen.shows("0:01 left!")
    assert "\a" in ann.screen.raw
    ann.screen.shows("You ran out of time", "0:02")
    assert ann.screen.find("0:02")[0] < ann.screen.find("K♣")[0]


def test_a_result_gives_way_to_a_running_clock(friends):
    _, ann, ben = friends("--turn-seconds", 6, "--hands", 2)
    answer(ann, "Exchange")
    answer(ben, "Exchange")
    ben.screen.shows("Ann wins", "Enter deals the next hand")
    assert "0:06" not in ben.screen.shows("Hand 2 of 2", "Exchange which")


def test_it_follows_a_resize(processes):
    you = processes.screen(*SOLO)
    ready(you)
    for width, height, text in [
        (40, 18, "Exchange which? "),
        (30, 9, "Please make"),
        (120, 40, "K♣"),
        (80, 24, "Exchange which"),
    ]:
        fcntl.ioctl(you.screen.fd, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))
        you.screen.resize(width, height)
        you.screen.shows(text)
        assert not you.screen.overflowed
        if text == "Please make":
            you.type("\r")
            seen = len(you.screen.raw)
            you.type("\x0c")
            you.screen.until(lambda seen=seen: "\x1b[2J" in you.screen.raw[seen:])
    answer(you, "Exchange which", "345")  # the Enter that could not see the table kept nothing
    you.screen.shows("Jacks beat Eights")


def test_a_paste_only_fills_the_line(processes):
    you = processes.screen(*SOLO)
    ready(you)
    assert you.screen.modes["2004"]
    you.type("\x1b[200~1\r3\r")
    you.type("\x1b[201~")
    assert "Enter exchanges 2 cards" in you.screen.shows("1 3 █")


def test_a_showdown_stays_when_the_next_hand_is_folded_at_once(processes, tmp_path):
    source = PAT.replace("'call'", "'fold' if turn.hand == 3 else 'call'")
    source += "def on_result(result): open(f'ended {result.hand}', 'w')"
    (tmp_path / "bot.py").write_text(source)
    os.mkfifo(tmp_path / "ended 3")
    you = processes.screen("--solo", "bot.py", "--game", "limit", "--seed", 42)
    for hand in (1, 2):
        for question in ("Your bet", "Exchange", "Your bet"):
            answer(you, question, "c" if "bet" in question else "")
        if hand == 1:
            answer(you, "Enter deals")
    (tmp_path / "ended 3").read_text()  # waits for the bot to have heard of its fold
    assert "░" not in answer(you, "Enter deals")
    you.screen.shows("Hand 3", "bot folded")


def test_the_keyboard_is_taken_again_after_sigstop_and_ctrl_s_stops_nothing(processes):
    you = processes.screen(*SOLO)
    cooked = termios.tcgetattr(you.screen.fd)
    ready(you)
    you.send_signal(signal.SIGSTOP)
    os.waitpid(you.pid, os.WUNTRACED)
    termios.tcsetattr(you.screen.fd, termios.TCSANOW, cooked)
    you.send_signal(signal.SIGCONT)
    you.screen.until(lambda: you.screen.raw.count("\x1b[?1049h") == 2)
    you.type("\x131")
    you.screen.shows("Enter exchanges 1 card.")


def test_a_plain_terminal_in_latin_1(friends, monkeypatch):
    monkeypatch.setenv("TERM", "vt100")
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    _, ann, _ = friends()
    ann.screen.decoder = codecs.getincrementaldecoder("latin-1")()
    os.write(ann.screen.fd, "say déjà vu\r".encode("latin-1"))
    ann.screen.shows('You say: "déjà vu"')
    assert plain(ann.screen.raw) == ann.screen.raw
    ann.type("\x03")
    ann.screen.rest()
    assert ann.screen.text.isspace()  # it may have been the only screen


async def test_a_drop_between_matches_loses_no_talk_in_silence_and_blames_nobody(serve, processes):
    served = serve()
    opponent = await served.pat_opponent()

    def play(address):
        you = processes.screen(address)
        answer(you, "Exchange")
        answer(you, "Enter plays on", "say bye")
        text = answer(you, "Enter joins the table again", "say hello?")
        assert "Perhaps not sent" in text and "has left" not in text
        answer(you, 'Not sent (the connection is down): "hello?"')
        you.screen.shows("Waiting for an opponent")

    async with proxy(served.port, lambda _, one: CUT if one["type"] == "say" else one) as address:
        await asyncio.to_thread(play, address)
    await opponent


def test_friends_who_ask_for_different_games_both_read_of_it(processes):
    server = processes.server()
    ann = processes.screen(server.address, "--table", "ours")
    ben = processes.start(
        "poker-client", server.address, "--table=ours", "--game=limit", "--bot=pat"
    )
    ben.err.expect("Someone at this table has asked for draw")
    ann.screen.shows("Someone at this table has asked for limit")


def test_the_smallest_window_has_room_for_a_forfeit(friends):
    _, ann, ben = friends(size=(40, 18))
    ben.type("q\r")
    text = ready(ann, "Enter finds a new opponent", "Ben left the match. You win by forfeit.")
    assert "exchange first" not in text


@pytest.mark.parametrize("size", [(40, 18), (80, 24)])
def test_a_first_game_shows_only_the_game(friends, size):
    _, ann, ben = friends(size=size)
    screens = []
    for player in (ann, ben):
        screens.append(" ".join(answer(player, "Exchange which", "1 2 3").split()))
        assert "Type their numbers, like 1 3. Enter alone keeps all five." in screens[-1]
        assert "practice" in screens[-1]
    screens.append(answer(ann, "Enter plays on", "q"))
    assert ann.wait(PATIENCE) == 0
    left = " ".join(plain(ann.screen.rest()).split())
    assert "Score after 1 hand" in left and left.count("A tip from hand 1") == 1
    assert "record.jsonl" in left and "record" not in "".join(screens)
    assert not re.search("(?i)evening|seeded|per 100|luck|kicker", " ".join([left, *screens]))


@pytest.mark.parametrize("flags", [(), ("--plain",)])
@pytest.mark.parametrize("patience", [0, PATIENCE])
def test_a_bell_rings_when_an_opponent_comes_after_a_wait(processes, flags, patience):
    server = processes.server()
    prelude = f"import drawpoker.client.terminal.matches as m; m.SECONDS_TO_LOOK_AWAY={patience};"
    ann = processes.screen(server.address, *flags, prelude=prelude)
    assert "\a" not in ann.out.expect("Waiting for an opponent")
    processes.start("poker-client", server.address, "--bot", "pat")
    assert ("\a" in ann.out.expect("Exchange which")) == (not patience)


def test_ascii(processes, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    text = processes.screen(*SOLO).screen.shows("KC", "QH", "Exchange")
    assert text.isascii() and text.count("?") == 2


@pytest.mark.parametrize(
    ("way", "status"),
    [("\x03", 130), ("\x04", 0), (signal.SIGTERM, -signal.SIGTERM), ("\r", 1)],
    ids=["Ctrl-C", "Ctrl-D", "SIGTERM", "crash"],
)
def test_every_way_out_restores_the_terminal(processes, tmp_path, way, status):
    source = "def exchange(turn):\n    print('thinking')\n    return [][: 1 // (3 - turn.hand)]"
    (tmp_path / "bot.py").write_text(source)
    you = processes.screen("--solo", "bot.py", "--hands", 3)
    answer(you, "Exchange")
    answer(you, "Enter deals")
    answer(you, "Exchange")
    answer(you, "Enter deals")
    assert "thinking" not in ready(you, "Exchange")
    you.type(way) if isinstance(way, str) else you.send_signal(way)
    assert you.wait(PATIENCE) == status
    left = you.screen.rest()
    assert all(text in left for text in ("thinking", "Score after 2", "moves are saved"))
    assert ("ZeroDivisionError" in left) == (status == 1)
    assert you.screen.is_restored and is_cooked(you)


def test_ctrl_z_gives_the_terminal_back_until_fg(processes):
    shell = processes.shell()
    shell.type(shlex.join(argv("poker-client", *SOLO, prelude=QUICK_TABLE)) + "\r")
    answer(shell, "Exchange", "345")
    ready(shell, "Enter plays on")
    shell.type("\x1a")
    shell.screen.until(lambda: "Stopped" in shell.screen.scrollback)
    assert shell.screen.is_restored and "Score after 1 hand" in shell.screen.scrollback
    shell.screen.resize(80, 24)
    shell.type("fg\r")
    answer(shell, "Jacks beat Eights")
    shell.screen.shows("Hand 2")


@pytest.mark.parametrize("flags", [(), ("--plain",)])
def test_a_closed_window_is_a_drop(processes, flags):
    server = processes.server()
    ann = processes.terminal("poker-client", server.address, "--name", "Ann", *flags)
    ann.out.expect("Waiting for an opponent")
    ben = processes.screen(server.address)
    ann.out.expect("Exchange which")
    ann.window.close()
    assert ann.wait(PATIENCE) == -signal.SIGHUP
    ben.screen.shows("Ann has disconnected", "away 0:")


def test_hotseat_shows_cards_only_to_one_who_is_alone(processes):
    both = processes.screen("--hotseat", "--seed", 42, "--name", "Ann", "--name", "Ben")
    screen = both.screen

    def hidden_until(name):
        assert answer(both, f"only {name} is looking").count("░░░░░") == 30

    hidden_until("Ann")
    assert "K♣" in answer(both, "Exchange", "345")
    answer(both, "hide your cards")
    assert "7♦" not in screen.raw
    hidden_until("Ben")
    assert "J♠" not in answer(both, "7♦")
    answer(both, "Enter plays on")
    screen.shows("only Ben is looking")
    seen = len(screen.raw)
    assert "Ann 1" in ready(both, "only Ben is looking")
    assert not re.search("[0-9JQKA][♠♣♦♥]", screen.text + screen.raw[seen:])


def test_a_rare_hand_gets_its_moment(processes):
    you = processes.screen("--solo", "pat", "--seed", 909)
    answer(you, "Exchange")
    you.screen.shows("F U L L   H O U S E", "one deal in 694")


def test_an_invitation_is_all_that_a_friend_needs(processes):
    ann = processes.screen(
        "--invite", "127.0.0.1:0", "--name", "Ann", "--game", "limit", "--hands", 30
    )
    rows = re.search(r"poker-client (.*) \\\s+(.*)", ann.screen.shows("Waiting for an opponent"))
    command = " ".join(rows.groups())
    assert re.fullmatch(
        r"127.0.0.1:\d+ --table (\w{4}-){3}\w{4} --game limit --dealer-key \w{20}", command
    )
    assert rows[1] in ann.screen.scrollback
    ben = processes.screen(*command.split(), "--name", "Ben")
    answer(ben, "Call 1", "f")
    ann.screen.shows("Hand 1 of 30", "Ben folded", "You +1, Ben -1")


def test_a_dumb_terminal_gets_the_log(processes, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    you = processes.terminal("poker-client", *SOLO)
    you.out.expect("> ")
    you.type("rules\n")
    assert "three of one rank, and two of another" in you.out.expect("> ")
    assert "\x1b" not in you.out.text


def test_looking_back_in_a_wide_window(processes):
    flags = "--solo", "pat", "--seed", 42, "--game", "limit", "--hands", 2
    you = processes.screen(*flags, size=(130, 24))
    answer(you, "None yet", "?")
    assert "check, c" in you.screen.shows("How to play").splitlines()[2]
    you.type("r")
    answer(you, "[Raise to 4]")
    answer(you, "Exchange which", "1 2")
    answer(you, "Bet 4", "b")
    text = answer(you, "A mistake: exchange K♣ Q♥", "last")
    assert "pat calls 1 · You raise to 4 · pat calls 2  │  You bet 4 · pat calls 4" in text
    you.screen.shows("The last hand", "You had the big blind", "raise to 4", "Better to exchange")
    you.type("review")
    answer(you, "review█")
    you.screen.shows("The review so far", "Review of 1 hand")
    you.type("y")
    answer(you, "Enter deals the next hand")
    answer(you, "Call 1", "f")
    ready(you, "Type review to see", "Enter plays on", "You folded")


def test_a_hint_is_told_to_a_person_even_one_who_has_muted_talk(friends):
    _, ann, ben = friends()
    ben.type("mute\r")
    ben.screen.shows("Talk is muted")
    answer(ann, "Exchange which", "hint")
    ann.screen.shows("May become")
    ben.screen.shows("Ann took a hint.")


def test_a_drill_on_the_live_table(processes):
    you = processes.screen("--drill", "--seed", 1, "--hands", 2, size=(40, 18))
    assert "Costs" not in answer(you, "Drill 1 of 2", "hint")
    answer(you, "Make your move first", "none")
    answer(you, "Costs")
    assert "A mistake" not in answer(you, "Drill 2 of 2", "q")
    assert you.wait(PATIENCE) == 0
    assert "You got 0 of 1 right" in you.screen.rest()

"""An evening at a club, with the real commands."""

import re
import shutil
from pathlib import Path

import pytest

from tests.club.test_database import SAMPLE
from tests.commands.test_screen import answer, ready
from tests.support.commands import argv, refusal, run
from tests.support.contests import PAT


@pytest.fixture
def server(processes):
    return processes.server("--club", "club")


def typed(player, line, wanted):
    player.out.expect("> ")
    player.type(f"{line}\n")
    return player.out.expect(wanted)


def restarted(processes, server):
    server.kill()
    server.wait()
    return processes.server("--club", "club", "--port", server.port)


def test_a_piped_visit(server, monkeypatch, tmp_path):
    lines = "play pat 2\nhint\n\n\nagain\nq\ngames\nreplay 1\ntop\nmore\nplay Ben\nwatch Ben\nkey\n"
    text = run("poker-client", server.address, "--name", "Ann Lee", input=lines).stdout
    for wanted in (
        "The name Ann Lee is now yours",
        "no hints in a rated match",
        "Your skill in draw",
        "left : won",
        "Hand 2 of 2. You are dealt",
        "Ann Lee (you)",
        "There is no more.",
        "Ben is not here",
        "someone who is playing",
        "--name 'Ann Lee' --member-key",
    ):
        assert wanted in text
    assert "Welcome back, Ann Lee" in run("poker-client", server.address).stdout
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "elsewhere"))
    again = "poker-client", server.address, "--name", "ann lee"
    assert "--member-key" in refusal(*again, status=1)
    key = "--member-key", re.search(r"\w{64}", text)[0]
    assert 'no member "An"' in refusal(*again[:3], "An", *key, status=1)
    assert "Welcome back, Ann Lee" in run(*again, *key).stdout


@pytest.mark.parametrize("size", [(80, 24), (40, 18)])
def test_a_challenge_rings_during_a_house_match_and_a_third_watches(processes, server, size):
    ann = processes.screen(server.address, size=size)
    answer(ann, "your name", "expert")
    answer(ann, "belongs to", "Ann")
    answer(ann, "Here now", "play novice")
    answer(ann, "Exchange", "rules")
    ben, cy = (processes.log(server.address, "--name", name) for name in ("Ben", "Cy"))
    typed(ben, "play ann 1", "Waiting for Ann")
    assert "decline" in answer(ann, "Ben challenges you", "accept")
    assert "\a" in ann.screen.raw
    ben.out.expect("Exchange which")
    typed(cy, "watch Ann", "Ben against Ann")
    typed(ben, "all", "exchanged 5")
    answer(ann, "Exchange", "1")
    cy.out.expect("Ann exchanged 1 card")
    answer(ann, "Enter goes to the lobby")
    ready(ann, "Your skill in draw", "Ranking in draw")
    ben.out.expect("Your skill")
    typed(ben, "say good game", "You say")
    ann.screen.shows("Ben says:")
    answer(ann, "Here now", "q")
    ann.screen.until(lambda: ann.screen.is_restored)
    assert ann.wait() == 0


def test_enter_meets_whoever_waits_and_a_seat_outlives_both_kills(processes, server):
    ann = processes.log(server.address, "--name", "Ann", "--game", "limit", "--hands", 1)
    typed(ann, "", "Waiting for an opponent")
    typed(ann, "nonsense", "does nothing")
    ben = processes.log(server.address, "--name", "Ben")
    ben.out.expect("Enter plays Ann at limit")
    typed(ben, "", "Fold, call")
    processes.log(server.address, "--name", "Ben").out.expect("in a match somewhere else")
    ben.kill()
    ben.wait()
    server = restarted(processes, server)
    ben = processes.log(server.address, "--name", "Ben")
    ben.out.expect("Fold, call")
    typed(ben, "f", "Deal verified")
    ann.out.expect("Here now")
    typed(ann, "play pat unrated", "not rated")
    ann.out.expect("(? for help")
    restarted(processes, server)
    ann.out.expect("Reconnected")
    typed(ann, "hint", "Costs")
    typed(ann, "c", "Exchange which")
    typed(ann, "", "pat kept all five")


def test_a_match_that_has_gone_meanwhile_leads_back_to_the_lobby(processes, server, tmp_path):
    ann = processes.log(server.address, "--name", "Ann")
    typed(ann, "play pat", "Exchange which")
    (tmp_path / "club" / "journal.jsonl").unlink()
    restarted(processes, server)
    ann.out.expect("while you were cut off")
    typed(ann, "play rock 1", "Exchange which")
    typed(ann, "", "Deal verified")


def test_a_stop_on_a_full_disk_loses_no_match(processes, tmp_path):
    small_disk = "unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=20m none disk && "$@"', "-"
    (tmp_path / "disk").mkdir()
    if not shutil.which("unshare") or processes.popen([*small_disk, "true"]).wait():
        pytest.skip("no disk of our own can be mounted here")
    flags = "--club", "disk/club", "--host", "127.0.0.1", "--port", 0, "--exit-with-stdin"
    then_copy = "sh", "-c", '"$@" && cp -r disk/club .', "-"  # the disk goes with its last process
    dealer = processes.popen([*small_disk, *then_copy, *argv("poker-server", *flags)])
    visit = "poker-client", dealer.out.expect("\n").split()[-1], "--name", "Ann"
    run(*visit)
    with pytest.raises(OSError, match="No space"):
        Path(f"/proc/{dealer.pid}/cwd/disk/filler").write_bytes(bytes(20 * 2**20))
    ann = processes.log(*visit[1:])
    typed(ann, "play pat 12", "Exchange which")
    for _ in range(11):  # more than the room left in the history's last block
        typed(ann, "", "Exchange which")
    dealer.err.expect("records wait in memory")
    dealer.stdin.close()
    assert dealer.wait() == 0
    processes.server("--club", "club", "--port", visit[1].split(":")[1])
    ann.out.expect("Reconnected")
    typed(ann, "", "Deal verified")
    assert (
        "1 match, 12 hands"
        in run("poker-replay", tmp_path / "club/history.jsonl", "--verify").stdout
    )


def test_a_bot_stays_through_a_restart_and_shows_on_the_board(processes, server, tmp_path):
    (tmp_path / "bot.py").write_text(PAT)
    flags = "--bot", "bot.py", "--name", "Bot", "--stay", "--game", "draw"
    bot = processes.start("poker-client", server.address, *flags)
    bot.out.expect("expert")
    restarted(processes, server)
    bot.out.expect("the match")
    processes.start("poker-client", server.address, "--watch").out.expect("Bots, in draw")
    run("poker-club", tmp_path / "club", "ban", "Bot")
    assert bot.wait() == 1 and "banned" in bot.err.rest()


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--stay"], "--stay goes with --bot"),
        (["--member-key", "12"], "64 hex digits"),
        (["--solo", "--member-key", "12"], "is for a club"),
    ],
)
def test_refusals(flags, why):
    assert why in refusal("poker-client", *flags)


def test_a_restored_club_goes_on_counting_its_matches(processes, tmp_path):
    (tmp_path / "club").mkdir()
    shutil.copy(SAMPLE, tmp_path / "club" / "club.sqlite3")
    server = processes.server("--club", "club")
    run("poker-client", server.address, "--name", "New", input="play pat 1\n\n")
    server.err.expect('match 4: "New" against "pat"')

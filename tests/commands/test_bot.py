import asyncio
import signal
import subprocess
import sys

import pytest

from tests.support.commands import refusal, run
from tests.support.peers import PATIENCE


async def play_file(serve, path, status=0):
    served = serve()
    opponent = await served.pat_opponent()
    done = await asyncio.to_thread(
        run, "poker-client", served.address, "--bot", path, status=status
    )
    return done, (await opponent)[-1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
async def test_a_bot_imports_its_neighbours(serve, tmp_path, encoding):
    (tmp_path / "common.py").write_text("THROW = 2")
    (tmp_path / "client.py").write_text("from common import THROW")
    source = (
        "import client, random\r\n"
        "def exchange(turn): yield from random.sample(turn.cards, client.THROW)  # é\r\n"
        "def on_result(result): print('saw hand', result.hand)\r\n"
    )
    (tmp_path / "mine.py").write_bytes(source.encode(encoding))
    done, end = await play_file(serve, tmp_path / "mine.py")
    assert "saw hand 1" in done.stdout
    assert end["reason"] == "complete"


@pytest.mark.parametrize(
    ("body", "shown"),
    [("1 / 0", "ZeroDivisionError"), ("raise SystemExit(0)", "SystemExit"), ("open('/no')", "/no")],
)
async def test_a_crash_shows_the_authors_traceback_alone(serve, tmp_path, body, shown):
    (tmp_path / "mine.py").write_text(f"def exchange(turn):\n    {body}\n")
    done, end = await play_file(serve, tmp_path / "mine.py", 1)
    assert done.stderr.count("  File ") == 1
    assert 'mine.py", line 2, in exchange' in done.stderr
    *_, cards, turn, error = map(str.strip, done.stderr.splitlines())
    assert shown in error
    assert cards == "That was in hand 1, holding 7D 6S 4C 3C 2S, after the opponent drew 0."
    assert turn == 'For a test: Turn.of("7D 6S 4C 3C 2S", opponent_drew=0)'
    assert end["cause"] == "left"


SCRIPT = """
import argparse, multiprocessing, pathlib, pickle

parser = argparse.ArgumentParser()
parser.add_argument("--keep", type=int, default=3)
STORE = pathlib.Path(__file__).with_name("saved")

class Policy:
    keep = parser.parse_args().keep

def kept(policy):
    return policy.keep

def exchange(turn):
    policy = pickle.loads(STORE.read_bytes())
    assert type(policy) is Policy
    for method in ("spawn", "fork"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            assert pool.map(kept, [policy]) == [3]
    STORE.write_bytes(pickle.dumps(policy))
    return []

if __name__ == "__main__":
    STORE.write_bytes(pickle.dumps(Policy()))
"""


@pytest.mark.parametrize("name", ["mine.py", "my bot.v2.py"])
async def test_a_bot_is_like_any_script(serve, tmp_path, name):
    (tmp_path / name).write_text(SCRIPT)
    subprocess.run([sys.executable, tmp_path / name], check=True)
    for _ in range(2):  # the second time it reads what it saved while it played
        _, end = await play_file(serve, tmp_path / name)
        assert end["reason"] == "complete"


def test_a_bot_spars_with_its_prints_in_view(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def exchange(turn):\n    print(turn.cards)\n"
        "    return turn.cards[2:] if turn.hand < 3 else 1 / 0"
    )
    args = "poker-client", "--solo", "pat", "--bot", tmp_path / "mine.py", "--seed", 42
    assert run(*args, "--hands", 1).stdout.splitlines() == [
        "(KC, QH, 5D, 4D, 2H)",
        "Hand 1: won, with JS JC KC QH 7H against 7D 6S 4C 3C 2S.",
        "mine wins the match: mine 1, pat 0.",
        "mine scored 100.0% over 1 hand.",
    ]
    assert "That was in hand 3" in run(*args, status=1).stderr


def test_a_file_beside_the_bot_is_pointed_out(tmp_path):
    (tmp_path / "mine.py").write_text("open('table.json')")
    (tmp_path / "table.json").write_text("{}")
    error = run("poker-client", "--solo", tmp_path / "mine.py", status=1).stderr
    assert "table.json lies beside the bot" in error


def test_files_that_are_no_bot(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("def play(turn): return []")
    assert "no function exchange" in refusal("poker-client", "--solo", path)
    path.write_text("def exchange(turn): return []", "utf-16")
    assert "mine.py is not in UTF-8" in refusal("poker-client", "--solo", path)
    path.write_text("def exchange(turn) return []")
    assert "SyntaxError" in run("poker-client", "--solo", path, status=1).stderr


async def test_one_ctrl_c_stops_a_bot_in_an_endless_loop(serve, processes, tmp_path):
    source = "def exchange(turn):\n    print('thinking', flush=True)\n    while True: pass"
    (tmp_path / "mine.py").write_text(source)
    served = serve()
    opponent = await served.pat_opponent()
    bot = processes.start("poker-client", served.address, "--bot", "mine.py")
    await asyncio.to_thread(bot.out.expect, "thinking")
    bot.send_signal(signal.SIGINT)
    assert (await opponent)[-1]["cause"] == "left"
    assert bot.wait(PATIENCE) == 130

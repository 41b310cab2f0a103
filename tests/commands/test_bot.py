import asyncio
import signal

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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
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
    assert shown in done.stderr.splitlines()[-1]
    assert end["cause"] == "left"


def test_files_that_are_no_bot(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("def play(turn): return []")
    assert "no function exchange" in refusal("poker-client", "--solo", path)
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

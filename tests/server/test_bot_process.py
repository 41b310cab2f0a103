import asyncio
import sys

import pytest

from drawpoker.common.console.exit import BadInput
from drawpoker.server.contest import process
from drawpoker.server.contest.contestants import read_contestants
from tests.support.peers import PATIENCE


async def test_a_kill_that_fails_hangs_nothing(monkeypatch):
    monkeypatch.setattr(process, "adopt", lambda _: lambda: None)
    monkeypatch.setattr(process, "SECONDS_TO_DIE", 0)
    exited = asyncio.Event()
    bot = process.BotProcess(lambda _: None, lambda: None, exited.set)
    await bot.start([sys.executable, "-c", "import time; time.sleep(60)"], {})
    async with asyncio.timeout(PATIENCE):
        assert await bot.stop(0) is None
        await exited.wait()


def test_a_pattern_that_the_shell_left_is_expanded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class [2]").mkdir()
    for name in ("ben.py", "ann.py", "notes.txt"):
        (tmp_path / "class [2]" / name).touch()
    found = read_contestants(["pat", "class [2]/*.py", "cmd:run *"])
    assert [one.name for one in found] == ["pat", "ann", "ben", "run *"]
    with pytest.raises(BadInput, match=r"no bot file \*\.py"):
        read_contestants(["*.py"])

import asyncio
import sys

from drawpoker.common.process import bot_process as process
from tests.support.peers import PATIENCE


async def test_a_kill_that_fails_hangs_nothing(monkeypatch):
    monkeypatch.setattr(process, "adopt", lambda _: lambda: None)
    monkeypatch.setattr(process, "SECONDS_TO_DIE", 0)
    exited = asyncio.Event()
    bot = process.BotProcess(exited.set)
    await bot.start([sys.executable, "-c", "import time; time.sleep(60)"], {})
    async with asyncio.timeout(PATIENCE):
        assert (await bot.stop(0)).status is None
        await exited.wait()

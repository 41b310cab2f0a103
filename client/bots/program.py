"""A bot in any language, as a person's opponent for one match.

It connects to a relay, which puts the person's table and length of match into its `join`.
"""

import asyncio
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from drawpoker.client.bots.remote import JoinRequest
from drawpoker.client.errors import BotCrashed
from drawpoker.common.process.children import (
    SECONDS_TO_EXIT,
    WINDOWS_START_FLAGS,
    adopt,
    detached_options,
)
from drawpoker.common.process.output import KEPT_BYTES, Output
from drawpoker.common.process.reaper import start_reaper
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import decode, to_json
from drawpoker.common.protocol.tcp import parse_address
from drawpoker.common.text import safe

SECONDS_TO_JOIN = 30  # it may be compiled first


class _Relay:
    def __init__(self, dealer: str, request: JoinRequest, on_waiting: Callable[[], None]) -> None:
        self.has_joined = self.has_finished = self.is_closed = False
        self.fault: str | None = None  # as the end of a sentence
        self._dealer = dealer
        self._request = request
        self._on_waiting = on_waiting

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        from_dealer, to_dealer = await asyncio.open_connection(*parse_address(self._dealer))
        answers = asyncio.create_task(self._pass_down(from_dealer, writer))
        try:
            async for line in reader:
                to_dealer.write(self._seated(line))
        except (ProtocolError, ValueError) as error:
            self.fault = f"sent a bad line: {error}"
        except (OSError, asyncio.CancelledError):
            pass  # it has gone, or we are going
        finally:
            self.is_closed = self.has_joined
            answers.cancel()
            to_dealer.close()
            writer.close()

    def _seated(self, line: bytes) -> bytes:
        message, request = decode(line.rstrip()), self._request
        if not message or message["type"] != "join":
            return line
        self.has_joined = True
        if (game := message.get("game") or "draw") != request.game:
            self.fault = f"joined to play {game}, not {request.game}"
        return to_json({**message, "table": request.table, "hands": request.hands}).encode() + b"\n"

    async def _pass_down(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            async for line in reader:
                writer.write(line)
                match json.loads(line):
                    case {"type": "waiting"}:
                        self._on_waiting()
                    case {"type": "error", "message": why}:
                        self.fault = f"was refused by the dealer: {why}"
                    case {"type": "end"}:
                        self.has_finished = True
                        break
        writer.close()


async def play_as_program(
    command: str, dealer: str, request: JoinRequest, on_waiting: Callable[[], None]
) -> None:
    """Run a shell command until its match is over. Raise BotCrashed if it does not play it out."""
    relay = _Relay(dealer, request, on_waiting)
    server = await asyncio.start_server(relay.serve, "127.0.0.1", 0)
    address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    # On the terminal, its output would spoil the table.
    with tempfile.TemporaryFile() as output, start_reaper() as reaper:
        process = subprocess.Popen(
            command,
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env={**os.environ, "POKER_ADDRESS": address, "POKER_GAME": request.game},
            **detached_options(WINDOWS_START_FLAGS),
        )
        kill = adopt(process.pid)
        reaper(f"+{process.pid}")
        try:
            fault = await _fault_of(process, relay)
        finally:
            kill()
            reaper(f"-{process.pid}")
            process.wait()
            server.close()
        if fault:
            line = safe(f"poker-client: {command} {fault}")
            raise BotCrashed(line, f"{_last_words(output)}\n{line}\n".lstrip("\n"))


def _last_words(file: IO[bytes]) -> str:
    file.seek(max(0, file.seek(0, os.SEEK_END) - KEPT_BYTES))
    output = Output()
    output.add(2, file.read())
    return output.errors()


async def _fault_of(process: subprocess.Popen[bytes], relay: _Relay) -> str | None:
    loop = asyncio.get_running_loop()
    began = playing_at = loop.time()
    while (status := process.poll()) is None and not relay.fault:
        if not relay.has_joined and loop.time() > began + SECONDS_TO_JOIN:
            return f"did not join at POKER_ADDRESS within {SECONDS_TO_JOIN} s"
        if not (relay.has_finished or relay.is_closed):
            playing_at = loop.time()
        elif loop.time() > playing_at + SECONDS_TO_EXIT:
            break
        await asyncio.sleep(0.02)
    if relay.has_finished:
        return None
    if status == 0 and not relay.has_joined:
        return "ended without joining; for a file with exchange(turn), give --solo just its name"
    return relay.fault or ("left the match" if status is None else f"exited with status {status}")

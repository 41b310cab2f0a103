"""A bot in any language, as a person's opponent for one match.

It connects to a relay, which puts the person's table and length of match into its `join`.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from drawpoker.client.bots.remote import JoinRequest
from drawpoker.client.errors import BotCrashed
from drawpoker.common.process.bot_process import BotProcess
from drawpoker.common.process.children import (
    SECONDS_TO_EXIT,
)
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.framing import decode, to_json
from drawpoker.common.protocol.tcp import parse_address
from drawpoker.common.text import safe

SECONDS_TO_JOIN = 30  # it may be compiled first


class _Relay:
    def __init__(self, dealer: str, request: JoinRequest, on_waiting: Callable[[], None]) -> None:
        self.has_joined = self.has_finished = False
        self.is_over = asyncio.Event()  # the program has no more to play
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
            self._fail(f"sent a bad line: {error}")
        except (OSError, asyncio.CancelledError):
            pass  # it has gone, or we are going
        finally:
            if self.has_joined:
                self.is_over.set()
            answers.cancel()
            to_dealer.close()
            writer.close()

    def stop_waiting(self) -> None:
        if not self.has_joined:
            self._fail(f"did not join at POKER_ADDRESS within {SECONDS_TO_JOIN} s")

    def _fail(self, fault: str) -> None:
        self.fault = fault
        self.is_over.set()

    def _seated(self, line: bytes) -> bytes:
        message, request = decode(line.rstrip()), self._request
        if not message or message["type"] != "join":
            return line
        self.has_joined = True
        if (game := message.get("game") or "draw") != request.game:
            self._fail(f"joined to play {game}, not {request.game}")
        return to_json({**message, "table": request.table, "hands": request.hands}).encode() + b"\n"

    async def _pass_down(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            async for line in reader:
                writer.write(line)
                match json.loads(line):
                    case {"type": "waiting"}:
                        self._on_waiting()
                    case {"type": "error", "message": why}:
                        self._fail(f"was refused by the dealer: {why}")
                    case {"type": "end"}:
                        self.has_finished = True
                        self.is_over.set()
                        break
        writer.close()


async def play_as_program(
    command: str, dealer: str, request: JoinRequest, on_waiting: Callable[[], None]
) -> None:
    """Run a shell command until its match is over. Raise BotCrashed if it does not play it out."""
    relay = _Relay(dealer, request, on_waiting)
    server = await asyncio.start_server(relay.serve, "127.0.0.1", 0)
    address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    process = BotProcess(relay.is_over.set)
    timer = asyncio.get_running_loop().call_later(SECONDS_TO_JOIN, relay.stop_waiting)
    try:
        await process.start(command, {"POKER_ADDRESS": address, "POKER_GAME": request.game})
        await relay.is_over.wait()
    finally:
        timer.cancel()
        ending = await process.stop(
            SECONDS_TO_EXIT if relay.is_over.is_set() and not relay.fault else 0
        )
        server.close()
    if not relay.has_finished:
        line = safe(f"poker-client: {command} {_fault_of(relay, ending.status)}")
        raise BotCrashed(line, f"{ending.printed}\n{line}\n".lstrip("\n"))


def _fault_of(relay: _Relay, status: int | None) -> str:
    if status == 0 and not relay.has_joined:
        return "ended without joining; for a file with exchange(turn), give --solo just its name"
    return relay.fault or ("left the match" if status is None else f"exited with status {status}")

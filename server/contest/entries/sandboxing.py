"""Put entries in the sandbox, once it is sure that this machine has one that keeps the secrets."""

import asyncio
import os
import sys
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from drawpoker.common.errors import BadInput, Failure
from drawpoker.common.process.bot_process import BotProcess
from drawpoker.common.process.sandbox.box import Box, NoSandbox, Sandbox, find_sandbox
from drawpoker.server.contest.entries.command_line import words_of
from drawpoker.server.contest.entries.entry import Entry
from drawpoker.server.contest.entries.find_code import submitted
from drawpoker.server.contest.entries.submissions import checked, passing_folder


def sandboxed(entries: Sequence[Entry], private: Sequence[str], copies: ExitStack) -> list[Entry]:
    """`private` are the paths that no bot may read, besides its rivals. Raise BadInput."""
    entries = [_with_own_files(entry, copies) for entry in entries]
    roots = [str(entry.submission.root) for entry in entries if entry.submission]
    sandbox = _open_sandbox([*private, tempfile.gettempdir(), *roots])
    return [replace(entry, sandbox=sandbox) if entry.submission else entry for entry in entries]


def _open_sandbox(private: Sequence[str]) -> Sandbox:
    try:
        sandbox = find_sandbox()
        with passing_folder() as room:
            asyncio.run(_try_out(Box(sandbox, Path(room))))
    except (NoSandbox, Failure) as why:
        raise BadInput(
            f"this machine has no sandbox for the entries: {why}. "
            "To run them with all your rights, give --no-sandbox"
        ) from None
    for path in private:
        if folder := sandbox.exposes(path):
            raise BadInput(
                f"every entry could read {path}, since it lies in {folder}, among the programs "
                "and packages; use another folder, or take that one off PATH and PYTHONPATH"
            )
    return sandbox


async def _try_out(box: Box) -> None:
    """If our own Python cannot run there, that must not look like every student's fault."""
    process = BotProcess((is_over := asyncio.Event()).set)
    try:
        code = "import socket, drawpoker.client.bots.host; socket.socket().close()"
        command = [sys.executable, "-P", "-c", code]
        await process.start(command, {}, str(box.room), box=box)
        await is_over.wait()
    finally:
        ending = await process.stop(0)
    if ending.status != 0:
        last_words = ending.errors.rpartition("\n")[2]
        raise NoSandbox(f"Python does not start in it ({last_words})")


def _with_own_files(entry: Entry, copies: ExitStack) -> Entry:
    """A file gets only itself, and a command the files that it names. The rest may be a rival's."""
    if entry.submission or entry.problem or entry.is_built_in:
        return entry
    if entry.bot:
        return submitted(entry.name, entry.bot, copies)
    here = Path.cwd()
    named = {Path(os.path.abspath(word)) for word in words_of(entry.command or "")}
    files = [
        one.relative_to(here) for one in named if one.is_relative_to(here) and os.path.isfile(one)
    ]
    folders = {folder for file in files for folder in file.parents[:-1]}
    return replace(entry, submission=checked(here, sorted([*folders, *files])))

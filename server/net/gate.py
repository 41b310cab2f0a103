"""What a stranger may send, and the password that everything else needs."""

import asyncio
import hmac
from hashlib import sha256
from weakref import WeakValueDictionary

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.text import listed, quoted
from drawpoker.server.clock import Clock
from drawpoker.server.log import log
from drawpoker.server.settings import Settings

MESSAGE_TYPES = (
    "join", "exchange", "bet", "leave", "ping", "entropy", "resume", "say", "list", "watch",
    "encrypt",
)  # fmt: skip
# These do nothing for someone with no seat, and a seat needs the password or its token.
_OPEN_TO_STRANGERS = frozenset(
    {"ping", "encrypt", "resume", "entropy", "exchange", "bet", "say", "leave"}
)


def may_pass(kind: str, is_stranger: bool) -> bool:
    """Say whether a type of message needs no password first. Refuse one that does not exist."""
    if kind in _OPEN_TO_STRANGERS:
        return True
    if kind not in MESSAGE_TYPES:
        choices = listed(MESSAGE_TYPES, "or")
        raise ProtocolError("unknown_type", f"{quoted(kind)} is not a message type; send {choices}")
    return not is_stranger


def _digest(password: str) -> bytes:
    # Digests are equally long, so the comparison hides the password's length too.
    return sha256(password.encode(errors="surrogatepass")).digest()


class PasswordCheck:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._expected = _digest(settings.password or "")
        self._has_warned = False
        self._clock = clock
        self._delay = settings.guess_seconds
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def warn_of_clear_text(self, address: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            log.warning(
                "a player at %s has sent the password in the clear, where others could read it",
                address,
            )

    async def check(self, address: str, password: object) -> None:
        """Judge one attempt at a time for each address, so that guessing in parallel is as slow."""
        if not isinstance(password, str):
            raise ProtocolError("bad_password", "this dealer needs a password")
        queue = self._queues.setdefault(address, asyncio.Lock())
        await queue.acquire()
        if hmac.compare_digest(_digest(password), self._expected):
            queue.release()
            return
        # On a timer, so that hanging up does not shorten the wait for the next guess.
        waited = asyncio.Event()
        self._clock.call_later(self._delay, queue.release)
        self._clock.call_later(self._delay, waited.set)
        await waited.wait()
        raise ProtocolError("bad_password", "the password is wrong")

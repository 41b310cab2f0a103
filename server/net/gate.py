"""What a stranger may send, and the password that everything else needs."""

import asyncio
import hmac
from functools import partial
from hashlib import sha256

from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.tcp import is_loopback
from drawpoker.common.text import listed, quoted
from drawpoker.server.clock import Clock
from drawpoker.server.log import log
from drawpoker.server.settings import Settings

MESSAGE_TYPES = (
    "join", "exchange", "bet", "leave", "ping", "entropy", "resume", "say", "list", "watch",
    "encrypt",
)  # fmt: skip
_CLUB_TYPES = (
    *MESSAGE_TYPES, "sign_in", "who", "challenge", "accept", "decline", "withdraw", "block",
    "unblock", "chat", "top", "games", "replay",
)  # fmt: skip
# These do nothing for someone with no seat, and a seat needs the password or its token.
# Moves and `encrypt` are open too, but the peer takes those before it asks here.
_OPEN_TO_STRANGERS = frozenset({"ping", "resume", "entropy", "say", "leave"})


def may_pass(kind: str, is_stranger: bool, is_club: bool) -> bool:
    """Say whether a type of message needs no password first. Refuse one that does not exist."""
    if kind in _OPEN_TO_STRANGERS:
        return True
    if kind not in (known := _CLUB_TYPES if is_club else MESSAGE_TYPES):
        choices = listed(known, "or")
        raise ProtocolError("unknown_type", f"{quoted(kind)} is not a message type; send {choices}")
    return not is_stranger


def _digest(password: str) -> bytes:
    # Digests are equally long, so the comparison hides the password's length too.
    return sha256(password.encode(errors="surrogatepass")).digest()


class PasswordCheck:
    """Judges one wrong guess at a time for each network, so that guessing in parallel is as slow.

    The latest attempt and the oldest take turns, so a newcomer neither queues behind all who are
    waiting, nor is passed over for ever.
    """

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._expected = _digest(settings.password or "")
        self._warned: set[bool] = set()  # one on this machine must not hide one elsewhere
        self._clock = clock
        self._delay = settings.guess_seconds
        self._waiting: dict[str, dict[asyncio.Event, bool]] = {}  # with whether each is right

    async def check(self, network: str, password: object) -> None:
        if not isinstance(password, str):
            raise ProtocolError("bad_password", "this dealer needs a password")
        is_right = hmac.compare_digest(_digest(password), self._expected)
        is_first = network not in self._waiting
        attempts = self._waiting.setdefault(network, {})
        attempts[judged := asyncio.Event()] = is_right
        if is_first:
            self._judge(network)
        try:
            await judged.wait()
        finally:
            attempts.pop(judged, None)  # one who has hung up has learnt nothing
        if not is_right:
            raise ProtocolError("bad_password", "the password is wrong")

    def warn_of_clear_text(self, address: str) -> None:
        if is_loopback(address) not in self._warned:
            self._warned.add(is_loopback(address))
            log.warning("a player at %s has sent the password in the clear", address)

    def _judge(self, network: str, latest_first: bool = False) -> None:
        attempts = self._waiting[network]
        while attempts:
            judged = next(reversed(attempts) if latest_first else iter(attempts))
            if not attempts.pop(judged):
                # On a timer, so that hanging up does not shorten the wait for the next guess.
                self._clock.call_later(self._delay, judged.set)
                self._clock.call_later(self._delay, partial(self._judge, network, not latest_first))
                return
            judged.set()
        del self._waiting[network]

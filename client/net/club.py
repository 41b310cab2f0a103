"""A connection that can sign in at a club, and then stays signed in between matches."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

from drawpoker.client.errors import ConnectionFailed, Declined, PokerError, Refused
from drawpoker.client.net.connection import Connection
from drawpoker.client.net.keys import Keys
from drawpoker.client.net.notes import SeatFiles, noted_seat, state_folder
from drawpoker.common.protocol.errors import LATE_CODES, TALK_CODES
from drawpoker.common.protocol.fields import from_hex, read_text, read_whole
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.rules.betting import VARIANTS, variant_of

_ANSWERS = "member", "present", "ranking", "past", "replayed", "watching", "blocked"
_NEWS = "challenged", "withdrawn", "rating", "chat", "rematch"


class Challenge(NamedTuple):
    name: str
    game: str
    hands: int
    rated: bool


class ClubConnection(Connection):
    """Until `sign_in`, it is like any other."""

    def __init__(self, address: str | None = None, **options: Any) -> None:
        super().__init__(address, **options)
        self.name = self.key = ""
        self.challenges: dict[str, Challenge] = {}  # that wait for our answer, by name
        self.on_news: Callable[[Fields], None] = lambda fields: None  # for poker-client alone
        self._sign_in_line = ""
        self._questions: deque[asyncio.Future[Fields]] = deque()  # the dealer answers in order
        self._pairing: asyncio.Future[None] | None = None

    def keys(self) -> Keys:
        """Raise PokerError unless this dealer may be given one."""
        endpoint, dealer_key = self._endpoint, self._reconnector.dealer_key
        if "club" not in self.features:
            raise PokerError(f"the dealer at {endpoint} is no club; its host can give it --club")
        if not (dealer_key or endpoint.tls):
            raise PokerError("to sign in at a club needs encryption; leave out --no-encrypt")
        keys = Keys(str(endpoint), dealer_key or str(endpoint))
        if keys.earlier_dealer and dealer_key not in (None, endpoint.dealer_key):
            raise PokerError(
                f"the club at {endpoint} had the key {keys.earlier_dealer}, but now has "
                f"{dealer_key}: it is another club, or someone is posing as yours. Ask its host. "
                f"If it is a new club, join it with --dealer-key {dealer_key}"
            )
        return keys

    async def sign_in(
        self,
        name: str,
        *,
        key: str | None = None,
        bot: bool = True,
        games: Sequence[str] | None = None,
        claim: bool = True,
    ) -> bool:
        """Return whether the name is new. With no `key`, one is made and kept for this user."""
        if self._sign_in_line:
            raise RuntimeError("this connection has signed in already")
        keys = self.keys()
        key = keys.key_for(name, bot) if key is None else from_hex(key).hex()
        fields = {"name": name, "key": key, "bot": bot, "games": games, "password": self._password}
        # A person who opens a second window must not lose the match in the first.
        replace = not self.keeps_notes or any(self._has_note(key, game) for game in VARIANTS)
        answer = await self.ask("sign_in", **fields, claim=claim, replace=replace)
        keys.keep(name, key, bot)
        self.name, self.key = read_text(answer.get("name", name)), key  # as first spelled
        self._sign_in_line = encode("sign_in", **fields)
        self._wants_talk = not bot
        return answer.get("new") is True

    async def sign_in_again(self) -> None:
        """For poker-client alone: go on after a failure that has cost only a seat."""
        self._failure = None
        await self._reconnector.open(has_secret=True)
        await self._question(self._sign_in_line)

    async def ask(self, kind: str, **fields: object) -> Fields:
        """Send `who`, `top`, `games` or `replay`. Return the answer, or raise Refused."""
        if self._failure:
            raise self._failure
        if not self.is_up:
            raise Refused("the connection is down", "down")
        return await self._question(encode(kind, **{"password": self._password, **fields}))

    async def next_challenge(self) -> Challenge:
        """Return the oldest that you have not answered."""
        while not self.challenges:
            await self._change()
        return next(iter(self.challenges.values()))

    async def challenge(
        self, name: str, *, game: str = "draw", hands: int | None = None, rated: bool = True
    ) -> None:
        """Return when the match starts, or raise Declined."""
        await self._pair("challenge", name=name, game=game, hands=hands, rated=rated)

    async def accept(self, challenge: Challenge) -> None:
        """Return when the match starts, or raise Declined."""
        name, game, hands, rated = challenge
        self.challenges.pop(name, None)
        await self._pair("accept", name=name, game=game, hands=hands, rated=rated)

    async def meet_anyone(self, table: str | None, game: str, hands: int | None) -> None:
        await self._pair("join", name=self.name, table=table, game=game, hands=hands)

    def decline(self, challenge: Challenge) -> None:
        self.challenges.pop(challenge.name, None)
        self.send_line(encode("decline", name=challenge.name))

    def withdraw(self) -> None:
        """Take back your challenge. It raises Declined, unless its match has started meanwhile."""
        if self.is_up:
            self.send_line(encode("withdraw"))
        else:
            self._on_declined("withdrawn")

    async def take_seat_back(self) -> str | None:
        """For poker-client alone: return the game of a match that it was closed in."""
        for game in VARIANTS if self.keeps_notes else ():
            notes, request = self._notes_for({"game": game}), {"game": game}
            self._seat, self._missed = noted_seat(
                notes, notes.left_behind(), request, self.send_line
            )
            if self._seat.started:
                self._seat.greet()
                with suppress(Declined):
                    await self._paired()
                    return game
            self._close_seat(for_good=True)
        return None

    async def until_it_fails(self) -> NoReturn:
        while True:
            await self._change()

    def _question(self, line: str) -> asyncio.Future[Fields]:
        self._questions.append(answer := asyncio.Future[Fields]())
        self.send_line(line)
        return answer

    async def _pair(self, kind: str, **request: Any) -> None:
        variant_of(request["game"])
        if self._failure:
            raise self._failure
        if self._seat or not self._sign_in_line:
            raise RuntimeError("sign in first, and wait for the End of any match")
        self._open_seat({"type": kind, **request}, may_be_old=False)
        await self._paired()

    async def _paired(self) -> None:
        self._pairing = asyncio.Future()
        await self._pairing

    def _notes_for(self, request: Fields) -> SeatFiles:
        if not self._sign_in_line:
            return super()._notes_for(request)
        return self._notes_of(self.key, request["game"])

    def _notes_of(self, key: str, game: str) -> SeatFiles:
        return SeatFiles(state_folder(), key, game, dealer_key=self._reconnector.dealer_key)

    def _has_note(self, key: str, game: str) -> bool:
        if note := next(self._notes_of(key, game).left_behind(), None):
            note.close()
        return bool(note)

    def _greet(self) -> None:
        self._forget_requests(Refused("the connection was lost", "down"))
        if self._sign_in_line:
            self._question(self._sign_in_line).cancel()  # nobody waits for its answer
        super()._greet()

    def _has_business(self) -> bool:
        return bool(self._sign_in_line) or super()._has_business()

    def _on_trouble(self, reason: str) -> None:
        if not self._reconnector.socket:
            self._forget_requests(Refused(reason, "down"))
        if self._sign_in_line and not (self._seat or self._reconnector.is_reconnecting):
            self.on_news({"type": "error", "message": f"{reason}; reconnecting"})
        super()._on_trouble(reason)

    def _forget_requests(self, error: PokerError) -> None:
        self.challenges.clear()
        while self._questions:
            _settle(self._questions.popleft(), error)

    def _fail(self, failure: ConnectionFailed) -> None:
        super()._fail(failure)
        self._forget_requests(failure)
        _settle(self._pairing, failure)

    def _on_fields(self, fields: Fields) -> None:
        kind = fields["type"]
        if self._sign_in_line and kind != "error":
            self._note_return()
        if kind in _ANSWERS and self._questions:
            _settle(self._questions.popleft(), fields)
        if not self._sign_in_line and kind != "challenged":  # which may follow `member` at once
            super()._on_fields(fields)
        elif kind == "declined":
            self._on_declined(read_text(fields["cause"]))
        elif kind in _NEWS or not (kind == "error" or self._seat):
            self._on_news(fields)
        else:
            if kind == "start" and self._pairing and not self._pairing.done():
                self._inbox.clear()  # of all that was about the wait
                self._pairing.set_result(None)
            super()._on_fields(fields)

    def _on_news(self, fields: Fields) -> None:
        if fields["type"] == "challenged" and fields["game"] in VARIANTS:
            name, hands = read_text(fields["name"]), read_whole(fields["hands"], 1)
            self.challenges[name] = Challenge(name, fields["game"], hands, fields["rated"] is True)
            self._changed.set()
        self.on_news(fields)
        if fields["type"] == "withdrawn":
            self.challenges.pop(read_text(fields["name"]), None)

    def _on_declined(self, cause: str) -> None:
        _settle(self._pairing, Declined(cause))
        if self._seat and (self._missed or not self._seat.started):
            self._close_seat(for_good=True)

    def _on_error(self, failure: ConnectionFailed, fatal: bool) -> None:
        code = failure.code or ""
        if fatal or code in LATE_CODES or not (self._sign_in_line or self._questions):
            super()._on_error(failure, fatal)
        elif code == "bad_token" and self._missed:
            self._on_declined("withdrawn")  # the note was stale
        elif code in TALK_CODES and not (self._seat and self._seat.started):
            self.on_news({"type": "error", "message": str(failure)})
        elif code in (*TALK_CODES, "bad_token") or not self._questions:
            super()._on_error(failure, fatal)
        elif code in ("name_taken", "not_signed_in") and self._sign_in_line:  # after a return
            self._fail(failure)
        else:
            _settle(self._questions.popleft(), Refused(str(failure), code))


def _settle(future: asyncio.Future[Any] | None, outcome: object) -> None:
    if not future or future.done():
        return
    if isinstance(outcome, Exception):
        future.set_exception(outcome)
    else:
        future.set_result(outcome)

"""Check the fields of what clients send. Whether it is their move is decided elsewhere."""

import unicodedata
from collections.abc import Callable, Container
from dataclasses import dataclass

from drawpoker.common.match.events import Event, Kind
from drawpoker.common.match.match import Match
from drawpoker.common.protocol.errors import ProtocolError
from drawpoker.common.protocol.fields import from_hex
from drawpoker.common.protocol.framing import Fields, encode
from drawpoker.common.protocol.limits import (
    MAX_HANDS,
    MAX_NAME,
    MAX_TABLE,
    MAX_TALK,
    VERSION,
    check_label,
)
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.rules.cards import BY_CODE, CODES
from drawpoker.common.text import quoted

_LAST_PAGE = 100_000
_SPELLINGS = BY_CODE | {code.replace("T", "10"): card for code, card in BY_CODE.items()}


@dataclass(frozen=True, slots=True)
class Join:
    name: str
    table: str | None = None
    hands: int | None = None
    entropy_hash: bytes | None = None
    ticket: bytes | None = None
    game: str = "draw"
    rematch: bool | None = None
    # The rest matters only at a club.
    kind: Kind = "guest"
    is_bot: bool = False  # a guest may say so too
    opponent: str | None = None  # whom it challenges
    is_rated: bool = True
    is_ladder: bool = False  # the club has made this pair
    blocked: Container[str] = ()  # by `name_key`

    @property
    def terms(self) -> Fields:
        return {"game": self.game, "hands": self.hands, "rated": self.is_rated}

    def challenged_line(self, seconds: float) -> str:
        return encode("challenged", name=self.name, **self.terms, seconds=seconds)


@dataclass(frozen=True, slots=True)
class Resume:
    token: str
    seen: tuple[int, int]  # results, and moves since the last
    rematch: bool | None


def _bad(field: str, need: object) -> ProtocolError:
    return ProtocolError("bad_message", f'"{field}" {need}')


def _label(message: Fields, field: str, limit: int) -> str:
    try:
        return check_label(message.get(field), limit)
    except ValueError as error:
        raise _bad(field, error) from None


def read_bytes(message: Fields, field: str) -> bytes:
    try:
        return from_hex(message.get(field))
    except ValueError as error:
        raise _bad(field, error) from None


def read_join(message: Fields) -> Join:
    given = {field for field, value in message.items() if value is not None}
    if "protocol" in given:
        if type(message["protocol"]) is not int:
            raise _bad("protocol", "must be a whole number")
        if message["protocol"] != VERSION:
            raise ProtocolError(
                "unsupported_protocol", f"this dealer speaks protocol {VERSION} only"
            )
    name = read_name(message)
    table = None
    if "table" in given:
        # Two keyboards may compose the same accent differently.
        table = unicodedata.normalize("NFC", _label(message, "table", MAX_TABLE))
    hands = message.get("hands")
    if hands is not None and (type(hands) is not int or not 1 <= hands <= MAX_HANDS):
        raise _bad("hands", f"must be a whole number from 1 to {MAX_HANDS}")
    if "password" in given and type(message["password"]) is not str:
        raise _bad("password", "must be text")
    game = read_game(message.get("game"))
    return Join(
        name,
        table,
        hands,
        read_bytes(message, "entropy_hash") if "entropy_hash" in given else None,
        read_bytes(message, "ticket") if "ticket" in given else None,
        game,
        read_flag(message, "rematch"),
    )


def read_name(message: Fields) -> str:
    return _label(message, "name", MAX_NAME)


def read_game(game: object) -> str:
    if game is not None and (type(game) is not str or game not in VARIANTS):
        raise _bad("game", f"must be {' or '.join(map(quoted, VARIANTS))}")
    return game or "draw"


def read_games(message: Fields) -> list[str] | None:
    if (games := message.get("games")) is not None and (type(games) is not list or not games):
        raise _bad("games", 'must be a list such as ["draw"]')
    return games and sorted(set(map(read_game, games)))


def read_flag(message: Fields, field: str) -> bool | None:
    if (flag := message.get(field)) is not None and type(flag) is not bool:
        raise _bad(field, "must be true or false")
    return flag


def read_page(message: Fields) -> int:
    page = 1 if message.get("page") is None else message["page"]
    if type(page) is not int or not 1 <= page <= _LAST_PAGE:
        raise _bad("page", f"must be a whole number from 1 to {_LAST_PAGE}")
    return page


def read_resume(message: Fields) -> Resume:
    token, seen = message.get("token"), message.get("seen") or [0, 0]
    if type(token) is not str:
        raise _bad("token", 'must be the text that "start" gave')
    if type(seen) is not list or list(map(type, seen)) != [int, int]:
        raise _bad("seen", "must be a list of two whole numbers")
    return Resume(token, (seen[0], seen[1]), read_flag(message, "rematch"))


def read_talk(message: Fields) -> str:
    return _label(message, "text", MAX_TALK)


def read_match_number(message: Fields) -> int:
    if type(number := message.get("match")) is not int or abs(number) >= 2**63:
        raise _bad("match", "must be the whole number of a match")
    return number


def read_move(message: Fields) -> Callable[[Match, int], list[Event]]:
    """Check an `exchange` or a `bet`. Return what makes that move for a seat of a match."""
    if message["type"] == "bet":
        hand, betting, action = _read_bet(message)
        return lambda match, seat: match.bet(seat, hand, betting, action)
    hand, discard = _read_exchange(message)
    return lambda match, seat: match.exchange(seat, hand, discard)


def _read_bet(message: Fields) -> tuple[int, str, str]:
    hand, betting, action = message.get("hand"), message.get("betting"), message.get("action")
    if type(hand) is not int:
        raise _bad("hand", 'must be the whole number that "bet_turn" gave')
    if type(betting) is not str:
        raise _bad("betting", 'must be the text that "bet_turn" gave')
    if type(action) is not str:
        raise _bad("action", 'must be "fold", "call" or "raise"')
    return hand, betting, action


def _read_exchange(message: Fields) -> tuple[int, list[int]]:
    hand, discard = message.get("hand"), message.get("discard")
    if type(hand) is not int:
        raise _bad("hand", 'must be the whole number that "turn" gave')
    if type(discard) is not list:
        raise _bad("discard", 'must be a list of card codes such as ["5D"]; [] keeps all five')
    if len(discard) > 5:
        raise _bad("discard", f"may hold at most five cards, not {len(discard)}")
    cards: list[int] = []
    for code in discard:
        card = BY_CODE[code] if type(code) is str and code in BY_CODE else _unusual_card(code)
        if card in cards:
            raise ProtocolError("duplicate_card", f"{CODES[card]} is listed twice; list it once")
        cards.append(card)
    return hand, cards


def _unusual_card(code: object) -> int:
    if type(code) is not str:
        raise ProtocolError(
            "bad_card", 'write each discard as a card code such as "5D", not as a number'
        )
    if code.isascii() and code.upper() in _SPELLINGS:
        return _SPELLINGS[code.upper()]
    raise ProtocolError(
        "bad_card",
        f"{quoted(code)} is not a card code; write a rank (2-9, T, J, Q, K, A), "
        "then a suit (S, C, D, H)",
    )

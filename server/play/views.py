"""Turn an event into each viewer's line. This file alone decides who sees what.

The messages of every hand come from templates, which keeps the JSON encoder off the hot
path. That is safe because nothing in them comes from a player: only numbers, card codes
and our own words.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from hashlib import sha256
from typing import Any

from drawpoker.common.match.events import (
    BetMade,
    CardsDrawn,
    ClubTerms,
    EntropyGiven,
    Event,
    HandDealt,
    HandEnded,
    MatchEnded,
    MatchStarted,
    SeatAway,
    SeatBack,
    SeatResumed,
    Terms,
    TurnDue,
)
from drawpoker.common.protocol.framing import Fields, encode, to_json
from drawpoker.common.rules.betting import Spot
from drawpoker.common.rules.cards import CODES
from drawpoker.common.rules.ranking import Holding, category_of
from drawpoker.common.rules.score import Score
from drawpoker.common.rules.shuffle import seat_of
from drawpoker.common.rules.words import CATEGORY_NAMES, describe

# What someone with no seat may see, then what seat 1 and seat 2 do.
Views = tuple[str, str, str]

_QUOTED = tuple(f'"{code}"' for code in CODES)


def views_of(events: Iterable[Event]) -> Views:
    public = one = two = ""
    for event in events:
        a, b, c = _VIEWS[type(event)](event)
        public += a
        one += b
        two += c
    return public, one, two


def start_fields(terms: Terms) -> Fields:
    """Return the fields of `start` that both seats and the history share."""
    return {
        "match": terms.number,
        "game": terms.game,
        "players": terms.players,
        "hands": terms.hands,
        "seeded": terms.seeded,
        "commitment": sha256(terms.secret).hexdigest(),
        "entropy_hashes": [digest and digest.hex() for digest in terms.entropy_hashes],
        **club_fields(terms),
    }


def club_fields(terms: Terms) -> Fields:
    club = terms.club
    return {"kinds": club.kinds, "rated": club.is_rated, "ladder": club.is_ladder} if club else {}


def read_club_terms(fields: Fields) -> ClubTerms | None:
    if "kinds" not in fields:
        return None
    one, two = fields["kinds"]
    return ClubTerms((one, two), fields["rated"], fields["ladder"])


def score_fields(score: Score, terms: Terms) -> Fields:
    fields: Fields = {"wins": (score.wins, score.losses), "ties": score.ties}
    if terms.has_bets:
        fields["chips"] = score.chips, -score.chips
    return fields


def end_fields(end: MatchEnded) -> Fields:
    fields: Fields = {
        "reason": end.reason,
        "cause": end.cause,
        "winner": end.winner,
        **score_fields(end.score, end.terms),
        "secret": end.terms.secret.hex(),
        "entropy": [value and value.hex() for value in end.entropy],
    }
    if end.terms.has_bets:
        fields["betting"] = end.spot and end.spot.betting
    return fields


def result_members(result: HandEnded) -> str:
    """Return the fields that a `result` and a history record share, as JSON with no braces."""
    (one, two), score, betting = result.held, result.score, result.spot.betting
    showdown = "null" if result.spot.folded else f"[{_entry(one)},{_entry(two)}]"
    members = (
        f'"hand":{result.deal.hand},"winner":{result.winner},"showdown":{showdown},'
        f'"wins":[{score.wins},{score.losses}],"ties":{score.ties}'
    )
    if betting:
        won, chips = result.won, score.chips
        members += f',"betting":"{betting}","won":[{won},{-won}],"chips":[{chips},{-chips}]'
    return members


def card_list(cards: Sequence[int]) -> str:
    return f"[{','.join([_QUOTED[card] for card in cards])}]"


@cache
def _words(value: int) -> tuple[str, str]:
    category = category_of(value)
    return f'"category":{category:d},"name":"{CATEGORY_NAMES[category]}"', describe(value)


def _entry(held: Holding) -> str:
    cards, (kind, description) = held[0], _words(held[1])
    return f'{{"cards":{card_list(cards)},{kind},"description":"{description}"}}'


def _only(seat: int, line: str) -> Views:
    return ("", line, "") if seat == 1 else ("", "", line)


def _start_line(terms: Terms, seat: int, **more: object) -> str:
    own = {"seat": seat, "token": terms.tokens[seat - 1], "turn_seconds": terms.turn_seconds}
    return encode("start", **start_fields(terms), **own, **more)


def _started(event: MatchStarted) -> Views:
    return "", _start_line(event.terms, 1), _start_line(event.terms, 2)


def _resumed(event: SeatResumed) -> Views:
    more = {**score_fields(event.score, event.terms), "entropy_due": event.entropy_due}
    return _only(event.seat, _start_line(event.terms, event.seat, resumed=True, **more))


def _dealt(event: HandDealt) -> Views:
    head = f'{{"type":"deal","hand":{event.hand},"first":{event.first}'
    one, two = card_list(event.held[0][0]), card_list(event.held[1][0])
    return head + "}\n", f'{head},"cards":{one}}}\n', f'{head},"cards":{two}}}\n'


def _turn(event: TurnDue) -> Views:
    drew, seconds, spot = event.opponent_drew, event.seconds, event.spot
    kind, more = "turn", _pot(spot)
    if event.is_bet:
        kind, mine = "bet_turn", "null" if event.drew is None else event.drew
        more = f',"drew":{mine},"seat":{event.seat},"first":{seat_of(1, event.hand)}'
        more += _choices(spot)
    line = (
        f'{{"type":"{kind}","hand":{event.hand},"cards":{card_list(event.cards)},'
        f'"opponent_drew":{"null" if drew is None else drew},'
        f'"seconds":{"null" if seconds is None else seconds}{more}}}\n'
    )
    return _only(event.seat, line)


@cache
def _pot(spot: Spot) -> str:
    return f',"betting":"{spot.betting}","pot":{spot.pot}' if spot.pot else ""


@cache
def _choices(spot: Spot) -> str:
    return f'{_pot(spot)},"to_call":{spot.to_call},"legal":{to_json(spot.legal)}'


def _acted(event: BetMade) -> Views:
    line = (
        f'{{"type":"acted","hand":{event.hand},"seat":{event.seat},"action":"{event.action}"'
        f'{_pot(event.spot)},"timed_out":{"true" if event.timed_out else "false"}}}\n'
    )
    return line, line, line


def _drawn(event: CardsDrawn) -> Views:
    head = (
        f'{{"type":"drawn","hand":{event.hand},"seat":{event.seat},"count":{len(event.new)},'
        f'"timed_out":{"true" if event.timed_out else "false"}'
    )
    public, (cards, value) = head + "}\n", event.held
    own = f'{head},"cards":{card_list(cards)},"new":{card_list(event.new)},{_words(value)[0]}}}\n'
    return (public, own, public) if event.seat == 1 else (public, public, own)


def _result(event: HandEnded) -> Views:
    line = f'{{"type":"result",{result_members(event)}}}\n'
    return line, line, line


def _ended(event: MatchEnded) -> Views:
    fields = end_fields(event)
    line = encode("end", **fields)
    del fields["secret"], fields["entropy"]  # they give away every card
    return encode("end", **fields), line, line


def _away(event: SeatAway) -> Views:
    return _only(3 - event.seat, encode("opponent", status="away", seconds=event.seconds))


def _back(event: SeatBack) -> Views:
    return _only(3 - event.seat, encode("opponent", status="back"))


_VIEWS: dict[type, Callable[[Any], Views]] = {
    MatchStarted: _started,
    SeatResumed: _resumed,
    EntropyGiven: lambda event: ("", "", ""),
    HandDealt: _dealt,
    TurnDue: _turn,
    CardsDrawn: _drawn,
    BetMade: _acted,
    HandEnded: _result,
    MatchEnded: _ended,
    SeatAway: _away,
    SeatBack: _back,
}

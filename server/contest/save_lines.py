"""A leg's result as JSON, in format 1 of a saved contest."""

import zlib
from array import array
from base64 import b64decode, b64encode
from dataclasses import asdict

from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.stats import Estimate, Hands
from drawpoker.common.strategy.review import Mistake, Review
from drawpoker.common.strategy.storing import move_fields, read_move
from drawpoker.common.strategy.weaknesses import Weakness
from drawpoker.server.contest.legs import Exploit, Fault, Faults, Leg, LegResult


def result_fields(result: LegResult) -> Fields:
    return {
        "winners": _packed(bytes(result.hands.winners)),
        "won": _packed(result.hands.won.tobytes()),
        "forfeited": result.forfeited,
        "faults": [{**asdict(one), "fault": one.fault and one.fault.name} for one in result.faults],
        "review": result.review and _review_fields(result.review),
        "pace": result.pace,
        "exploit": result.exploit and asdict(result.exploit),
        "uses_advice": result.uses_advice,
        "moves_digest": result.moves_digest,
    }


def read_result(leg: Leg, fields: Fields) -> LegResult:
    one, two = (
        Faults(**{**f, "fault": f["fault"] and Fault[f["fault"]]}) for f in fields["faults"]
    )
    start, hand = fields["pace"]
    return LegResult(
        leg,
        Hands(bytearray(_unpacked(fields["winners"])), array("b", _unpacked(fields["won"]))),
        forfeited=fields["forfeited"],
        faults=(one, two),
        review=fields["review"] and _read_review(leg.game, fields["review"]),
        pace=(start, hand),
        exploit=fields["exploit"] and _read_exploit(fields["exploit"]),
        uses_advice=fields["uses_advice"],
        moves_digest=fields["moves_digest"],
    )


def _packed(data: bytes) -> str:
    return b64encode(zlib.compress(data)).decode()


def _unpacked(text: str) -> bytes:
    return zlib.decompress(b64decode(text))


def _review_fields(review: Review) -> Fields:
    return {
        "hands": review.hands,
        "cost": review.cost,
        "squares": review.squares,
        "by_place": [[*place, cost] for place, cost in review.by_place.items()],
        "by_leak": review.by_leak,
        "mistakes": [
            {"cost": one.cost, "where": one.where, **move_fields(one.situation, one.move)}
            for one in review.mistakes
        ],
        "result": review.result,
    }


def _read_review(game: str, fields: Fields) -> Review:
    return Review(
        game,
        hands=fields["hands"],
        cost=fields["cost"],
        squares=fields["squares"],
        by_place={(phase, kind): cost for phase, kind, cost in fields["by_place"]},
        by_leak=fields["by_leak"],
        mistakes=tuple(
            Mistake(one["cost"], one["where"], *read_move(one, VARIANTS[game].has_bets))
            for one in fields["mistakes"]
        ),
        result=fields["result"],
    )


def _read_exploit(fields: Fields) -> Exploit:
    won, weaknesses = fields["won"], tuple(Weakness(*one) for one in fields["weaknesses"])
    return Exploit(**{**fields, "won": won and Estimate(*won), "weaknesses": weaknesses})

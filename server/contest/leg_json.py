"""A leg's result as JSON: from a worker, and in format 1 of a saved contest."""

import zlib
from array import array
from base64 import b64decode, b64encode

from drawpoker.common.advice.judge import Mistake
from drawpoker.common.advice.review import Review
from drawpoker.common.advice.storing import move_fields, read_move
from drawpoker.common.protocol.framing import Fields
from drawpoker.common.rules.betting import VARIANTS
from drawpoker.common.stats import Estimate, Hands
from drawpoker.server.contest.legs import Exploit, Fault, Faults, Leg, LegResult, Weakness

_FAULTS = {
    "LEFT": Fault.LEFT,
    "DROPPED": Fault.DROPPED,
    "TIMED_OUT": Fault.TIMED_OUT,
    "DISMISSED": Fault.DISMISSED,
    "NOT_JOINED": Fault.NOT_JOINED,
    "OVERDRAWN": Fault.OVERDRAWN,
    "UNFIT": Fault.UNFIT,
    "UNBUILT": Fault.UNBUILT,
    "WRONG_GAME": Fault.WRONG_GAME,
    "EXITED": Fault.EXITED,
    "OVER_LIMIT": Fault.OVER_LIMIT,
    "SIGNALLED": Fault.SIGNALLED,
}
_FAULT_KEYS = {fault: key for key, fault in _FAULTS.items()}


def result_fields(result: LegResult) -> Fields:
    return {
        **hands_fields(result.hands),
        "forfeited": result.forfeited,
        "faults": [_faults_fields(one) for one in result.faults],
        "review": result.review and _review_fields(result.review),
        "pace": result.pace,
        "exploit": result.exploit and _exploit_fields(result.exploit),
        "uses_advice": result.uses_advice,
        "moves_digest": result.moves_digest,
    }


def read_result(leg: Leg, fields: Fields) -> LegResult:
    one, two = map(_read_faults, fields["faults"])
    start, hand = fields["pace"]
    return LegResult(
        leg,
        read_hands(fields),
        forfeited=fields["forfeited"],
        faults=(one, two),
        review=fields["review"] and _read_review(leg.game, fields["review"]),
        pace=(start, hand),
        exploit=fields["exploit"] and _read_exploit(fields["exploit"]),
        uses_advice=fields["uses_advice"],
        moves_digest=fields["moves_digest"],
    )


def hands_fields(hands: Hands) -> Fields:
    return {"winners": _packed(bytes(hands.winners)), "won": _packed(hands.won.tobytes())}


def read_hands(fields: Fields) -> Hands:
    return Hands(bytearray(_unpacked(fields["winners"])), array("b", _unpacked(fields["won"])))


def _packed(data: bytes) -> str:
    return b64encode(zlib.compress(data)).decode()


def _unpacked(text: str) -> bytes:
    return zlib.decompress(b64decode(text))


def _faults_fields(faults: Faults) -> Fields:
    return {
        "timeouts": faults.timeouts,
        "illegal": faults.illegal,
        "first_illegal": faults.first_illegal,
        "first_illegal_hand": faults.first_illegal_hand,
        "last_refusal": faults.last_refusal,
        "fault": faults.fault and _FAULT_KEYS[faults.fault],
        "detail": faults.detail,
        "output": faults.output,
        "printed": faults.printed,
    }


def _read_faults(fields: Fields) -> Faults:
    return Faults(
        timeouts=fields["timeouts"],
        illegal=fields["illegal"],
        first_illegal=fields["first_illegal"],
        first_illegal_hand=fields["first_illegal_hand"],
        last_refusal=fields["last_refusal"],
        fault=fields["fault"] and _FAULTS[fields["fault"]],
        detail=fields["detail"],
        output=fields["output"],
        printed=fields["printed"],
    )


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


def _exploit_fields(exploit: Exploit) -> Fields:
    won = exploit.won
    return {
        "won": won and [won.value, won.low, won.high],
        "weaknesses": [
            [one.name, one.worth, one.rate, one.expert_rate, one.where]
            for one in exploit.weaknesses
        ],
        "problem": exploit.problem,
        "is_at_fault": exploit.is_at_fault,
        "output": exploit.output,
    }


def _read_exploit(fields: Fields) -> Exploit:
    return Exploit(
        won=fields["won"] and Estimate(*fields["won"]),
        weaknesses=tuple(
            Weakness(name=name, worth=worth, rate=rate, expert_rate=expert_rate, where=where)
            for name, worth, rate, expert_rate, where in fields["weaknesses"]
        ),
        problem=fields["problem"],
        is_at_fault=fields["is_at_fault"],
        output=fields["output"],
    )

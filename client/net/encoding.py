"""A player's moves as lines."""

from collections.abc import Iterable

from drawpoker.client.messages import Card
from drawpoker.common.protocol.framing import encode
from drawpoker.common.rules.betting import ACTIONS
from drawpoker.common.rules.cards import CODES

_QUOTED = tuple(f'"{code}"' for code in CODES)


def checked_cards(cards: Iterable[int | str]) -> list[int]:
    return [card if type(card) is Card else Card(card) for card in cards]


def checked_action(action: object) -> str:
    if not isinstance(action, str) or action not in ACTIONS.values():
        raise ValueError('an action is "fold", "call" (also to check) or "raise" (also to bet)')
    return action


def exchange_line(hand: int, discard: Iterable[int]) -> str:
    listed = ",".join([_QUOTED[card] for card in discard])
    return f'{{"type":"exchange","hand":{hand},"discard":[{listed}]}}\n'


def bet_line(hand: int, betting: str, action: str) -> str:
    return encode("bet", hand=hand, betting=betting, action=action)

"""Print the exported names of the installed package, with their fields and some answers."""

import dataclasses
import enum
import inspect
import json
import pickle
import re
import types
import typing
from pathlib import Path

from drawpoker import client, common, server

PAGES = [
    path
    for folder in ("client", "common")
    for path in (Path(__file__).parents[2] / folder).rglob("README.md")
]
IN_THE_MANUAL = {
    word
    for page in PAGES
    for code in re.findall("`([^`\n]+)`", page.read_text("utf-8"))
    for word in re.findall(r"\w+", code)
}


def parameters(function):
    return {
        p.name: [None if p.kind is p.KEYWORD_ONLY else place, repr(p.default)]
        for place, p in enumerate(inspect.signature(function).parameters.values())
    }


def shape(thing):
    if not inspect.isclass(thing):
        return {"parameters": parameters(thing), "async": inspect.iscoroutinefunction(thing)}
    if issubclass(thing, enum.Enum):
        return {"members": {member.name: member.value for member in thing}}
    public = [*vars(client).values(), Exception, int]
    found = {"bases": {base.__name__: True for base in thing.__mro__[1:] if base in public}}
    for name, member in vars(thing).items():
        if name not in IN_THE_MANUAL and name not in ("__init__", "__aenter__", "__aiter__"):
            continue
        if isinstance(member, classmethod):
            found[name] = shape(getattr(thing, name))
        else:
            found[name] = shape(member) if inspect.isfunction(member) else "attribute"
    return found


exported = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in (client, common, server)
    for name in package.__all__
}
# Not exported, but reached through the fields of a Result.
fields = typing.get_type_hints(client.Result)
exported |= {f"Result.{name}": fields[name] for name in ("mine", "score")}

cards = common.parse_cards("KC, 49; Five of Diamonds 4d 2♥")
deck = common.shuffle_deck(7, match=2, hand=3)
answers = {
    "cards": [cards, [*map(common.card_name, cards)], [*map(common.card_code, cards)]],
    "decks": [deck, common.shuffle_deck(secret=b"\1" * 32, entropy=(b"\2" * 32, None))],
    "hands": [common.deal_hands(deck), common.who_wins(*common.deal_hands(deck))],
    "advice": sorted(dataclasses.astuple(option)[:3] for option in common.advise(cards)),
}
# A bot that learns may have saved a table that is keyed by these.
saved = [common.hand_value(cards), client.Card("QH")]

heard = []
keen = types.SimpleNamespace(
    exchange=lambda turn: heard.append(turn) or turn.cards[2:],
    bet=lambda turn: heard.append(turn) or "call",
    on_result=heard.append,
    on_end=heard.append,
)
outcome = client.simulate(keen, "textbook", hands=6, game="limit", seed=1)
answers |= {"simulated": dataclasses.asdict(outcome), "heard": [*map(dataclasses.asdict, heard)]}

print(
    json.dumps(
        {
            "names": {name: shape(thing) for name, thing in exported.items()},
            "answers": answers,
            "pickles": {repr(thing): pickle.dumps(thing).hex() for thing in saved},
        }
    )
)

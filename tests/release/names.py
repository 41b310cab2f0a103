"""Print the exported names of the installed package, with their fields and some answers."""

import dataclasses
import enum
import inspect
import json
import pickle
import types
import typing

from drawpoker import client, common, server


def parameters(function):
    return {
        p.name: [None if p.kind is p.KEYWORD_ONLY else place, repr(p.default)]
        for place, p in enumerate(inspect.signature(function).parameters.values())
    }


def is_public(name):
    return not name.startswith("_") and name not in ("held", "spot")  # Game's, in no manual


def shape(thing):
    if not inspect.isclass(thing):
        return {"parameters": parameters(thing), "async": inspect.iscoroutinefunction(thing)}
    if issubclass(thing, enum.Enum):
        return {"members": {member.name: member.value for member in thing}}
    public = [*vars(client).values(), Exception, int]
    found = {"bases": {base.__name__: True for base in thing.__mro__[1:] if base in public}}
    for name, member in vars(thing).items():
        if isinstance(member, classmethod):
            found[name] = shape(getattr(thing, name))
        elif name in ("__init__", "__aenter__", "__aiter__") or is_public(name):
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
# A bot that learns may have saved these.
saved = [common.hand_value(cards), client.Card("QH"), common.Option((1,), 2, (3,), 0.5)]

game, heard = common.Game(common.shuffle_deck(42), "limit"), []
game.bet("raise")
keen = types.SimpleNamespace(
    exchange=lambda turn: heard.append(turn) or turn.cards[2:],
    bet=lambda turn: heard.append(turn) or "call",
    on_result=heard.append,
    on_end=heard.append,
)
outcome = client.simulate(keen, "textbook", hands=6, game="limit", seed=1)
answers |= {"simulated": dataclasses.asdict(outcome), "heard": [*map(dataclasses.asdict, heard)]}
five = heard[0].cards
objects = [
    *heard,
    game,
    outcome,
    common.Choice("call", 0.5, 1.0),
    client.Waiting("ours", "limit"),
    client.Start(1, 2, ("Ann", "Ben"), 3, True, "limit", 5.0),
    client.Deal(1, 2, five),
    client.Acted(1, 2, "raise", "r", 6, False),
    client.Drawn(1, 2, 1, False, five, five[:1]),
    client.Opponent("away", 30.0),
    client.Rematch("offered"),
    client.Said(1, "hello"),
    client.Refusal("wrong_hand", "no"),
    client.Reconnecting("lost", 30.0),
    client.Reconnected(),
    client.ConnectionFailed("full", "server_full"),
]


def stored(thing):
    names = [name for name in dir(thing) if is_public(name) and not callable(getattr(thing, name))]
    return {
        "pickle": pickle.dumps(thing).hex(),
        "fields": {name: repr(getattr(thing, name)) for name in names},
    }


print(
    json.dumps(
        {
            "names": {name: shape(thing) for name, thing in exported.items()},
            "answers": answers,
            "pickles": {repr(thing): pickle.dumps(thing).hex() for thing in saved},
            "objects": {type(thing).__name__: stored(thing) for thing in objects},
        }
    )
)

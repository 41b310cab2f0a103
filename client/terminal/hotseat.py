"""Two people at one keyboard, each with a connection of their own."""

import asyncio
from typing import cast

from drawpoker.client.messages import Acted, BetTurn, Drawn, End, Message, Result, Start, Turn
from drawpoker.client.terminal.person import Person, Quit, bet_text, draw_text
from drawpoker.client.terminal.tasks import race


async def play_hotseat(one: Person, two: Person) -> End:
    """Play the match that both have joined, `one` in seat 1. Return the End that `one` got."""
    console, style = one.console, one.console.style
    start = await one.until(Start)
    if isinstance(start, End):
        return start
    held: dict[Person, Message] = {}  # read from a connection, and not yet used
    looking: Person | None = None  # whose cards are on the screen
    news: list[str] = []
    hand = 0
    while True:
        person = await _next_to_act(one, two, held)
        message = held.pop(person)
        if isinstance(message, End):
            return message
        if isinstance(message, Result):
            one.coach.hand_ended(message)
            two.coach.hand_ended(cast(Result, held.pop(two)))
            one.show_result(message)
            # A showdown shows all, but after a fold the last one's cards are still a secret.
            await (looking or one).linger(message)
            looking = None if message.theirs.cards or console.is_live else looking
        elif isinstance(message, Turn | BetTurn):
            is_new = message.hand != hand
            if is_new:
                hand, news = message.hand, [f"Hand {message.hand} of {start.hands}."]
            if looking and looking is not person:
                prompt = (
                    f"Press Enter to hide your cards, and look away to let {person.name} play > "
                )
                await _pause(looking, prompt)
                console.hide()
            if is_new or looking is not person:
                console.face(person.scene)
                person.scene.is_covered = True
                await _pause(person, f"Press Enter when only {person.name} is looking > ")
                person.scene.is_covered = False
                told = " ".join(news if message.pot else news[-1:])
                cards = style.hand(message.cards)
                console.narrate(f"\n{told} {style.bold(person.name)}, your cards:\n\n{cards}\n")
            looking, outcome = person, await person.take_turn(message)
            if isinstance(outcome, Drawn):
                news.append(draw_text(person.name, outcome))
            elif isinstance(outcome, Acted):
                news.append(bet_text(person.name, outcome))
            else:
                held[person] = outcome


async def _next_to_act(one: Person, two: Person, held: dict[Person, Message]) -> Person:
    """Read on until someone holds a turn, or both hold the same result or the end."""

    async def read(person: Person) -> None:
        while not isinstance(held.get(person), Turn | BetTurn | Result | End):
            held[person] = await person.next()

    while True:
        await race(read(one), read(two))
        for person in (one, two):
            if isinstance(held.get(person), Turn | BetTurn):
                return person
        await asyncio.gather(read(one), read(two))
        if type(held[one]) is type(held[two]):
            return one


async def _pause(person: Person, prompt: str) -> None:
    if person.console.interactive and await person.ask(f"\n{prompt}") is None:
        raise Quit

"""Play one match: a person against whoever has the other seat, or two at one keyboard."""

import asyncio
from time import monotonic
from typing import cast

from drawpoker.client.messages import Acted, BetTurn, Drawn, End, Message, Result, Start, Turn
from drawpoker.client.terminal.news import move_line
from drawpoker.client.terminal.prompter import Quit
from drawpoker.client.terminal.seated import SeatedPerson
from drawpoker.common.advice.review_text import coach_text
from drawpoker.common.rules.words import apart_from_you
from drawpoker.common.tasks import race

SECONDS_TO_LOOK_AWAY = 3  # after so long a wait, a bell says that the opponent has come


async def play_match(person: SeatedPerson, tell_mistakes: bool = False) -> End:
    """Show the match that the person has joined, and ask for their moves."""
    console, state = person.console, person.state
    since, start = monotonic(), await person.until(Start)
    if isinstance(start, End):
        return start
    if monotonic() - since > SECONDS_TO_LOOK_AWAY:
        console.ring()
    state.opponent = apart_from_you(start.opponent)
    console.show(state, start)
    console.tell_of_seed(start)
    while True:
        message = await person.next()
        if isinstance(message, Turn | BetTurn):
            message = await person.take_turn(message)
        if isinstance(message, End):
            return message
        console.show(state, message)
        if isinstance(message, Result):
            judged = person.judge_hand(message)
            if tell_mistakes and (line := coach_text(judged, console.style)):
                console.say_prose(line)
            await person.pause_on_result(message)


async def play_hotseat(one: SeatedPerson, two: SeatedPerson) -> End:
    """Play the match that both have joined, `one` in seat 1. Return the End that `one` got."""
    console = one.console
    start = await one.until(Start)
    if isinstance(start, End):
        return start
    console.tell_of_seed(start)
    held: dict[SeatedPerson, Message] = {}  # read from a connection, and not yet used
    looking: SeatedPerson | None = None  # who has the keyboard
    news: list[str] = []
    hand = 0
    while True:
        person = await _next_to_act(one, two, held)
        message = held.pop(person)
        if isinstance(message, End):
            return message
        if isinstance(message, Result):
            one.judge_hand(message)
            two.judge_hand(cast(Result, held.pop(two)))
            console.show(one.state, message)
            await (looking or one).pause_on_result(message)
        elif isinstance(message, Turn | BetTurn):
            is_new = message.hand != hand
            if is_new:
                hand, news = message.hand, [f"Hand {message.hand} of {start.hands}."]
            if looking and looking is not person and console.shows_secrets:
                prompt = (
                    f"Press Enter to hide your cards, and look away to let {person.name} play > "
                )
                await _pause(looking, prompt)
                console.hide()
            if is_new or looking is not person:
                console.show_for(person.state)
                person.state.is_covered = True
                await _pause(person, f"Press Enter when only {person.name} is looking > ")
                console.uncover(person.state, " ".join(news if message.pot else news[-1:]))
            looking, outcome = person, await person.take_turn(message)
            if isinstance(outcome, Drawn | Acted):
                console.show(person.state, outcome)
                hint = f"{person.name} took a hint. " if person.hinted is message else ""
                news.append(hint + move_line(person.state, outcome))
            else:
                held[person] = outcome


async def _next_to_act(
    one: SeatedPerson, two: SeatedPerson, held: dict[SeatedPerson, Message]
) -> SeatedPerson:
    """Read on until someone holds a turn, or both hold the same result or the end."""

    async def read(person: SeatedPerson) -> None:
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


async def _pause(person: SeatedPerson, prompt: str) -> None:
    if person.console.interactive and await person.ask(f"\n{prompt}") is None:
        raise Quit

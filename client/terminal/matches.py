"""Play one match: a person against whoever has the other seat, or two at one keyboard."""

import asyncio
from typing import cast

from drawpoker.client.messages import Acted, BetTurn, Deal, Drawn, End, Message, Result, Start, Turn
from drawpoker.client.terminal.seated import Quit, SeatedPerson, move_line
from drawpoker.common.advice.review_text import coach_text
from drawpoker.common.opponents.styles import STYLES
from drawpoker.common.rules.betting import BIG_BLIND, SMALL_BLIND, VARIANTS, limit_spots
from drawpoker.common.rules.words import apart_from_you, score_text
from drawpoker.common.tasks import race


async def play_match(person: SeatedPerson, tell_mistakes: bool = False) -> End:
    """Show the match that the person has joined, and ask for their moves."""
    say, say_in_log, style = person.console.say, person.console.say_in_log, person.console.style
    start = await person.until(Start)
    if isinstance(start, End):
        return start
    person.state.opponent = opponent = apart_from_you(start.opponent)
    has_bets = VARIANTS[start.game].has_bets
    to_draw, to_bet = f"Waiting for {opponent} to draw...", f"Waiting for {opponent} to bet..."
    if start.resumed:
        score = score_text((person.name, opponent), start.score, start.game)
        say(f"You have your seat back: {score}.")
    else:
        say_in_log(f"{opponent} is at the table. Waiting for the deal...")
        if person.console.is_live and not person.state.played:
            say(f"{opponent} is at the table.")
    is_first, is_style = False, has_bets and person.built_in in STYLES
    while True:
        message = await person.next()
        if asked := isinstance(message, Turn | BetTurn):
            message = await person.take_turn(message)
        match message:
            case Deal(hand, first, cards):
                is_first = first == start.seat
                order = "You draw first." if is_first else f"{opponent} draws first."
                if has_bets:
                    mine = BIG_BLIND if is_first else SMALL_BLIND
                    theirs = SMALL_BLIND if is_first else BIG_BLIND
                    order = f"Blinds: you {mine}, {opponent} {theirs}."
                title = style.bold(f"Hand {hand} of {start.hands}")
                say_in_log(f"\n{title} against {opponent}. {order}\n\n{style.hand(cards)}\n")
                if has_bets and is_first:
                    say_in_log(to_bet)
                elif not has_bets and not is_first:
                    say_in_log(to_draw)
            case Drawn() if message.seat == start.seat:
                if not asked:
                    person.show_own_draw(message)
                if is_first or has_bets:
                    say_in_log(f"\n{to_draw if is_first else to_bet}")
            case Drawn():
                say(move_line(opponent, message))
            case Acted():
                if not asked:
                    say(move_line(person.name if message.seat == start.seat else opponent, message))
                player = limit_spots()[message.betting].player
                if player and (player == 1) != is_first:
                    say_in_log(to_draw if message.betting.endswith("/") else to_bet)
            case Result():
                person.show_result(message)
                judged = person.judge_hand(message)
                if tell_mistakes and (line := coach_text(judged, style, is_style)):
                    person.console.say_prose(line)
                await person.pause_on_result(message)
            case End():
                return message


async def play_hotseat(one: SeatedPerson, two: SeatedPerson) -> End:
    """Play the match that both have joined, `one` in seat 1. Return the End that `one` got."""
    console, style = one.console, one.console.style
    start = await one.until(Start)
    if isinstance(start, End):
        return start
    held: dict[SeatedPerson, Message] = {}  # read from a connection, and not yet used
    looking: SeatedPerson | None = None  # whose cards are on the screen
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
            one.show_result(message)
            # A showdown shows all, but after a fold the last one's cards are still a secret.
            await (looking or one).pause_on_result(message)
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
                console.show_for(person.state)
                person.state.is_covered = True
                await _pause(person, f"Press Enter when only {person.name} is looking > ")
                person.state.is_covered = False
                told = " ".join(news if message.pot else news[-1:])
                cards = style.hand(message.cards)
                console.say_in_log(f"\n{told} {style.bold(person.name)}, your cards:\n\n{cards}\n")
            looking, outcome = person, await person.take_turn(message)
            if isinstance(outcome, Drawn | Acted):
                hint = f"{person.name} took a hint. " if person.hinted is message else ""
                news.append(hint + move_line(person.name, outcome))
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

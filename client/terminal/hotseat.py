"""Two people at one keyboard, each with a connection of their own.

Each connection gets the whole hand. The screen follows the first player's until they
have drawn, then the second's, which also has the result.
"""

from drawpoker.client.messages import Drawn, End, Message, Result, Score, Start, Turn
from drawpoker.client.terminal.person import Person, Quit, draw_text


async def play_hotseat(one: Person, two: Person) -> End:
    """Play the match that both have joined, `one` in seat 1. Return the End that `one` got."""
    one.opponent, two.opponent = two.name, one.name
    first, second = one, two
    last: Message = await one.until(Start)
    reader, hands = one, last.hands if isinstance(last, Start) else 0
    for hand in range(1, hands + 1):
        if hand > 1:
            await _pause(first, f"Press Enter when only {first.name} is looking > ")
        reader, last = first, await _turn(first, f"Hand {hand} of {hands}.")
        if isinstance(last, Drawn):
            await _pause(
                second,
                f"Press Enter to hide your cards, and look away to let {second.name} play > ",
            )
            one.console.hide()
            reader, last = second, await _turn(second, draw_text(first.name, last))
        if isinstance(last, Drawn):
            last = await second.until(Result)
        if not isinstance(last, Result):
            break
        one.show_result(last if reader is one else _turned_round(last))
        first, second = second, first
    ends = [
        last if person is reader and isinstance(last, End) else await person.until(End)
        for person in (one, two)
    ]
    return ends[0]


def _turned_round(result: Result) -> Result:
    score = Score(result.score.losses, result.score.wins, result.score.ties)
    return Result(result.hand, 3 - result.seat, result.winner, result.theirs, result.mine, score)


async def _pause(person: Person, prompt: str) -> None:
    if person.console.interactive and await person.console.ask(f"\n{prompt}") in (None, "q"):
        raise Quit


async def _turn(person: Person, news: str) -> Message:
    turn = await person.until(Turn)
    if isinstance(turn, End):
        return turn
    style = person.console.style
    person.console.say(
        f"\n{news} {style.bold(person.name)}, your cards:\n\n{style.hand(turn.cards)}\n"
    )
    return await person.take_turn(turn)

"""One person against whoever has the other seat."""

from drawpoker.client.messages import Deal, Drawn, End, Result, Start, Turn
from drawpoker.client.terminal.person import Person, draw_text


async def play_one_seat(person: Person) -> End:
    """Show the match that the person has joined, and ask for their moves."""
    say, style = person.console.say, person.console.style
    start = await person.until(Start)
    if isinstance(start, End):
        return start
    # An opponent called "You" must not pass for the player in "You win".
    person.opponent = opponent = '"You"' if start.opponent == "You" else start.opponent
    waiting = f"Waiting for {opponent} to draw..."
    say(f"{opponent} is at the table. Waiting for the deal...")
    while True:
        match await person.next():
            case Deal(hand, first, cards):
                order = "You draw" if first == start.seat else f"{opponent} draws"
                title = style.bold(f"Hand {hand} of {start.hands}")
                say(f"\n{title} against {opponent}. {order} first.\n\n{style.hand(cards)}\n")
                if first != start.seat:
                    say(waiting)
            case Turn() as turn:
                outcome = await person.take_turn(turn)
                if isinstance(outcome, End):
                    return outcome
                if isinstance(outcome, Result):  # the hand was played out while we were away
                    person.show_result(outcome)
                elif turn.opponent_drew is None:
                    say(f"\n{waiting}")
            case Drawn() as drawn if drawn.seat == start.seat:
                person.show_own_draw(drawn)
            case Drawn() as drawn:
                say(draw_text(opponent, drawn))
            case Result() as result:
                person.show_result(result)
            case End() as end:
                return end

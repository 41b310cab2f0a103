"""One person against whoever has the other seat."""

from drawpoker.client import words
from drawpoker.client.messages import Acted, BetTurn, Deal, Drawn, End, Result, Start, Turn
from drawpoker.client.terminal.person import Person, bet_text, draw_text
from drawpoker.common.console.review_text import better_text
from drawpoker.common.rules.betting import BIG_BLIND, SMALL_BLIND, VARIANTS, limit_spots


async def play_one_seat(person: Person, tell_mistakes: bool = False) -> End:
    """Show the match that the person has joined, and ask for their moves."""
    say, narrate, style = person.console.say, person.console.narrate, person.console.style
    start = await person.until(Start)
    if isinstance(start, End):
        return start
    # An opponent called "You" must not pass for the player in "You win".
    person.scene.opponent = opponent = '"You"' if start.opponent == "You" else start.opponent
    has_bets = VARIANTS[start.game].has_bets
    to_draw, to_bet = f"Waiting for {opponent} to draw...", f"Waiting for {opponent} to bet..."
    if start.resumed:
        score = words.score_line(start.score, "You", opponent, start.game)
        say(f"You have your seat back: {score}.")
    else:
        narrate(f"{opponent} is at the table. Waiting for the deal...")
        if person.console.is_live and not person.scene.played:
            say(f"{opponent} is at the table.")
    is_first = False
    while True:
        message = await person.next()
        if asked := isinstance(message, Turn | BetTurn):
            message = await person.take_turn(message)
        match message:
            case Deal(hand, first, cards):
                is_first = first == start.seat
                order = "You draw first." if is_first else f"{opponent} draws first."
                if has_bets:
                    mine, theirs = (
                        (BIG_BLIND, SMALL_BLIND) if is_first else (SMALL_BLIND, BIG_BLIND)
                    )
                    order = f"Blinds: you {mine}, {opponent} {theirs}."
                title = style.bold(f"Hand {hand} of {start.hands}")
                narrate(f"\n{title} against {opponent}. {order}\n\n{style.hand(cards)}\n")
                if is_first == has_bets:
                    narrate(to_bet if has_bets else to_draw)
            case Drawn() if message.seat == start.seat:
                if not asked:
                    person.show_own_draw(message)
                if is_first or has_bets:
                    narrate(f"\n{to_draw if is_first else to_bet}")
            case Drawn():
                say(draw_text(opponent, message))
            case Acted():
                if not asked:
                    say(bet_text(person.name if message.seat == start.seat else opponent, message))
                player = limit_spots()[message.betting].player
                if player and (player == 1) != is_first:
                    narrate(to_draw if message.betting.endswith("/") else to_bet)
            case Result():
                person.show_result(message)
                if (mistake := person.coach.hand_ended(message)) and tell_mistakes:
                    say(f"A mistake: {better_text(mistake, style)}.")
                await person.linger(message)
            case End():
                return message

"""Match after match until someone stops, and what is left on the terminal afterwards."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from typing import Any

from drawpoker.client import sentences
from drawpoker.client.errors import ConnectionFailed, Declined
from drawpoker.client.messages import End, Rematch
from drawpoker.client.practice.ladder import next_opponent, suggestion_text
from drawpoker.client.terminal import news
from drawpoker.client.terminal.prompter import Quit
from drawpoker.client.terminal.seated import SeatedPerson
from drawpoker.common.advice.review import is_enough
from drawpoker.common.advice.review_text import lesson_text
from drawpoker.common.advice.skill import skill_text
from drawpoker.common.console.columns import fill
from drawpoker.common.rules.words import YOU
from drawpoker.common.tasks import race

_LOST, _JOIN_AGAIN = "The connection was lost", "To play on, you must both join again."
_GONE: dict[str | None, str] = {
    "left": "has left the table",
    "dropped": "has left the table, or lost the connection",
    "dismissed": "was sent away by the dealer",
}


class MatchSeries:
    """The first of `people` is the one from whose side it is told."""

    def __init__(self, *people: SeatedPerson) -> None:
        self._people = people
        self._host = people[0]
        self._console = self._host.console
        self._ending: list[str] = []  # of the last match
        self._reviewed = 0  # the hands after which the review was last offered
        self._console.show_for(self._host.state)
        self._console.exit_parts = self._exit_parts

    async def play_until_stopped(self, match: Callable[[], Coroutine[Any, Any, End]]) -> int:
        """Return the exit status."""
        host, people = self._host, self._people
        while True:
            status = 0
            try:
                status = self._show_end(await race(match(), host.handle_commands()))
            except Quit:
                return int(any(person.input_ran_out for person in people))
            except Declined as declined:
                self._lose_opponent(declined.cause)
            if status or any(person.leaving for person in people):
                return status or int(any(person.input_ran_out for person in people))
            self._offer_review()
            if not await self._plays_on():
                return 0
            del self._ending[:-1]
            if host.opponent_has_gone:
                host.state.clear_hand()

    def _show_end(self, end: End) -> int:
        state, style = self._host.state, self._console.style
        self._console.show(state, end)
        verdict = [] if state.result_ends_it else [news.end_line(state, end, style)]
        self._ending = [*verdict, news.fairness_line(end, style)]
        return sentences.exit_status(end)

    def _offer_review(self) -> None:
        """One hand is not worth it. In hotseat it would show bluffs."""
        start, review = self._host.state.start, self._host.review
        if start and start.hands > 1 and review.hands > self._reviewed and len(self._people) == 1:
            self._reviewed = review.hands
            self._console.say("Type review to see how well you have played.")

    def _exit_parts(self) -> list[str]:
        host, console = self._host, self._console
        lessons = fill(self._lessons(), console.width)
        return [console.parting(host.state, self._ending), lessons, host.recorder.news]

    def _lessons(self) -> Iterator[str]:
        """Yield the skill if it is known, one mistake, and whom to play next."""
        host, style = self._host, self._console.style
        for person in self._people:
            review = person.review
            if is_enough(review.hands, review.moves) and (skill := review.skill):
                yield ("" if person.name is YOU else f"{person.name}. ") + skill_text(skill)
        mistakes = [(m, one.name) for one in self._people if (m := one.review.costly_mistake)]
        if mistakes:
            yield lesson_text(*max(mistakes, key=lambda pair: pair[0].cost), style)
        name = next_opponent(
            host.game, min(host.review.hands, host.review.moves), host.review.skill
        )
        if host.built_in and name and name != host.built_in:
            yield suggestion_text(host.game, name)

    def _lose_opponent(self, cause: str | None) -> None:
        host = self._host
        host.opponent_has_gone = True
        if host.was_cut_off:  # then the dealer cannot say whether the other has left
            self._console.say(f"{_LOST}. {_JOIN_AGAIN}")
        elif cause != "shutdown":  # which we are about to be told ourselves
            self._console.say(f"{host.state.opponent} {_GONE.get(cause, _GONE['dropped'])}.")

    async def _plays_on(self) -> bool:
        # It is asked anew when the opponent goes, so that Enter fetches no stranger unasked.
        while (answer := await race(self._ask(), self._listen())) is None:
            pass
        return answer

    async def _ask(self) -> bool | None:
        host, interactive = self._host, self._console.interactive
        prompt = "Play another match? (y/N)"
        if interactive:
            start = host.state.start
            does = f"plays on (a new {'match' if start and start.hands > 1 else 'hand'})"
            if host.opponent_has_gone:
                does = "joins the table again" if host.was_cut_off else "finds a new opponent"
            prompt = f"Enter {does}; q stops."
        while (answer := await host.ask(f"\n{prompt} > ")) is not None:
            if answer.lower() in ("y", "yes") or (interactive and not answer):
                return True
            if answer.lower() in ("", "n", "no"):
                break
            self._console.complain("Press Enter, or type q." if interactive else "Type y or n.")
        host.input_ran_out = False
        return False

    async def _listen(self) -> bool | None:
        host, console = self._host, self._console
        try:
            while True:
                message = await host.next()
                if isinstance(message, Rematch) and message.status == "offered":
                    console.say(console.style.bold(f"{host.state.opponent} wants to play on."))
                elif isinstance(message, Rematch) and not host.opponent_has_gone:
                    console.close_prompt()
                    self._lose_opponent(message.cause)
                    return None
        except ConnectionFailed as failure:
            can_go_on = failure.code in ("idle", None)  # `join` will connect again
            if can_go_on and (host.opponent_has_gone or not host.has_rematches):
                await asyncio.Future()
            console.close_prompt()
            if can_go_on:
                host.opponent_has_gone = True
                why = "The dealer has closed the idle table" if failure.code else _LOST
                console.say(f"{why}. {_JOIN_AGAIN}")
                return None
            console.say(f"No more matches: {failure}.")
            self._ending.append(f"No more matches: {failure}.")
            return False

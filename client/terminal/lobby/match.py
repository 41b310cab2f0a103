"""A member's match, in which a challenge can still be answered."""

from drawpoker.client.errors import ConnectionFailed
from drawpoker.client.messages import BetTurn, End, Message, Start, Turn
from drawpoker.client.net.club import Challenge, ClubConnection
from drawpoker.client.practice.recorder import Recorder
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.lobby.news import News
from drawpoker.client.terminal.matches import play_match
from drawpoker.client.terminal.news import fairness_line
from drawpoker.client.terminal.seated import SeatedPerson
from drawpoker.common.advice.review_text import lesson_text
from drawpoker.common.tasks import race
from drawpoker.common.text import sentence


class SeatedMember(SeatedPerson):
    def __init__(
        self,
        console: Console,
        club: ClubConnection,
        game: str,
        recorder: Recorder,
        news: News,
    ) -> None:
        super().__init__(console, club, game, recorder=recorder)
        self.accepted: Challenge | None = None  # for which they have left this match
        self._club = club
        self._news = news

    async def play(self) -> End | None:
        """Return None if we come back from a drop to find that the dealer has no such match."""
        self.console.show_for(self.state)
        self.console.show_scene(None)
        self.console.clear_news()
        try:
            end = await race(play_match(self), self.handle_commands())
        except ConnectionFailed as failure:
            if failure.code != "bad_token":
                raise
            await self._club.sign_in_again()
            return None
        self.console.show(self.state, end)
        return end

    def summary(self, end: End) -> list[str]:
        """Return what belongs in the lobby: a false deal, and the costliest move."""
        lines = [fairness_line(end, self.console.style)] if end.mismatch else []
        if mistake := self.review.costly_mistake:
            lines.append(lesson_text(mistake, self.name, self.console.style))
        return lines

    async def next(self) -> Message:
        if isinstance(message := await super().next(), Start):
            is_house = message.opponent_kind == "house"
            self.built_in = message.opponent if is_house else None
            self.console.has_talk = message.opponent_kind in ("person", "guest")
            if not message.rated:
                self.console.say("This match is not rated.")
        return message

    async def run_command(self, command: str, turn: Turn | BetTurn | None) -> None:
        word, _, name = command.partition(" ")
        if word.lower() not in ("accept", "decline"):
            await super().run_command(command, turn)
            return
        try:
            if word.lower() == "decline":
                self._news.decline(name.strip())
            else:
                self.accepted = self._news.find_challenge(name.strip())
                await self.leave()
        except ValueError as error:
            self.console.complain(sentence(error))

"""poker-client --drill: one position after another, with no dealer."""

import argparse
import time
from collections.abc import Iterable
from functools import partial
from random import Random

from drawpoker.client.messages import BetTurn, Turn, turn_at
from drawpoker.client.options import login_name
from drawpoker.client.practice.drills import HOUR, Drill, Drills
from drawpoker.client.practice.lines import RecordLine
from drawpoker.client.practice.record_file import Record, default_record
from drawpoker.client.practice.recorder import Recorder
from drawpoker.client.terminal.console import Console
from drawpoker.client.terminal.prompter import Prompter, Quit
from drawpoker.common.advice.advice_text import story_text
from drawpoker.common.advice.judge import Judged, judge
from drawpoker.common.advice.review_text import mistake_text, move_text
from drawpoker.common.errors import warn
from drawpoker.common.rules.words import YOU
from drawpoker.common.text import counted, safe

_POSITIONS = 10
_SOURCES = {
    "mistake": "You went wrong here before.",
    "again": "Once more.",
    "leak": "A new position, of a kind that costs you.",
    "fresh": "A new position.",
}


def drill_for(args: argparse.Namespace, console: Console, recorder: Recorder) -> "Pupil":
    lines: Iterable[RecordLine] = ()
    if not args.no_record:
        record = Record(args.record or default_record(), partial(warn, "poker-client"))
        recorder.player = record.choose(next(iter(args.name), None), login_name())
        if not args.name and recorder.player != login_name():
            console.say_prose(f"These drills are {safe(recorder.player)}'s; --name chooses whose.")
        lines = record.lines_of(recorder.player)
    drills = Drills(args.game, lines, int(time.time()), Random(args.seed))
    return Pupil(console, drills, recorder, args.hands or _POSITIONS)


class Pupil(Prompter):
    def __init__(self, console: Console, drills: Drills, recorder: Recorder, count: int) -> None:
        super().__init__(console, drills.game)
        self._drills = drills
        self._recorder = recorder
        self._count = count
        self._right = self._wrong = 0
        self.state.opponent = "Opponent"
        console.show_for(self.state)
        console.exit_parts = self._exit_parts

    async def run(self) -> int:
        for number in range(1, self._count + 1):
            drill = self._drills.next()
            self._show(drill, number)
            if (move := await self.ask_move(turn_at(drill.situation))) is None:
                break
            self._answer(judge(drill.situation, move), number)
            await self.console.hold(partial(self._until_enter, number))
            self.console.clear_news()
        return 0

    async def run_command(self, command: str, turn: Turn | BetTurn | None) -> None:
        if command.lower() == "hint" and turn:
            self.console.complain("Make your move first; the costs come after it.")
        else:
            await super().run_command(command, turn)

    async def _until_enter(self, number: int) -> None:
        prompt = "Enter goes on." if number < self._count else "Enter ends the drill."
        if await self.ask(prompt) is None:
            raise Quit

    def _show(self, drill: Drill, number: int) -> None:
        self.state.show_position(drill.situation)
        self._set_heading(number)
        story = f"{_SOURCES[drill.source]} {story_text(drill.situation, YOU)}"
        self.console.show_drill(self.state, f"Drill {number} of {self._count}", story)

    def _answer(self, judged: Judged, number: int) -> None:
        console, (situation, move, _, leak) = self.console, judged
        rest = self._drills.answered(self._recorder.add("drill", self.game, [judged]))
        console.clear_news()
        if leak:
            self._wrong += 1
            verdict = mistake_text(judged.as_mistake(), console.style)
        else:
            self._right += 1
            verdict = f"Right: to {move_text(situation, move, console.style)} is good here."
            if rest and self._recorder.is_keeping:
                verdict += f" This one comes back in {counted(round(rest / HOUR / 24), 'day')}."
        self._set_heading(number)
        console.say_prose(verdict)
        console.hint(situation)

    def _set_heading(self, number: int) -> None:
        score = f"{self._right} right, {self._wrong} wrong"
        self.state.heading = f"Drill {number} of {self._count}", score

    def _exit_parts(self) -> list[str]:
        if not (answers := self._right + self._wrong):
            return []
        text = f"You got {self._right} of {answers} right."
        if (due := self._drills.due) and self._recorder.is_keeping:
            text += f" {counted(due, 'mistake')} still to practise: run the drill again."
        return [text, self._recorder.news]

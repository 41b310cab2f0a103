"""Tell an Enter that answers a question from one that came early, bounced or is held down."""

from math import inf

SETTLE_SECONDS = 0.45  # Enter answers nothing so soon after a question, or after itself
SURPRISE_SECONDS = 2  # nor does Enter alone, so soon after it has changed its meaning
_PAUSE_SECONDS = 1.5  # between two keys of one line
# A held key starts to repeat after a delay, and then repeats quickly.
USUAL_DELAY = 0.7
LONGEST_DELAY = 2.2
_REPEAT_SECONDS = 0.12


class EnterGuard:
    """It is told of questions and keys, each with its time in seconds."""

    def __init__(self) -> None:
        self._opens = -inf
        self._opens_alone = -inf  # for an Enter with no other key before it
        self._last_key = -inf
        self._last_enter = -inf  # unless another key has come since
        self._early_until = -inf  # while keys may belong to a line begun before the question
        self._due = inf  # when an Enter counts, if no key follows it

    def question(self, now: float, is_typing: bool = False) -> None:
        self._opens, self._due = max(self._opens, now + SETTLE_SECONDS), inf
        if is_typing:
            self._early_until = self._last_key + _PAUSE_SECONDS

    def surprise(self, now: float) -> None:
        """What Enter was good for has gone from the screen: a page, or an unanswered question."""
        self._opens_alone = now + SURPRISE_SECONDS

    def key(self, now: float) -> None:
        """Any key but Enter."""
        self._last_key, self._due = now, inf
        self._last_enter = self._opens_alone = -inf
        if self.is_early(now):
            self._early_until = now + _PAUSE_SECONDS

    def enter(self, now: float, may_answer: bool) -> None:
        if not (may_answer and self.is_open(now)):
            self._due = inf
        elif now < self._last_enter + LONGEST_DELAY:
            self._due = now + _REPEAT_SECONDS  # it may be the first repeat, so wait for a second
        else:
            self._due = now
        self._last_key = self._last_enter = now
        self._opens, self._early_until = max(self._opens, now + SETTLE_SECONDS), -inf
        self._opens_alone = max(self._opens_alone, now + USUAL_DELAY)

    def take_answer(self, now: float) -> bool:
        """Say, once, that an Enter counts."""
        if is_due := now >= self._due:
            self._due = inf
        return is_due

    def is_early(self, now: float) -> bool:
        return now < self._early_until

    def is_open(self, now: float) -> bool:
        return now >= max(self._opens, self._opens_alone, self._early_until) and self._due == inf

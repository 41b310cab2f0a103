"""The line that is being typed, and what the arrow keys make of it."""

from collections.abc import Sequence

from drawpoker.client.terminal.prompt import marked_by

_LONGEST = 300


class Entry:
    def __init__(self) -> None:
        self.text = ""
        self.cursor: int | None = None  # the card that the arrow keys have reached

    @property
    def is_talk(self) -> bool:
        """It is, or may yet become, a line of talk."""
        return bool(self.text) and "say ".startswith(self.text.lstrip().lower()[:4])

    def take(self) -> str:
        text, self.text, self.cursor = self.text.strip(), "", None
        return text

    def add(self, text: str) -> None:
        self.text, self.cursor = (self.text + text).lstrip()[:_LONGEST], None

    def press(self, key: str, cards: Sequence[int], actions: Sequence[str]) -> None:
        """`cards` or `actions` are what there is to choose from, if anything."""
        if key in ("up", "down"):  # what many terminals send for the mouse wheel
            return
        step = {"left": -1, "right": 1}.get(key, 0)
        if self.is_talk:
            self._edit(key)
        elif actions and step:
            at = actions.index(self.text) + step if self.text in actions else min(step, 0) + 1
            self.text = actions[max(0, min(at, len(actions) - 1))]
        elif cards and step:
            self.cursor = min(step, 0) % 5 if self.cursor is None else (self.cursor + step) % 5
        elif cards and self.cursor is None and self.text + key == " ":
            self.cursor = 0
        elif cards and self.cursor is not None and key == " ":
            places = {cards.index(card) for card in marked_by(self.text, cards)} ^ {self.cursor}
            self.text = "".join(f"{place + 1} " for place in sorted(places))
        else:
            self._edit(key)

    def _edit(self, key: str) -> None:
        self.cursor = None
        if key == "backspace":
            self.text = self.text[:-1]
        elif key == "word":
            self.text = "".join(self.text.rstrip().rpartition(" ")[:2])
        elif key in ("clear", "escape"):
            self.text = ""
        elif len(key) == 1:
            self.add(key)

"""A figure that the solution stores for each final hand, averaged over an exchange's draws."""

import struct
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from drawpoker.common.solution.draws import DrawSums, rank_classes
from drawpoker.common.solution.solution_file import read_array


class DrawTable:
    """Its numbers come by final group, then cards drawn, then setting."""

    def __init__(self, values: Sequence[int]) -> None:
        tops = read_array("final_tops", "I")
        width = len(values) // len(tops)
        numbers = [
            int.from_bytes(struct.pack(f"<{width}Q", *values[start : start + width]), "little")
            for start in range(0, len(values), width)
        ]
        self._sums = DrawSums(numbers[bisect_left(tops, value)] for value, _, _ in rank_classes())
        self._layout = struct.Struct(f"<{width // 6}Q")
        self._mask = (1 << 8 * self._layout.size) - 1

    def sums(self, cards: Sequence[int]) -> list[tuple[int, ...]]:
        """For each way to exchange, return the sum over its draws in each setting."""
        totals = enumerate(self._sums.of(cards))
        return [self._by_setting(total, 5 - kept.bit_count()) for kept, total in totals]

    def mean(self, kept: Sequence[int], gone: Sequence[int], drew: int, setting: int) -> float:
        """Return the mean over the hands that hold `kept` and none of `gone`."""
        total, hands = self._sums.without(kept, gone)
        return self._by_setting(total, drew)[setting] / hands

    def _by_setting(self, total: int, drew: int) -> tuple[int, ...]:
        size = self._layout.size
        part = total >> 8 * size * drew & self._mask
        return self._layout.unpack(part.to_bytes(size, "little"))


@cache
def draw_table(name: str) -> DrawTable:
    return DrawTable(read_array(name, "H"))

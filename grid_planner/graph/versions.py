"""Arrays that never change, whose edited copies cost only as much as the edits.

A copy reuses the memory of an earlier version that nobody holds any more. Only the windows in which
the two differ are then written.
"""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.grid import Window

LONGEST_HISTORY = 64  # Edits that a version remembers.
MOST_BLOCKS = 4  # Of memory, in use or not, that a family of versions keeps track of.


@dataclass(frozen=True, eq=False)
class Edit:
    windows: Sequence[Window]
    number: int  # How many came before it.


History = tuple[Edit, ...]  # The edits that led to a version, oldest first.


def windows_between(first: History, second: History) -> list[Window] | None:
    """Where two versions may differ, or None if they remember no common past."""
    windows: list[Window] = []
    older, newer = list(first), list(second)
    while older and newer and older[-1] is not newer[-1]:
        windows += (older if older[-1].number > newer[-1].number else newer).pop().windows
    return windows if older and newer else None


@dataclass(eq=False)
class _Block:
    """Memory, the history of what it holds, and the arrays through which that was lent out."""

    memory: Sequence[NDArray[Any]]
    history: History
    loans: Sequence["weakref.ref[NDArray[Any]]"]


class Version:
    """Two-dimensional arrays of one shape. Whoever makes a version fills it before sharing it."""

    def __init__(
        self, memory: Sequence[NDArray[Any]], history: History = (), parent: "Version | None" = None
    ) -> None:
        self.history = history or (Edit((), 0),)
        # A view keeps its array alive, not only the memory, if that array is over a plain buffer.
        self.arrays = [np.asarray(each.data) for each in memory]
        self._blocks: list[_Block] = parent._blocks if parent else []
        self._lock: Lock = parent._lock if parent else Lock()
        with self._lock:
            self._blocks.append(_Block(memory, self.history, list(map(weakref.ref, self.arrays))))
            del self._blocks[:-MOST_BLOCKS]

    def edited(self, windows: Sequence[Window]) -> "Version":
        """A copy, which the caller may change within these windows."""
        history = (*self.history[1 - LONGEST_HISTORY :], Edit(windows, self.history[-1].number + 1))
        if (block := self._take_spare()) is None:
            return Version([array.copy() for array in self.arrays], history, self)
        stale = windows_between(block.history, self.history)
        for window in [(slice(None), slice(None))] if stale is None else stale:
            for memory, array in zip(block.memory, self.arrays, strict=True):
                memory[window] = array[window]
        return Version(block.memory, history, self)

    def _take_spare(self) -> _Block | None:
        with self._lock:
            for block in reversed(self._blocks):
                if all(loan() is None for loan in block.loans):
                    self._blocks.remove(block)
                    return block
        return None

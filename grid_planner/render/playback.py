"""A trace as frames, with cells merged into square blocks so that a frame's size is bounded."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.grid import Floats, Ints
from grid_planner.search.trace import NEVER, Events, Trace, Tree

ROUTE_POINTS = 2000  # A longer route back to the start is drawn from every second cell, and so on.
SMALL_SEARCH = 400  # Cells, up to which each can show its own figures.


@dataclass(frozen=True, eq=False)
class Frame:
    """A search after `step` of its `steps`.

    `open` and `closed` are the (column, row) of blocks that are `block` cells wide, and `order`
    says from 0 to 1 when each closed one was closed. `route` leads from the current cell back to
    the start. `details` has the g, h and parent of each cell, for a small search, and `figures`
    says which of f, g and h to show.
    """

    step: int
    steps: int
    block: int
    open: Ints
    closed: Ints
    order: Floats
    route: Ints
    details: tuple[Events, ...] = ()
    figures: str = ""
    tree: Tree | None = None  # Of a search over poses, whose first `step` arcs are closed.

    @property
    def finished(self) -> bool:
        return self.step == self.steps


class Playback:
    """Frames of one trace. A block is open while any of its cells is."""

    def __init__(self, trace: Trace, block: int = 1) -> None:
        self.trace, self.block = trace, block
        opened, closed = trace.opened, trace.closed
        self._blocks, (opened_ids, closed_ids) = _number(block, opened.cells, closed.cells)
        self._opens, self._closes = np.full((2, len(self._blocks)), NEVER, np.int32)
        self._open_until = np.zeros(len(self._blocks), np.int32)
        np.minimum.at(self._opens, opened_ids, opened.step)
        np.maximum.at(self._open_until, opened_ids, opened.until)
        np.minimum.at(self._closes, closed_ids, closed.step)
        self._by_closing = np.argsort(self._closes)

        # For each closing, the closing of its parent, or of an ancestor on very long routes.
        cells, (own, parents) = _number(1, closed.cells, closed.parents)
        closing = np.full(len(cells), NEVER, np.int32)
        np.minimum.at(closing, own, closed.step - 1)
        self._ancestor = closing[parents]
        longest = min(trace.steps, float(closed.g.max()))
        for _ in range(math.ceil(math.log2(max(longest / ROUTE_POINTS, 1)))):
            self._ancestor = self._ancestor[self._ancestor]

    @classmethod
    def within(cls, trace: Trace, budget: int) -> "Playback":
        """The finest playback whose frames hold at most `budget` blocks."""
        return cls(trace, merge_cells(trace.opened.cells, budget)[1])

    def frame(self, step: int) -> Frame:
        trace = self.trace
        is_open = (self._opens <= step) & (step < self._open_until)
        closed = self._by_closing[((self._closes <= step) & ~is_open)[self._by_closing]]
        route = [step - 1] if step else []
        while route and route[-1] and len(route) <= 2 * ROUTE_POINTS:
            route.append(self._ancestor[route[-1]])
        small = not trace.tree and self.block == 1 and len(self._blocks) <= SMALL_SEARCH
        return Frame(
            step,
            trace.steps,
            self.block,
            self._blocks[is_open],
            self._blocks[closed],
            self._closes[closed] / trace.steps,
            trace.closed.cells[route].astype(np.intp),
            (trace.open_at(step), trace.closed_at(step)) if small else (),
            trace.algorithm.figures,
            trace.tree,
        )

    def paced(self, most: int) -> list[int]:
        """Every step, or `most` of them spread evenly, from none to all."""
        steps = np.linspace(0, self.trace.steps, min(most, self.trace.steps + 1))
        return [round(step) for step in steps]


def merge_cells(cells: NDArray[Any], budget: int) -> tuple[Ints, int]:
    """At most `budget` blocks that cover the cells, and their width: as small as can be found."""
    cells = blocks = _number(1, cells)[0]
    block = 1
    while len(blocks) > budget:
        block = max(block + 1, int(block * math.sqrt(len(blocks) / budget)))
        blocks = _number(block, cells)[0]
    return blocks, block


def _number(block: int, *groups: NDArray[Any]) -> tuple[Ints, list[Ints]]:
    """The distinct blocks of the first group of cells, and each cell's index among them."""
    low = [int(axis.min()) // block for axis in groups[0].T]
    width, height = (
        int(axis.max()) // block + 1 - start for axis, start in zip(groups[0].T, low, strict=True)
    )
    keys = [(y // block - low[1]) * width + x // block - low[0] for x, y in (g.T for g in groups)]
    used = np.zeros(width * height, bool)
    used[keys[0]] = True
    distinct = np.flatnonzero(used)
    numbers = np.empty(used.size, np.intp)
    numbers[distinct] = np.arange(len(distinct))
    return np.column_stack(np.divmod(distinct, width)[::-1]) + low, [numbers[key] for key in keys]

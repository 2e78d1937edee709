"""A nearly perfect heuristic, read from an earlier search that ran from the goal to the start.

That search knows the exact cost to the goal of each cell that it closed. Where costs have risen
since, these are still lower bounds. Where they have fallen, a route may gain, so each such window
counts as a shortcut that can be reached in a straight line and crossed for nothing.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import DIAGONAL, STRAIGHT, GridGraph
from cython.cimports.grid_planner.kernels.search.workspace import Workspace
from cython.cimports.libc.stdint import INT64_MAX, int64_t
from cython.cimports.libc.stdlib import abs as c_abs


class CostToGo:
    """`tree` holds an A* search towards `start` that closed every cell with f under `limit`.

    `limit` is in cell lengths. `cheaper` holds windows of the bordered array.
    """

    def __init__(
        self, graph: GridGraph, tree: Workspace, start: cython.int, limit: float, cheaper: list
    ) -> None:
        self.tree, self.limit = tree, int(limit * STRAIGHT)
        self.stride, self.diagonals = graph.stride, graph.connectivity == 8
        self.start_y, self.start_x = divmod(start, graph.stride)
        found = []
        for rows, columns in cheaper:
            # A cell that was freed also allows the diagonal steps beside it.
            box = Shortcut(columns.start - 1, rows.start - 1, columns.stop, rows.stop, INT64_MAX)
            for y in range(box.bottom, box.top + 1):
                for x in range(box.left, box.right + 1):
                    box.least = min(box.least, self.as_searched(x, y))
            found.append((box.least, box.left, box.bottom, box.right, box.top))

        # Those nearest to the goal matter most. The last place holds all that are left, as one.
        for least, left, bottom, right, top in sorted(found):
            if self.count < MOST_SHORTCUTS:
                self.shortcuts[self.count] = Shortcut(left, bottom, right, top, least)
                self.count += 1
            else:
                last = cython.address(self.shortcuts[MOST_SHORTCUTS - 1])
                last.left, last.bottom = min(last.left, left), min(last.bottom, bottom)
                last.right, last.top = max(last.right, right), max(last.top, top)

    def length(self, dx: cython.int, dy: cython.int) -> int64_t:
        diagonal: int64_t = min(dx, dy) if self.diagonals else 0
        return (dx + dy - 2 * diagonal) * STRAIGHT + diagonal * DIAGONAL

    def as_searched(self, x: cython.int, y: cython.int) -> int64_t:
        """A cell that was not closed had an f of `limit` or more, which bounds its cost too."""
        to_start = self.length(c_abs(x - self.start_x), c_abs(y - self.start_y))
        return min(self.tree.g(y * self.stride + x), self.limit - to_start)

    def bound(self, x: cython.int, y: cython.int) -> int64_t:
        """At most the cost from a cell of the bordered array to the goal."""
        h = self.as_searched(x, y)
        for index in range(self.count):
            box = cython.address(self.shortcuts[index])
            if box.least >= h:
                break
            dx, dy = max(box.left - x, x - box.right, 0), max(box.bottom - y, y - box.top, 0)
            h = min(h, box.least + self.length(dx, dy))
        return h

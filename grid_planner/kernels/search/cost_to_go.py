"""A nearly perfect heuristic, read from an earlier search that ran from the goal to the start.

That search knows the exact cost to the goal of each cell that it closed. Where costs have risen
since, these are still lower bounds.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import STRAIGHT, GridGraph, free_length
from cython.cimports.grid_planner.kernels.search.workspace import Workspace
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import abs as c_abs


class CostToGo:
    """`tree` holds an A* search towards `start` that closed every cell with f under `limit`.

    `limit` is in cell lengths.
    """

    def __init__(self, graph: GridGraph, tree: Workspace, start: cython.int, limit: float) -> None:
        self.tree, self.limit = tree, int(limit * STRAIGHT)
        self.stride, self.diagonals = graph.stride, graph.connectivity == 8
        self.start_y, self.start_x = divmod(start, graph.stride)

    def bound(self, x: cython.int, y: cython.int) -> int64_t:
        """At most the cost that there was from a cell of the bordered array to the goal.

        A cell that was not closed had an f of `limit` or more, which bounds its cost too.
        """
        to_start = free_length(c_abs(x - self.start_x), c_abs(y - self.start_y), self.diagonals)
        return min(self.tree.g(y * self.stride + x), self.limit - to_start)

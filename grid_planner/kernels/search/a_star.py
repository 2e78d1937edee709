"""A* (Hart, Nilsson and Raphael, 1968): always close the open cell of least f = g + h.

g is the cost from the start, and h the heuristic. With h = 0, this is Dijkstra's algorithm.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import NOWHERE
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic
from cython.cimports.grid_planner.kernels.search.kernel import Kernel, Problem
from cython.cimports.libc.stdint import int64_t


class AStar(Kernel):
    def __init__(self, problem: Problem, heuristic: Heuristic) -> None:
        Kernel.__init__(self, problem, heuristic)
        # If h overestimates, the best route is not promised, so reopening would be wasted work.
        self.reopens = heuristic.is_admissible(self.graph)
        self.relax(self.start, self.start, 0, 0)

    def run(self, until: cython.Py_ssize_t) -> cython.int:
        while self.expanded < until:
            cell = self.open.pop()
            if cell == NOWHERE:
                return True  # The open list is empty: there is no path.
            if self.nodes.is_closed(cell):
                continue  # An old entry, from before a better route to this cell was found.
            self.close(cell)
            if cell == self.goal:
                return True
            self.expand(cell)
        return False

    def close(self, cell: cython.int) -> cython.int:
        self.nodes.close(cell)
        self.expanded += 1
        self.heuristic.review(cell, self.expanded)
        return self.record_closing(cell) if self.recording else 0

    def expand(self, cell: cython.int) -> cython.int:
        so_far = self.nodes.g(cell)
        for direction in range(8):
            neighbour = self.graph.neighbour(cell, direction)
            g = so_far + self.graph.step_cost(cell, direction)
            if g < self.nodes.g(neighbour) and self.graph.can_step(cell, direction):
                self.relax(cell, neighbour, g, direction)
        return 0

    def relax(
        self, parent: cython.int, cell: cython.int, g: int64_t, direction: cython.int
    ) -> cython.int:
        """Take a better route to a cell, and put that on the open list."""
        if self.nodes.is_closed(cell) and not self.reopens:
            return 0
        self.nodes.reach(cell, g, direction)
        self.open.push(cell, self.priority(cell))
        return self.record_opening(cell, parent) if self.recording else 0

    def priority(self, cell: cython.int) -> int64_t:
        return self.nodes.g(cell) + self.heuristic.estimate(cell)

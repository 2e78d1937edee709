"""Breadth-first search: close cells in the order in which they were opened."""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import STRAIGHT, straight_first
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic, Metric
from cython.cimports.grid_planner.kernels.search.kernel import Kernel, Problem
from cython.cimports.libc.stdint import int64_t


class BreadthFirst(Kernel):
    """Finds the fewest steps. A cell's g is its depth."""

    def __init__(self, problem: Problem) -> None:
        Kernel.__init__(self, problem, Heuristic(Metric.ZERO))
        self.queue = np.empty(4096, np.intc)
        self.visit(self.start, self.start, 0, 0)

    def run(self, until: cython.Py_ssize_t) -> cython.int:
        while self.expanded < until:
            if self.head == self.tail:
                return True
            cell = self.queue[self.head]
            self.head += 1
            self.expanded += 1
            if self.recording:
                self.record_closing(cell)
            if cell == self.goal:
                return True
            if self.tail + 8 > self.queue.shape[0]:
                with cython.gil:
                    self.make_room()

            self.fetch_ahead(cell, self.nodes.arrival(cell))
            for number in range(8):
                direction = straight_first(number)  # That keeps needless zigzags out of the path.
                neighbour = self.graph.neighbour(cell, direction)
                if not self.nodes.is_reached(neighbour) and self.graph.can_step(cell, direction):
                    self.visit(cell, neighbour, self.nodes.g(cell) + STRAIGHT, direction)
        return False

    def visit(
        self, parent: cython.int, cell: cython.int, g: int64_t, direction: cython.int
    ) -> cython.int:
        self.nodes.reach(cell, g, direction)
        self.queue[self.tail] = cell
        self.tail += 1
        return self.record_opening(cell, parent) if self.recording else 0

    def make_room(self) -> cython.int:
        waiting = np.asarray(self.queue)[self.head : self.tail]
        self.queue = np.concatenate([waiting, np.empty(65536 + 8 * len(waiting), np.intc)])
        self.head, self.tail = 0, len(waiting)
        return 0

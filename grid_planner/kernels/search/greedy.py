"""Greedy best-first search: A* that orders its open list by h alone."""

import cython
from cython.cimports.grid_planner.kernels.search.a_star import AStar
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic
from cython.cimports.grid_planner.kernels.search.kernel import Problem
from cython.cimports.libc.stdint import int64_t


class Greedy(AStar):
    """Closes the cell that looks nearest to the goal, whatever it cost to get there."""

    def __init__(self, problem: Problem, heuristic: Heuristic) -> None:
        AStar.__init__(self, problem, heuristic)
        self.reopens = False

    def priority(self, cell: cython.int) -> int64_t:
        return self.heuristic.estimate(cell)

"""Jump point search (Harabor and Grastien, 2011), in its form that cuts no corners.

Of all equally short routes, only the one that takes its diagonal steps first is followed. It can
turn only just past a corner, so the search jumps over the cells between. With the jumps stored in
a table, this is JPS+.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import (
    DIAGONAL,
    STRAIGHT,
    bit,
    is_diagonal,
    turned,
)
from cython.cimports.grid_planner.kernels.search.a_star import AStar
from cython.cimports.grid_planner.kernels.search.bits import lowest_bit
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic
from cython.cimports.grid_planner.kernels.search.jumps import Jumps
from cython.cimports.grid_planner.kernels.search.kernel import Problem
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import abs as c_abs


class JumpPoint(AStar):
    """A* whose successors are jump points. It finds the shortest length and ignores costs."""

    def __init__(self, problem: Problem, heuristic: Heuristic, jumps: Jumps) -> None:
        AStar.__init__(self, problem, heuristic)
        self.jumps = jumps
        self.nodes.keep_parents()
        self.nodes.parents[self.start] = self.start

    def expand(self, cell: cython.int) -> cython.int:
        to_x = self.heuristic.goal_x - cell % self.graph.stride
        to_y = self.heuristic.goal_y - cell // self.graph.stride
        directions = self.directions(cell)
        while directions:
            direction = lowest_bit(directions)
            directions -= bit(direction)
            dx, dy = self.graph.dx[direction], self.graph.dy[direction]
            steps = self.jumps.length(cell, direction)

            # Stop at the goal, or on a diagonal where a straight jump could lead to it.
            if is_diagonal(direction):
                level = min(to_x * dx, to_y * dy)
            else:
                level = to_x * dx + to_y * dy if to_x * dy == to_y * dx else 0
            if 0 < level <= c_abs(steps):
                steps = level

            if steps > 0:
                target = cell + steps * self.graph.offsets[direction]
                step: int64_t = DIAGONAL if is_diagonal(direction) else STRAIGHT
                g = self.nodes.g(cell) + steps * step
                if g < self.nodes.g(target):
                    self.relax(cell, target, g, direction)
                    if not self.nodes.is_closed(target):
                        self.nodes.parents[target] = cell
        return 0

    def priority(self, cell: cython.int) -> int64_t:
        """Landmarks leave many cells tied. Adding 0.003 % to h favours those nearer the goal."""
        h = self.heuristic.estimate(cell)
        return self.nodes.g(cell) + h + (h // 2**15 if self.heuristic.active else 0)

    def directions(self, cell: cython.int) -> cython.int:
        """The set of directions in which a route that takes its diagonals first can go on."""
        if cell == self.start:
            return 0xFF
        arrival = self.nodes.arrival(cell)
        if is_diagonal(arrival):
            return bit(arrival) | bit(turned(arrival, -1)) | bit(turned(arrival, 1))
        return bit(arrival) | self.jumps.forced(cell, arrival)

    def parent(self, cell: cython.int) -> cython.int:
        return self.nodes.parents[cell]

"""Jump point search (Harabor and Grastien, 2011), in its form that cuts no corners.

Of all equally short routes, only the one that takes its diagonal steps first is followed. It can
turn only just past a corner, so the search jumps over the cells between. With the jumps stored in
a table, this is JPS+.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import (
    DIAGONAL,
    STRAIGHT,
    GridGraph,
    bit,
    is_diagonal,
    straight_first,
    turned,
)
from cython.cimports.grid_planner.kernels.search.a_star import AStar
from cython.cimports.grid_planner.kernels.search.bits import lowest_bit
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic
from cython.cimports.grid_planner.kernels.search.kernel import Problem
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import abs as c_abs


class Jumps:
    """How far one can jump from a cell: read from a table of `tabulate`, or scanned on demand."""

    def __init__(self, graph: GridGraph, table: np.ndarray | None = None) -> None:
        self.graph, self.table, self.stored = graph, table, table is not None
        # A scan stops early, so that a short query does not pay for a huge open map.
        self.reach = 32767 if self.stored else 64

    @staticmethod
    def tabulate(graph: GridGraph) -> np.ndarray:
        """Every jump, as `table[cell, direction]`."""
        table = np.zeros((graph.size, 8), np.short)
        jumps: Jumps = Jumps(graph, table)
        with cython.nogil:
            # Filled against its direction, each scan meets a stored jump after one step.
            # Diagonal jumps depend on the straight ones, so they come second.
            for number in range(8):
                direction = straight_first(number)
                for index in range(graph.size):
                    cell = graph.size - 1 - index if graph.offsets[direction] > 0 else index
                    if graph.is_passable(cell):
                        jumps.table[cell, direction] = jumps.scan(cell, direction)
        return table

    def length(self, cell: cython.int, direction: cython.int) -> cython.int:
        """The steps to the next jump point or, if a wall comes first, minus the steps to it."""
        return self.table[cell, direction] if self.stored else self.scan(cell, direction)

    def scan(self, cell: cython.int, direction: cython.int) -> cython.int:
        left, right = turned(direction, 1), turned(direction, -1)
        for steps in range(1, self.reach + 1):
            if not self.graph.can_step(cell, direction):
                return 1 - steps
            cell = self.graph.neighbour(cell, direction)
            if is_diagonal(direction):
                if self.length(cell, right) > 0 or self.length(cell, left) > 0:
                    return steps
            elif self.forced(cell, direction):
                return steps
            if self.stored:
                rest = self.table[cell, direction]
                if c_abs(rest) < self.reach:
                    return rest + 1 if rest > 0 else rest - 1
                break
        return self.reach

    def forced(self, cell: cython.int, direction: cython.int) -> cython.int:
        """The directions that open up at `cell` if a straight jump has just passed a corner."""
        here, behind = (
            self.graph.moves[cell],
            self.graph.moves[cell - self.graph.offsets[direction]],
        )
        left = here & ~behind & bit(turned(direction, 2))
        right = here & ~behind & bit(turned(direction, -2))
        if not left | right:
            return 0
        left_ahead = bit(turned(direction, 1)) if left else 0
        right_ahead = bit(turned(direction, -1)) if right else 0
        return left | left_ahead | right | right_ahead


class JumpPoint(AStar):
    """A* whose successors are jump points. It finds the shortest length and ignores costs."""

    def __init__(self, problem: Problem, heuristic: Heuristic, jumps: Jumps) -> None:
        AStar.__init__(self, problem, heuristic)
        self.jumps = jumps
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

"""Jump point search (Harabor and Grastien, 2011), in its form that cuts no corners.

Of all equally short routes, only the one that takes its diagonal steps first is followed. It can
turn only just past a corner, so the search jumps over the cells between. With the jumps stored in
a table, this is JPS+.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import (
    DIAGONAL,
    NOWHERE,
    STRAIGHT,
    bit,
    is_diagonal,
    turned,
)
from cython.cimports.grid_planner.kernels.search.batched import BatchedAStar
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic
from cython.cimports.grid_planner.kernels.search.intrinsics import lowest_bit
from cython.cimports.grid_planner.kernels.search.jumps import Jumps
from cython.cimports.grid_planner.kernels.search.kernel import Problem
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import abs as c_abs


class JumpPoint(BatchedAStar):
    """A* whose successors are jump points. It finds the shortest length and ignores costs.

    If it is `exact`, it closes no cells in batches.
    """

    def __init__(
        self, problem: Problem, heuristic: Heuristic, jumps: Jumps, exact: cython.bint
    ) -> None:
        BatchedAStar.__init__(self, problem, heuristic, False)
        self.batch_size = 4 if heuristic.count else MOST_JUMPING
        self.width *= 4  # Jump points lie further apart than cells.
        self.jumps, self.may_batch = jumps, not exact
        self.nodes.keep_parents()
        self.nodes.parents[self.start] = self.start
        if self.may_batch:  # At once, as there is no straight line of cells to keep to.
            self.start_batching()

    def expand(self, cell: cython.int) -> cython.int:
        return self.land(self.jump(cell, self.found))

    def expand_batch(self, count: cython.int) -> cython.int:
        closed = count
        end: cython.pointer(Jump) = self.found
        for index in range(count):
            if self.nodes.is_closed(self.batch[index]):
                self.batch[index], closed = NOWHERE, closed - 1
            else:
                self.nodes.close(self.batch[index])
                end = self.jump(self.batch[index], end)
        self.land(end)
        return closed

    def jump(self, cell: cython.int, end: cython.pointer(Jump)) -> cython.pointer(Jump):
        """Add the jumps from a cell to `found`, and return its new end."""
        x, y = cell % self.graph.stride, cell // self.graph.stride
        to_x, to_y = self.heuristic.goal_x - x, self.heuristic.goal_y - y
        so_far, directions = self.nodes.g(cell), self.directions(cell) & self.graph.moves[cell]
        while directions:
            direction = lowest_bit(directions)
            directions -= bit(direction)
            dx, dy = self.graph.dx[direction], self.graph.dy[direction]
            steps = self.jumps.length(x, y, direction)

            # Stop at the goal, or on a diagonal where a straight jump could lead to it.
            if is_diagonal(direction):
                level = min(to_x * dx, to_y * dy)
            else:
                level = to_x * dx + to_y * dy if to_x * dy == to_y * dx else 0
            if 0 < level <= c_abs(steps):
                steps = level

            target = cell + max(steps, 0) * self.graph.offsets[direction]
            step: int64_t = DIAGONAL if is_diagonal(direction) else STRAIGHT
            end[0] = Jump(cell, target, so_far + steps * step, direction)
            end += steps > 0
            # A target lies far from anything in the cache, so all are fetched before any is read.
            self.fetch(target)
            self.jumps.fetch(target)
        return end

    def land(self, end: cython.pointer(Jump)) -> cython.int:
        """Open the target of each jump in `found` to which that is the best way so far."""
        for jump in self.found[: end - cython.cast(cython.pointer(Jump), self.found)]:
            if jump.g < self.nodes.g(jump.target):
                if self.reopens or not self.nodes.is_closed(jump.target):
                    self.nodes.parents[jump.target] = jump.origin
                self.relax(jump.origin, jump.target, jump.g, jump.direction)
        return 0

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

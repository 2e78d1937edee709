"""Jump point search (Harabor and Grastien, 2011), in its form that cuts no corners.

Of all equally short routes, only the one that takes its diagonal steps first is followed. It can
turn only just past a corner, so the search jumps over the cells between. With the jumps stored in
a table, this is JPS+.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.best_first import BestFirst
from cython.cimports.grid_planner.kernels.bits import lowest_bit
from cython.cimports.grid_planner.kernels.lattice import (
    DIAGONAL,
    MAX_COST,
    STRAIGHT,
    STRAIGHT_BITS,
    Lattice,
)
from cython.cimports.grid_planner.kernels.tree import FLAGS
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import abs as c_abs


class Jumps:
    """How far one can jump from a cell: scanned on demand, or stored at 16 bytes per cell."""

    def __init__(self, lattice: Lattice, stored: cython.bint = False) -> None:
        self.lattice = lattice
        self.stored = stored
        # A scan stops early, so that a short query does not pay for a huge open map.
        self.reach = 32767 if stored else 64
        if not stored:
            return
        size: cython.int = lattice.costs.shape[0]
        self.table = np.zeros((size, 8), np.short)
        with cython.nogil:
            # Filled against its direction, each scan meets a stored jump after one step.
            # Diagonal jumps depend on the straight ones, so they come second.
            for turn in range(8):
                direction = 2 * turn % 8 + turn // 4
                for index in range(size):
                    cell = size - 1 - index if lattice.offsets[direction] > 0 else index
                    if lattice.costs[cell] <= MAX_COST:
                        self.table[cell, direction] = self.scan(cell, direction)

    def length(self, cell: cython.int, direction: cython.int) -> cython.int:
        """The steps to the next jump point or, if a wall comes first, minus the steps to it."""
        return self.table[cell, direction] if self.stored else self.scan(cell, direction)

    def scan(self, cell: cython.int, direction: cython.int) -> cython.int:
        for steps in range(1, self.reach + 1):
            if not self.lattice.moves[cell] >> direction & 1:
                return 1 - steps
            cell += self.lattice.offsets[direction]
            if direction & 1:
                if self.length(cell, direction - 1) > 0 or self.length(cell, direction + 1 & 7) > 0:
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
        behind = cell - self.lattice.offsets[direction]
        opened: cython.int = 0
        for turn in range(-1, 2, 2):
            side = direction + 2 * turn & 7
            passed: cython.int = (
                self.lattice.costs[behind + self.lattice.offsets[side]] > MAX_COST
            ) & (self.lattice.costs[cell + self.lattice.offsets[side]] <= MAX_COST)
            opened |= passed << side | passed << (direction + turn & 7)
        return opened


class JumpPoint(BestFirst):
    """A* whose successors are jump points. It finds the shortest length and ignores costs."""

    def begin(self) -> cython.int:
        self.jumper = self.jumps or Jumps(self.lattice)
        self.tree.parents[self.start] = self.start
        return BestFirst.begin(self)

    def configure(self) -> None:
        self.shift, self.batch_size = STRAIGHT_BITS - 1 if self.reopens else 0, 1

    def expand(self, count: cython.int) -> None:
        for index in range(count):
            if self.close(index):
                self.jump_from(self.batch[index])

    def jump_from(self, cell: cython.int) -> None:
        to_x = self.heuristic.goal_x - cell % self.lattice.stride
        to_y = self.heuristic.goal_y - cell // self.lattice.stride
        directions = self.directions(cell)
        while directions:
            direction = lowest_bit(directions)
            directions &= directions - 1
            dx, dy = self.lattice.dx[direction], self.lattice.dy[direction]
            steps = self.jumper.length(cell, direction)

            # Stop at the goal, or on a diagonal where a straight jump could lead to it.
            if direction & 1:
                level = min(to_x * dx, to_y * dy)
            else:
                level = to_x * dx + to_y * dy if to_x * dy == to_y * dx else 0
            if 0 < level <= c_abs(steps):
                steps = level

            if steps > 0:
                target = cell + steps * self.lattice.offsets[direction]
                step: int64_t = DIAGONAL if direction & 1 else STRAIGHT
                label = (self.tree.labels[cell] | FLAGS) + steps * step
                if self.offer(target, label, direction):
                    self.tree.parents[target] = cell

    def directions(self, cell: cython.int) -> cython.int:
        """One bit for each direction in which a diagonal-first route can go on from here."""
        if cell == self.start:
            return 0xFF
        arrival: cython.int = self.tree.labels[cell] >> 1 & 7
        if arrival & 1:
            return 1 << arrival | 1 << (arrival - 1) | 1 << (arrival + 1 & 7)
        return 1 << arrival | self.jumper.forced(cell, arrival)

    def parent(self, cell: cython.int) -> cython.int:
        return self.tree.parents[cell]

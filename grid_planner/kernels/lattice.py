"""The graph that the searches walk: cells, the legal moves between them, and their costs.

A cell is an index into the flattened cost array. That array has a border of blocked cells, so no
loop needs a range check. Directions count anticlockwise from east: even ones are straight.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, llround
from cython.cimports.libc.stdint import uint8_t


class Lattice:
    """A bordered uint8 cost array, read with a cost multiplier and 4 or 8 neighbours.

    An `old` lattice that differs only in the `changed` cells saves working out the others.
    """

    def __init__(
        self,
        bordered: np.ndarray,
        multiplier: float,
        connectivity: int,
        old: "Lattice" = None,
        changed: slice | None = None,
    ) -> None:
        self.costs = bordered.reshape(-1)
        self.stride = bordered.shape[1]
        self.width = self.stride - 2
        self.height = bordered.shape[0] - 2
        self.multiplier = multiplier
        self.dx = [1, 1, 0, -1, -1, -1, 0, 1]
        self.dy = [0, 1, 1, 1, 0, -1, -1, -1]
        for direction in range(8):
            self.offsets[direction] = self.dx[direction] + self.dy[direction] * self.stride
        size, margin = bordered.size, self.offsets[1]
        self.moves = np.zeros(size, np.uint16) if old is None else np.array(old.moves)
        first, end = (0, size) if old is None else (changed.start, changed.stop)
        directions = FREE | 0b11111111 if connectivity == 8 else 0b01010101
        self.find_moves(max(first - margin, margin), min(end + margin, size - margin), directions)

        # A step is half in each of its two cells. Into a blocked cell it is too dear to ever win.
        for cost in range(256):
            if cost <= MAX_COST:
                weight: cython.double = 1 + self.multiplier * cost / MAX_COST
                self.weights[cost] = weight
                self.half_steps[0][cost] = 16 * llround(weight * STRAIGHT / 32)
                self.half_steps[1][cost] = 16 * llround(weight * DIAGONAL / 32)
            else:
                self.weights[cost] = INFINITY
                self.half_steps[0][cost] = self.half_steps[1][cost] = 2**61

    def cell(self, column: cython.int, row: cython.int) -> cython.int:
        """The index of a cell of the map."""
        return (row + 1) * self.stride + column + 1

    def find_moves(
        self, first: cython.Py_ssize_t, end: cython.Py_ssize_t, directions: cython.int
    ) -> None:
        """For each cell, a bit per legal direction, and FREE if nothing around it has a cost.

        A diagonal step needs both cells beside it to be passable too.
        """
        out, costs = cython.address(self.moves[0]), cython.address(self.costs[0])
        offsets = cython.declare(cython.Py_ssize_t[8])
        for direction in range(8):
            offsets[direction] = self.offsets[direction]
        with cython.nogil:
            for cell in range(first, end):
                passable: uint8_t = 0
                any_cost: uint8_t = costs[cell]
                for direction in range(8):
                    cost: uint8_t = costs[cell + offsets[direction]]
                    passable |= 1 << direction if cost <= MAX_COST else 0
                    any_cost |= cost
                both_sides: uint8_t = passable << 1 & (passable >> 1 | passable << 7)
                legal: uint8_t = passable & (both_sides | 0b01010101)
                out[cell] = (legal | (0 if any_cost else FREE)) & directions

    def forbid_climbing(self) -> None:
        """Make every step into a dearer cell illegal."""
        for cell in range(self.offsets[1], self.costs.shape[0] - self.offsets[1]):
            for direction in range(8):
                if self.costs[cell + self.offsets[direction]] > self.costs[cell]:
                    self.moves[cell] &= ~(1 << direction)

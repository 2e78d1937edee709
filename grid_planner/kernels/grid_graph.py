"""The graph that the searches walk: cells, the legal steps between them, and their costs.

A cell is an index into the flattened cost array. That array has a border of obstacles, so no loop
needs a range check. Directions count anticlockwise from east: even ones are straight.
"""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, llround
from cython.cimports.libc.stdint import uint8_t, uint16_t
from cython.cimports.libc.string import memcmp

STRAIGHT_DIRECTIONS = cython.declare(uint8_t, 0b01010101)
CHUNK = cython.declare(cython.Py_ssize_t, 512)  # Cells that are compared at a time.


class GridGraph:
    """A bordered uint8 cost array, with 4 or 8 neighbours for each cell.

    Free ground weighs 1 and the dearest weighs 1 + `multiplier`. Ground with no information weighs
    `unknown_weight`, and is blocked if that is infinite. If an `old` graph is given, its steps are
    reused outside the slice of cells that `changed`, if any did.
    """

    def __init__(
        self,
        bordered: np.ndarray,
        multiplier: float,
        connectivity: int,
        unknown_weight: float = np.inf,
        old: "GridGraph" = None,
        changed: slice | None = None,
    ) -> None:
        self.bordered, self.connectivity = bordered, connectivity
        self.multiplier, self.unknown_weight = multiplier, unknown_weight
        self.size, self.stride = bordered.size, bordered.shape[1]
        self.width, self.height = self.stride - 2, bordered.shape[0] - 2
        self.dx = [1, 1, 0, -1, -1, -1, 0, 1]
        self.dy = [0, 1, 1, 1, 0, -1, -1, -1]
        for direction in range(8):
            self.offsets[direction] = self.dx[direction] + self.dy[direction] * self.stride
        self.weigh()

        if old is None:
            self.move_array, changed = np.zeros(self.size, np.uint16), slice(0, self.size)
        else:
            self.move_array = old.move_array.copy() if changed else old.move_array
        costs: uint8_t[:, ::1] = bordered
        moves: uint16_t[::1] = self.move_array
        self.costs, self.moves = cython.address(costs[0, 0]), cython.address(moves[0])
        if changed:
            margin = self.stride + 1
            first, end = changed.start - margin, changed.stop + margin
            self.find_moves(max(first, margin), min(end, self.size - margin))

    def cell(self, column: cython.int, row: cython.int) -> cython.int:
        """The index of a cell of the map."""
        return (row + 1) * self.stride + column + 1

    def edited(self, bordered: np.ndarray, changed: slice) -> "GridGraph":
        """The same graph on costs that differ only within a slice of cells."""
        reading = self.multiplier, self.connectivity, self.unknown_weight
        return GridGraph(bordered, *reading, self, changed)

    def weigh(self) -> None:
        """The cost model: a step costs its length times the mean weight of its two cells."""
        self.open_unknown = NO_INFORMATION if self.unknown_weight < INFINITY else 0
        for cost in range(256):
            weight: cython.double = INFINITY
            if cost <= MAX_COST:
                weight = 1 + self.multiplier * cost / MAX_COST
            elif cost == NO_INFORMATION:
                weight = self.unknown_weight
            self.weights[cost] = weight
            if weight < INFINITY:
                self.half_steps[0][cost] = GRAIN * llround(weight * STRAIGHT / 2 / GRAIN)
                self.half_steps[1][cost] = GRAIN * llround(weight * DIAGONAL / 2 / GRAIN)
                self.dearest_step = max(self.dearest_step, 2 * self.half_steps[1][cost])
            else:
                self.half_steps[0][cost] = self.half_steps[1][cost] = 2**61

    def find_moves(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> None:
        """Set each cell's legal directions. A diagonal needs both cells beside it to be passable.

        The loop has no branches, so that the compiler handles many cells in one instruction.
        """
        out, costs, open_unknown = self.moves, self.costs, self.open_unknown
        wanted: cython.int = OPEN_GROUND | 0xFF if self.connectivity == 8 else STRAIGHT_DIRECTIONS
        straight = STRAIGHT_DIRECTIONS
        offsets = cython.declare(cython.Py_ssize_t[8])
        for direction in range(8):
            offsets[direction] = self.offsets[direction]
        with cython.nogil:
            for cell in range(first, end):
                passable: uint8_t = 0
                any_cost: uint8_t = costs[cell]
                for direction in range(8):
                    cost: uint8_t = costs[cell + offsets[direction]]
                    passable |= bit(direction) if is_open(cost, open_unknown) else 0
                    any_cost |= cost
                right: uint8_t = passable << 1
                left: uint8_t = passable >> 1 | passable << 7
                legal: uint8_t = passable & (left & right | straight)
                out[cell] = (legal | (0 if any_cost else OPEN_GROUND)) & wanted

    def forbid_climbing(self, ceiling: cython.int) -> None:
        """Make a step illegal if it leads to a higher cost, and that is over the ceiling."""
        for cell in range(self.stride + 1, self.size - self.stride - 1):
            for direction in range(8):
                if self.costs[self.neighbour(cell, direction)] > max(self.costs[cell], ceiling):
                    self.moves[cell] &= ~bit(direction)

    def is_nowhere_cheaper(self, other: np.ndarray) -> bool:
        """Whether every cell weighs at least what it would with these other bordered costs."""
        before: uint8_t[::1] = other.reshape(-1)
        cheaper: cython.bint = False
        with cython.nogil:
            for chunk in range((self.size + CHUNK - 1) // CHUNK):
                first, end = chunk * CHUNK, min((chunk + 1) * CHUNK, self.size)
                if not cheaper and memcmp(
                    self.costs + first, cython.address(before[first]), end - first
                ):
                    for cell in range(first, end):
                        cheaper |= self.weight(cell) < self.weights[before[cell]]
        return not cheaper

    def unweighted(self) -> "GridGraph":
        """The same steps, each at the cost of its length."""
        unknown_weight = 1.0 if self.open_unknown else np.inf
        return GridGraph(self.bordered, 0.0, self.connectivity, unknown_weight, self)

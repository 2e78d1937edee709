"""The graph that the searches walk: cells, the legal steps between them, and their costs.

A cell is an index into the flattened cost array. That array has a border of obstacles, so no loop
needs a range check. Directions count anticlockwise from east: even ones are straight.
"""

from itertools import count

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import int64_t, uint8_t, uint16_t

SERIALS = count()
STRAIGHT_DIRECTIONS = cython.declare(uint8_t, 0b01010101)
# While weights differ by under 2√2 - 2 of the least, a turn of 90° is dearer than cutting it.
GENTLE_RISE = 0.82


class GridGraph:
    """A bordered uint8 cost array, with 4 or 8 neighbours for each cell.

    Free ground weighs 1 and the dearest weighs 1 + `multiplier`. Ground with no information weighs
    `unknown_weight`, and is blocked if that is infinite. `moves` is what `find_moves` makes of the
    costs, if that is known already. `history` says which version of a map this is.

    `terrain` has a byte from 1 to 9 for each cell, which takes the place of that weight of 1.
    """

    def __init__(
        self,
        bordered: np.ndarray,
        multiplier: float,
        connectivity: int,
        unknown_weight: float = np.inf,
        moves: np.ndarray | None = None,
        history: tuple = (),
        terrain: bytes | None = None,
    ) -> None:
        self.bordered, self.connectivity, self.history = bordered, connectivity, history
        self.serial = next(SERIALS) % (2**32 - 1) + 1
        self.directions = 0xFF if connectivity == 8 else STRAIGHT_DIRECTIONS
        self.terrain = terrain
        if terrain is not None:
            self.terrains = self.terrain
        elif connectivity == 8:  # `moves` knows nothing of terrain, so none of that is gentle.
            self.even_below = 1
            self.gentle_below = 1 + int(MAX_COST * GENTLE_RISE / max(multiplier, GENTLE_RISE))
        self.multiplier, self.unknown_weight = multiplier, unknown_weight
        self.size, self.stride = bordered.size, bordered.shape[1]
        self.width, self.height = self.stride - 2, bordered.shape[0] - 2
        self.dx = [1, 1, 0, -1, -1, -1, 0, 1]
        self.dy = [0, 1, 1, 1, 0, -1, -1, -1]
        for direction in range(8):
            self.offsets[direction] = self.dx[direction] + self.dy[direction] * self.stride
        self.weigh()

        if moves is None:
            moves = np.zeros(bordered.shape, np.uint16)
            whole = slice(0, self.height), slice(0, self.width)
            find_moves(bordered, moves, self.open_unknown, whole)
        self.move_array = moves
        cost_view: uint8_t[:, ::1] = bordered
        move_view: uint16_t[:, ::1] = moves
        self.costs, self.moves = cython.address(cost_view[0, 0]), cython.address(move_view[0, 0])

    @property
    def reading(self) -> tuple:
        """Everything besides the costs on which its distances depend."""
        weights = self.multiplier, self.unknown_weight, self.terrain
        return self.width, self.height, *weights, self.connectivity

    def cell(self, column: cython.int, row: cython.int) -> cython.int:
        """The index of a cell of the map."""
        return (row + 1) * self.stride + column + 1

    def passable_cell(self, column: object, row: object) -> int:
        """The same, or -1 if the cell is blocked or off the map."""
        if not (0 <= column < self.width and 0 <= row < self.height):
            return -1
        cell = self.cell(column, row)
        return cell if self.is_passable(cell) else -1

    def weigh(self) -> None:
        """The cost model: a step costs its length times the mean weight of its two cells."""
        self.open_unknown = NO_INFORMATION if self.unknown_weight < INFINITY else 0
        for kind in range(KINDS if self.has_terrain() else 256):
            cost, terrain = kind % 256, 1 + kind // 256
            weight: cython.double = INFINITY
            if cost <= MAX_COST:
                weight = terrain + self.multiplier * cost / MAX_COST
            elif cost == NO_INFORMATION:
                weight = self.unknown_weight + (terrain - 1)
            self.weights[kind] = weight
            if weight < INFINITY:
                self.half_steps[0][kind] = in_grains(weight * STRAIGHT / 2)
                self.half_steps[1][kind] = in_grains(weight * DIAGONAL / 2)
                self.dearest_step = max(self.dearest_step, 2 * self.half_steps[1][kind])
            else:
                self.half_steps[0][kind] = self.half_steps[1][kind] = 2**61

    def steps(self, cells: cython.Py_ssize_t[::1], direction: cython.int) -> tuple:
        """Each cell's neighbour in a direction, and that step's cost; infinite if it is illegal."""
        costs = np.full(cells.shape[0], np.inf)
        out: cython.double[::1] = costs
        for index in range(cells.shape[0]):
            if self.can_step(cells[index], direction):
                out[index] = self.step_cost(cells[index], direction)
        return np.add(cells, self.offsets[direction]), costs / STRAIGHT

    def forbid_climbing(self, ceiling: cython.int) -> None:
        """Make a step illegal if it leads to a higher cost, and that is over the ceiling."""
        self.gentle_below = self.even_below  # The step that cuts a turn may be forbidden.
        for cell in range(self.stride + 1, self.size - self.stride - 1):
            for direction in range(8):
                if self.costs[self.neighbour(cell, direction)] > max(self.costs[cell], ceiling):
                    self.moves[cell] &= ~bit(direction)

    def weights_of(self, costs: np.ndarray) -> np.ndarray:
        return np.array([self.weights[cost] for cost in range(256)]).take(costs)

    def cheaper_than(self, other: np.ndarray, within: tuple) -> tuple | None:
        """The least window that holds each cell which weighs less than with the other costs.

        Windows are (rows, columns) slices of the bordered array. None if there is no such cell.
        """
        before: uint8_t[:, ::1] = other
        first: cython.int = within[1].start
        end: cython.int = within[1].stop
        bottom, top, left, right = self.size, 0, end, first
        y: cython.int
        for y in range(within[0].start, within[0].stop):
            now, then = self.costs + y * self.stride, cython.address(before[y, 0])
            for x in range(first, end):
                if now[x] != then[x] and self.weights[now[x]] < self.weights[then[x]]:
                    bottom, top, left, right = (
                        min(bottom, y),
                        y + 1,
                        min(left, x),
                        max(right, x + 1),
                    )
        return (slice(bottom, top), slice(left, right)) if top else None

    def unweighted(self) -> "GridGraph":
        """The same steps, each at the cost of its length."""
        unknown = 1.0 if self.open_unknown else np.inf
        return GridGraph(
            self.bordered, 0, self.connectivity, unknown, self.move_array, self.history
        )


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def in_grains(cost: cython.double) -> int64_t:
    """The nearest multiple of GRAIN. A graph is made for every patch, and `llround` is slow."""
    return GRAIN * cython.cast(int64_t, cost / GRAIN + 0.5)


def find_moves(
    bordered: uint8_t[:, ::1], moves: uint16_t[:, ::1], allow_unknown: cython.bint, window: tuple
) -> None:
    """Set the legal directions, and the spread of costs, of the cells in a window of the map.

    A diagonal needs both cells beside it to be passable. The inner loop has no branches, so that
    the compiler handles many cells in one instruction.
    """
    out, costs, stride = cython.address(moves[0, 0]), cython.address(bordered[0, 0]), moves.shape[1]
    open_unknown: uint8_t = NO_INFORMATION if allow_unknown else 0
    straight = STRAIGHT_DIRECTIONS
    offsets = cython.declare(cython.Py_ssize_t[8])
    offsets = [1, stride + 1, stride, stride - 1, -1, -stride - 1, -stride, 1 - stride]
    first: cython.Py_ssize_t = (window[0].start + 1) * stride + window[1].start + 1
    height: cython.Py_ssize_t = window[0].stop - window[0].start
    width: cython.Py_ssize_t = window[1].stop - window[1].start
    with cython.nogil:
        for row in range(height):
            for cell in range(first + row * stride, first + row * stride + width):
                passable: uint8_t = 0
                least: uint8_t = costs[cell]
                most: uint8_t = costs[cell]
                for direction in range(8):
                    cost: uint8_t = costs[cell + offsets[direction]]
                    passable |= bit(direction) if is_open(cost, open_unknown) else 0
                    least, most = min(least, cost), max(most, cost)
                right: uint8_t = passable << 1
                left: uint8_t = passable >> 1 | passable << 7
                legal: uint8_t = passable & (left & right | straight)
                # Above MAX_COST, weights are on no scale with the costs.
                spread: uint8_t = 0xFF if (most > MAX_COST) & (least != most) else most - least
                out[cell] = legal | spread << 8

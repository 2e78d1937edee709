"""How far jump point search can jump from a cell: read from a table, or scanned on demand.

A straight scan tests 32 cells at once (Harabor and Grastien, 2014). For each direction, the cells
are numbered in the order in which a scan meets them, and a word has a bit for each that stops it. A
word is worked out when it is first needed, and is kept in the workspace until the graph is another.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import (
    GridGraph,
    bit,
    is_diagonal,
    straight_first,
    turned,
)
from cython.cimports.grid_planner.kernels.search.bits import lowest_bit
from cython.cimports.grid_planner.kernels.search.kernel import Problem
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.stdlib import abs as c_abs

# A scan stops early, so that a short query does not pay for a huge open map. In steps.
STRAIGHT_REACH = cython.declare(cython.int, 512)
DIAGONAL_REACH = cython.declare(cython.int, 64)
TABLE_REACH = cython.declare(cython.int, 32767)


class Jumps:
    def __init__(self, problem: Problem, table: np.ndarray | None = None) -> None:
        self.graph, self.table, self.stored = problem.graph, table, table is not None
        if not self.stored:
            self.words = problem.workspace.scratch(4, self.graph.size // WORD + 1)

    @staticmethod
    def tabulate(graph: GridGraph) -> np.ndarray:
        """Every jump, as `table[cell, direction]`."""
        table = np.zeros((graph.size, 8), np.short)
        jumps: Jumps = Jumps.__new__(Jumps)
        jumps.graph, jumps.table = graph, table
        with cython.nogil:
            # Filled against its direction, each jump follows from the next cell's. Diagonal jumps
            # depend on the straight ones, so they come second.
            for number in range(8):
                direction = straight_first(number)
                left, right = turned(direction, 1), turned(direction, -1)
                for index in range(graph.size):
                    cell = graph.size - 1 - index if graph.offsets[direction] > 0 else index
                    if not (graph.is_passable(cell) and graph.can_step(cell, direction)):
                        continue
                    ahead = graph.neighbour(cell, direction)
                    rest = jumps.table[ahead, direction]
                    stops: cython.bint
                    if is_diagonal(direction):
                        stops = jumps.table[ahead, left] > 0 or jumps.table[ahead, right] > 0
                    else:
                        stops = jumps.forced(ahead, direction) != 0
                    if stops or c_abs(rest) == TABLE_REACH:
                        jumps.table[cell, direction] = 1
                    else:
                        jumps.table[cell, direction] = rest + 1 if rest > 0 else rest - 1
        return table

    def length(self, cell: cython.int, direction: cython.int) -> cython.int:
        """The steps to the next jump point or, if a wall comes first, minus the steps to it."""
        if self.stored:
            return self.table[cell, direction]
        if not self.graph.can_step(cell, direction):
            return 0
        if is_diagonal(direction):
            return self.scan_diagonal(cell, direction)
        return self.scan_straight(cell, self.place(cell, direction), direction)

    def scan_diagonal(self, cell: cython.int, direction: cython.int) -> cython.int:
        """It stops where a straight scan to either side finds a jump point."""
        left, right = turned(direction, 1), turned(direction, -1)
        ahead = self.graph.neighbour(cell, direction)
        left_place, right_place = self.place(cell, left), self.place(cell, right)
        left_step = self.place(ahead, left) - left_place
        right_step = self.place(ahead, right) - right_place
        for steps in range(1, DIAGONAL_REACH):
            if not self.graph.can_step(cell, direction):
                return 1 - steps
            cell = self.graph.neighbour(cell, direction)
            if (
                self.scan_straight(cell, right_place + steps * right_step, right) > 0
                or self.scan_straight(cell, left_place + steps * left_step, left) > 0
            ):
                return steps
        return DIAGONAL_REACH - 1

    def scan_straight(
        self, cell: cython.int, place: cython.int, direction: cython.int
    ) -> cython.int:
        words, serial = cython.address(self.words[direction // 2, 0]), self.graph.serial
        steps: cython.int = 1
        while steps < STRAIGHT_REACH:
            at: cython.uint = place + steps
            number, skipped = at // WORD, at % WORD
            # A word's upper half says for which graph it was worked out.
            word = words[number]
            if word >> WORD != serial:
                word = self.fill_word(number, direction)
            stops: uint32_t = cython.cast(uint32_t, word) >> skipped
            if stops:
                steps += lowest_bit(stops)
                is_wall = not self.graph.is_passable(cell + steps * self.graph.offsets[direction])
                return 1 - steps if is_wall else steps
            steps += WORD - skipped
        return steps - 1

    def place(self, cell: cython.int, direction: cython.int) -> cython.int:
        """The cell's number for a straight direction. The next cell that way has one more."""
        if self.graph.dy[direction]:
            cell = cell % self.graph.stride * (self.graph.height + 2) + cell // self.graph.stride
        return cell if self.graph.offsets[direction] > 0 else self.graph.size - 1 - cell

    def fill_word(self, number: cython.int, direction: cython.int) -> uint64_t:
        word: uint64_t = cython.cast(uint64_t, self.graph.serial) << WORD
        rows = self.graph.height + 2
        for place in range(number * WORD, min((number + 1) * WORD, self.graph.size)):
            cell = place if self.graph.offsets[direction] > 0 else self.graph.size - 1 - place
            if self.graph.dy[direction]:
                cell = cell % rows * self.graph.stride + cell // rows
            if not self.graph.is_passable(cell) or self.forced(cell, direction):
                word |= cython.cast(uint64_t, 1) << place % WORD
        self.words[direction // 2, number] = word
        return word

    def forced(self, cell: cython.int, direction: cython.int) -> cython.int:
        """The directions that open up at `cell` if a straight jump has just passed a corner."""
        opened = self.graph.moves[cell] & ~self.graph.moves[cell - self.graph.offsets[direction]]
        directions: cython.int = 0
        for side in range(-1, 2, 2):
            if opened & bit(turned(direction, 2 * side)):
                directions |= bit(turned(direction, 2 * side)) | bit(turned(direction, side))
        return directions

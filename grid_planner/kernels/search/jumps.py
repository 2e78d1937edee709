"""How far jump point search can jump from a cell: read from a table, or scanned on demand.

A straight scan tests 64 cells at once (Harabor and Grastien, 2014), in a word that has a bit for
each that stops it. A word is worked out when it is first needed, and is kept in the workspace until
the graph is another.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import (
    GridGraph,
    bit,
    includes,
    is_diagonal,
    straight_first,
    turned,
)
from cython.cimports.grid_planner.kernels.search.intrinsics import lowest_bit, prefetch
from cython.cimports.grid_planner.kernels.search.kernel import Problem
from cython.cimports.grid_planner.kernels.search.workspace import Workspace
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.stdlib import abs as c_abs

# A scan stops early, so that a short query does not pay for a huge open map. In steps.
STRAIGHT_REACH = cython.declare(cython.uint, 512)
DIAGONAL_REACH = cython.declare(cython.int, 64)
TABLE_REACH = cython.declare(cython.int, 32767)


class Jumps:
    def __init__(self, problem: Problem, table: np.ndarray | None = None) -> None:
        self.graph, self.table, self.stored = problem.graph, table, table is not None
        if not self.stored:
            self.lay_out_words(problem.workspace)

    def lay_out_words(self, workspace: Workspace) -> cython.int:
        """Those of neighbouring lines lie side by side, as a diagonal scan reads them in turn."""
        columns, rows = self.graph.stride, self.graph.height + 2
        across, along = rows * (columns // WORD + 1), columns * (rows // WORD + 1)
        self.memory = workspace.scratch(2 * (across + along), cython.sizeof(Word) // 8)
        words = cython.cast(cython.pointer(Word), cython.address(self.memory[0, 0]))
        self.scans[0] = Scan(words, rows, columns, 0)
        self.scans[1] = Scan(words + across, columns, rows, 0)
        self.scans[2] = Scan(words + across + along, rows, columns, columns - 1)
        self.scans[3] = Scan(words + 2 * across + along, columns, rows, rows - 1)
        return 0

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

    def length(self, x: cython.int, y: cython.int, direction: cython.int) -> cython.int:
        """The steps to the next jump point or, if a wall comes first, minus the steps to it.

        (x, y) is a cell of the bordered array.
        """
        if self.stored:
            return self.table[y * self.graph.stride + x, direction]
        if is_diagonal(direction):
            return self.scan_diagonal(x, y, direction)
        if direction & 2:
            return self.scan_straight(direction, x, y)
        return self.scan_straight(direction, y, x)

    def scan_diagonal(self, x: cython.int, y: cython.int, direction: cython.int) -> cython.int:
        """It stops where a straight scan to either side finds a jump point."""
        dx, dy = self.graph.dx[direction], self.graph.dy[direction]
        along_row, along_column = 2 - 2 * dx, 4 - 2 * dy
        cell, offset = y * self.graph.stride + x, self.graph.offsets[direction]
        for steps in range(1, DIAGONAL_REACH):
            prefetch(self.graph.moves + cell + 4 * offset)
            if not self.graph.can_step(cell, direction):
                return 1 - steps
            cell, x, y = cell + offset, x + dx, y + dy
            if max(self.scan_straight(along_row, y, x), self.scan_straight(along_column, x, y)) > 0:
                return steps
        return DIAGONAL_REACH - 1

    def scan_straight(self, direction: cython.int, line: cython.int, at: cython.int) -> cython.int:
        """From a place on a row or a column."""
        scan = cython.address(self.scans[direction >> 1])
        start: cython.uint = c_abs(at - scan.first)
        place: cython.uint = start + 1
        while True:
            number, skipped = place // WORD, place % WORD
            word = scan.words + number * scan.lines + line
            if word.serial != self.graph.serial:
                self.fill_word(word, direction, line, number)
            if word.stops >> skipped:
                further = lowest_bit(word.stops >> skipped)
                steps: cython.int = place + further - start
                return 1 - steps if word.walls >> skipped >> further & 1 else steps
            place += WORD - skipped
            if place - start > STRAIGHT_REACH:
                return place - start - 1

    def fill_word(
        self,
        word: cython.pointer(Word),
        direction: cython.int,
        line: cython.int,
        number: cython.int,
    ) -> None:
        scan, offset = self.scans[direction >> 1], self.graph.offsets[direction]
        x, y = (line, scan.first) if direction & 2 else (scan.first, line)
        sides = bit(turned(direction, 2)) | bit(turned(direction, -2))
        stops: uint64_t = 0
        walls: uint64_t = 0
        # The line's first cell is on the border, where no scan begins or comes.
        for place in range(max(number * WORD, 1), min((number + 1) * WORD, scan.length)):
            cell = y * self.graph.stride + x + place * offset
            is_wall: uint64_t = not self.graph.is_passable(cell)
            is_past_corner: uint64_t = self.opened_up(cell, direction) & sides != 0
            walls |= is_wall << place % WORD
            stops |= (is_wall | is_past_corner) << place % WORD
        word[0] = Word(stops, walls, self.graph.serial)

    def forced(self, cell: cython.int, direction: cython.int) -> cython.int:
        """The directions that open up at `cell` if a straight jump has just passed a corner."""
        opened = self.opened_up(cell, direction)
        directions: cython.int = 0
        for side in range(-1, 2, 2):
            square, between = turned(direction, 2 * side), turned(direction, side)
            directions |= includes(opened, square) * (bit(square) | bit(between))
        return directions

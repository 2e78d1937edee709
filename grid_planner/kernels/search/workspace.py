"""What a search knows about each cell. The memory is reused without being cleared.

A cell's label is one integer: `zero + g`, with the direction of arrival and a closed flag in its
lowest bits. Each search takes a `zero` so far below the last one's that every old label looks worse
than any route. The accessors are in `workspace.pxd`, from where other modules can inline them.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import GRAIN, STRAIGHT, GridGraph
from cython.cimports.grid_planner.kernels.search.open_list import OpenList
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.stdint import INT32_MAX, int64_t


class Workspace:
    """Labels and the open list, for one search at a time on maps of any size.

    Only searches that leap over cells use `parents`; the others follow the directions back.
    """

    def __init__(self) -> None:
        self.label_array = np.zeros(0, np.int64)
        self.parents, self.words = np.empty(0, np.intc), np.zeros((0, 0), np.uint64)
        self.open = OpenList()

    def begin(self, graph: GridGraph) -> cython.int:
        """Forget the last search."""
        span: int64_t = graph.dearest_step * graph.size  # More than any route costs.
        if self.label_array.shape[0] != graph.size or self.zero - span < -(2**60):
            # The system hands out these pages as they are touched, so this takes no time.
            self.label_array = np.zeros(graph.size, np.int64)
            self.labels, self.zero = cython.address(self.label_array[0]), 0
        self.unreached = self.zero - GRAIN
        self.zero = self.unreached - span
        return 0

    def keep_parents(self) -> cython.int:
        """Make room for `parents`, after `begin`."""
        if self.parents.shape[0] != self.label_array.shape[0]:
            self.parents = np.empty(self.label_array.shape[0], np.intc)
        return 0

    def scratch(self, rows: cython.int, columns: cython.int) -> object:
        """An array of 64-bit words, zero at first, that lasts from one search to the next."""
        if self.words.shape != (rows, columns):
            self.words = np.zeros((rows, columns), np.uint64)
        return self.words

    def store(self, table: cython.int[::1], first: cython.int, end: cython.int) -> None:
        """Write the g of each reached cell from `first` up to `end` into a landmark's table."""
        with cython.nogil:
            for cell in range(first, end):
                if self.is_reached(cell):
                    # Capping the distances only shrinks their differences, which stay lower bounds.
                    table[cell] = min(self.g(cell) // GRAIN, INT32_MAX)

    def costs(self, cells: cython.Py_ssize_t[::1] = None) -> np.ndarray:
        """The g in cell lengths of these cells, or of all; infinite where it was not reached."""
        every: cython.bint = cells is None
        result = np.empty(self.label_array.shape[0] if every else cells.shape[0])
        out: cython.double[::1] = result
        with cython.nogil:
            for index in range(out.shape[0]):
                cell = index if every else cells[index]
                g = self.g(cell) / cython.cast(cython.double, STRAIGHT)
                out[index] = g if self.is_reached(cell) else INFINITY
        return result

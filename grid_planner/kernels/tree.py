"""The working memory of a search, which is reused without being cleared.

A cell's label is `zero + g`. Each search takes a `zero` so far below the last one's that every old
label looks worse than any route, so one comparison tells both whether a cell is new and whether a
route to it is better. A label's lowest bit says that the cell is closed, and the next three in
which direction it was entered. Only searches that leap over cells touch `parents`.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.lattice import MAX_COST, STRAIGHT, Lattice
from cython.cimports.grid_planner.kernels.open_list import OpenList
from cython.cimports.libc.stdint import int64_t


class Tree:
    """Labels, parents and the open list, for one search at a time on maps of any size."""

    def __init__(self) -> None:
        self.labels = np.zeros(0, np.int64)
        self.open = OpenList()

    def begin(self, lattice: Lattice) -> cython.int:
        """Forget the last search."""
        size = lattice.costs.shape[0]
        # No route costs as much as the dearest step taken once for every cell.
        self.span = 2 * lattice.half_steps[1][MAX_COST] * size
        if self.labels.shape[0] != size or self.zero - self.span < -(2**60):
            # The system hands out these pages as they are touched, so this takes no time.
            self.labels = np.zeros(size, np.int64)
            self.parents = np.empty(size, np.intc)
            self.zero = 0
        self.zero -= self.span + 16
        return 0

    def reached(self, cell: cython.int) -> cython.bint:
        return self.labels[cell] < self.zero + self.span

    def g(self, cell: cython.int) -> int64_t:
        """The cost of the best known route to a reached cell."""
        return (self.labels[cell] & ~FLAGS) - self.zero

    def distances(self, cells: cython.Py_ssize_t[::1]) -> np.ndarray:
        """The g of these cells in cell lengths; infinite where the last search did not reach."""
        result = np.full(cells.shape[0], np.inf)
        out: cython.double[::1] = result
        with cython.nogil:
            for index in range(cells.shape[0]):
                if self.reached(cells[index]):
                    out[index] = self.g(cells[index]) / cython.cast(cython.double, STRAIGHT)
        return result

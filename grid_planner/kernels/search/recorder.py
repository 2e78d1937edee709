"""A log of every cell that a search opens and closes, in order."""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import STRAIGHT
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.stdint import int64_t


class Recorder:
    def __init__(self) -> None:
        self.room = 4096
        self.links = np.empty((self.room, 3), np.intc)
        self.values = np.empty((self.room, 2), np.float32)

    def grow(self) -> cython.int:
        self.room *= 4
        links, values = np.empty((self.room, 3), np.intc), np.empty((self.room, 2), np.float32)
        links[: self.room // 4], values[: self.room // 4] = self.links, self.values
        self.links, self.values = links, values
        return 0

    def log(
        self, cell: cython.int, parent: cython.int, g: int64_t, h: int64_t, closes: cython.bint
    ) -> cython.int:
        if self.size == self.room:
            with cython.gil:
                self.grow()
        self.links[self.size, 0] = cell
        self.links[self.size, 1] = parent
        self.links[self.size, 2] = closes
        self.values[self.size, 0] = g / cython.cast(cython.double, STRAIGHT)
        self.values[self.size, 1] = h / cython.cast(cython.double, STRAIGHT)
        self.size += 1
        return 0

    def events(self, cells: cython.Py_ssize_t) -> tuple:
        """One array each of cell, parent, whether it closes, g, h, step and the cell's next step.

        A step is the number of cells closed so far. `cells` is the size of the graph.
        """
        links, values = np.asarray(self.links)[: self.size], np.asarray(self.values)[: self.size]
        steps = np.cumsum(links[:, 2], dtype=np.intc)
        nexts = np.empty_like(steps)
        step: cython.int[::1] = steps
        following: cython.int[::1] = nexts
        upcoming: cython.int[::1] = np.zeros(cells, np.intc)
        with cython.nogil:
            for index in range(self.size - 1, -1, -1):
                following[index] = upcoming[self.links[index, 0]] or INT_MAX
                upcoming[self.links[index, 0]] = step[index]
        return (*links.T, *values.T, steps, nexts)

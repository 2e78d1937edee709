"""Breadth-first search: close cells in the order in which they were opened."""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.kernel import Kernel
from cython.cimports.grid_planner.kernels.lattice import STRAIGHT
from cython.cimports.grid_planner.kernels.tree import FLAGS
from cython.cimports.libc.stdint import int64_t


class BreadthFirst(Kernel):
    """Finds the fewest steps. A cell's g is its depth."""

    def begin(self) -> cython.int:
        self.queue = np.empty(4096, np.intc)
        self.visit(self.start, self.tree.zero, 0)
        return 0

    def run(self, until: cython.Py_ssize_t) -> cython.int:
        labels = cython.address(self.tree.labels[0])
        unreached = self.tree.zero + self.tree.span
        while not self.done and self.expanded < until:
            cell = self.queue[self.head]
            self.head += 1
            self.expanded += 1
            if self.recording:
                self.recorder.reserve(9)
                self.recorder.log(cell, self.parent(cell), self.tree.g(cell), 0, True)
            if cell == self.goal:
                self.done = True
                break
            if self.tail + 8 > self.queue.shape[0]:
                with cython.gil:
                    self.make_room()

            for turn in range(8):
                # Straight steps go first, which keeps needless zigzags out of the path.
                direction: cython.int = 2 * turn % 8 + turn // 4
                neighbour: cython.int = cell + self.lattice.offsets[direction]
                if labels[neighbour] >= unreached and self.lattice.moves[cell] >> direction & 1:
                    self.visit(neighbour, (labels[cell] & ~FLAGS) + STRAIGHT, direction)
            self.done = self.head == self.tail
        return 0

    def visit(self, cell: cython.int, label: int64_t, direction: cython.int) -> None:
        self.tree.labels[cell] = label | direction << 1
        self.queue[self.tail] = cell
        self.tail += 1
        if self.recording:
            self.recorder.log(cell, self.parent(cell), self.tree.g(cell), 0, False)

    def make_room(self) -> cython.int:
        waiting = np.asarray(self.queue)[self.head : self.tail]
        self.queue = np.concatenate([waiting, np.empty(65536 + 8 * len(waiting), np.intc)])
        self.head, self.tail = 0, len(waiting)
        return 0

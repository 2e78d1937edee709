"""What every search has in common: its inputs, running in slices, and reading off the path."""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.heuristic import Heuristic
from cython.cimports.grid_planner.kernels.lattice import Lattice
from cython.cimports.grid_planner.kernels.recorder import Recorder
from cython.cimports.grid_planner.kernels.tree import Tree
from cython.cimports.libc.math import M_SQRT2
from cython.cimports.libc.stdlib import abs as c_abs


class Kernel:
    """One search from `start` to `goal`, which are passable cells of the lattice.

    A goal on the border is never reached, so the search floods the start's region. `jumps` is a
    table for jump point search, and `radius` the robot's in cells, for any-angle search.
    A `textbook` search opens every neighbour, needed or not. A subclass gives `begin` and `run`.
    """

    def __init__(
        self,
        lattice: Lattice,
        tree: Tree,
        start: cython.int,
        goal: cython.int,
        heuristic: Heuristic,
        recorder: Recorder = None,
        jumps: object = None,
        radius: cython.double = 0.0,
        textbook: cython.bint = False,
    ) -> None:
        self.lattice, self.tree, self.heuristic = lattice, tree, heuristic
        self.start, self.goal = start, goal
        self.recorder, self.recording = recorder, recorder is not None
        self.jumps, self.radius, self.textbook = jumps, radius, textbook
        tree.begin(lattice)
        heuristic.aim(lattice, start, goal)
        self.begin()

    def advance(self, expansions: cython.Py_ssize_t) -> bool:
        """Expand about so many cells, without the GIL. True once the search has ended."""
        with cython.nogil:
            self.run(self.expanded + expansions)
        return self.done

    def begin(self) -> cython.int:
        """Open the start."""
        return 0

    def run(self, until: cython.Py_ssize_t) -> cython.int:
        """Search until `expanded` reaches `until`, or until `done` can be set."""
        self.done = True
        return 0

    def parent(self, cell: cython.int) -> cython.int:
        """The cell before this one on its route; the start is its own."""
        if cell == self.start:
            return cell
        return cell - self.lattice.offsets[self.tree.labels[cell] >> 1 & 7]

    def path(self, end: cython.int) -> tuple:
        """The (column, row) of each cell from the start to the reached cell `end`, and the cost."""
        stride = self.lattice.stride
        count: cython.Py_ssize_t = 1
        cell = end
        while cell != self.start:
            parent = self.parent(cell)
            dx: cython.int = parent % stride - cell % stride
            dy: cython.int = parent // stride - cell // stride
            count += max(c_abs(dx), c_abs(dy))
            cell = parent

        cells = np.empty((count, 2), np.intp)
        out: cython.Py_ssize_t[:, ::1] = cells
        cost: cython.double = 0
        cell = end
        x: cython.int = end % stride
        y: cython.int = end // stride
        while cell != self.start:
            # A parent may be a whole straight or diagonal jump away.
            parent = self.parent(cell)
            dx = (parent % stride > x) - (parent % stride < x)
            dy = (parent // stride > y) - (parent // stride < y)
            steps: cython.int = 0
            total: cython.longlong = 0
            while cell != parent:
                count -= 1
                out[count, 0], out[count, 1] = x - 1, y - 1
                total += self.lattice.costs[cell] + self.lattice.costs[cell + dx + dy * stride]
                cell, x, y, steps = cell + dx + dy * stride, x + dx, y + dy, steps + 1
            cost += (M_SQRT2 if dx and dy else 1) * (steps + self.lattice.multiplier * total / 504)
        out[0, 0], out[0, 1] = x - 1, y - 1
        return cells, cost

"""Theta* (Nash, Daniel, Koenig and Felner, 2007): a cell's parent may be any cell in sight.

As in Lazy Theta*, sight is tested once per expansion. Here a cell is opened by a plain step and
tries the shortcut when it is closed, so every g is the true cost of a real route.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.best_first import BestFirst
from cython.cimports.grid_planner.kernels.disc import keeps_clear
from cython.cimports.grid_planner.kernels.lattice import STRAIGHT
from cython.cimports.grid_planner.kernels.sight import Point, distance, line_cost
from cython.cimports.grid_planner.kernels.tree import CLOSED, FLAGS
from cython.cimports.libc.stdint import int64_t

from grid_planner.kernels.polyline import Polyline
from grid_planner.kernels.sight import segment_costs

# Longer looks cost more than they gain; the finished path is pulled taut instead. In cells.
REACH = cython.declare(cython.double, 16)
# Around a robot of a larger radius (in cells), the blocked band keeps segments off the corners.
COARSE = cython.declare(cython.double, 2)
# A tie goes to the shortcut, however the steps were rounded.
ROUNDING = cython.declare(cython.double, STRAIGHT / 4096.0)


class ThetaStar(BestFirst):
    """Any-angle and cost-aware. Its path holds only the cells at which it turns."""

    def configure(self) -> None:
        self.reopens = False

    def expand(self, count: cython.int) -> None:
        for index in range(count):
            if not self.tree.labels[self.batch[index]] & CLOSED:
                self.take_shortcut(self.batch[index])
        BestFirst.expand(self, count)

    def take_shortcut(self, cell: cython.int) -> None:
        """Make the cell's grandparent its parent, if the line to it is clear and no dearer."""
        parent = BestFirst.parent(self, cell)
        self.tree.parents[cell] = parent
        grandparent = self.tree.parents[parent]
        a, via, b = self.centre(grandparent), self.centre(parent), self.centre(cell)
        if grandparent == parent or distance(a, b) > REACH:
            return
        saving = (
            self.tree.g(cell) - self.tree.g(grandparent) - line_cost(self.lattice, a, b) * STRAIGHT
        )
        if saving < -ROUNDING:
            return
        if 0 < self.radius < COARSE and not keeps_clear(
            self.lattice, self.radius, a, cython.address(via), b
        ):
            return
        self.tree.labels[cell] -= cython.cast(int64_t, max(saving, 0)) & ~FLAGS
        self.tree.parents[cell] = grandparent

    def parent(self, cell: cython.int) -> cython.int:
        if self.tree.labels[cell] & CLOSED and cell != self.goal:
            return self.tree.parents[cell]
        return BestFirst.parent(self, cell)

    def centre(self, cell: cython.int) -> Point:
        return Point(cell % self.lattice.stride - 0.5, cell // self.lattice.stride - 0.5)

    def path(self, end: cython.int) -> tuple:
        corners = [end]
        while end != self.start:
            end = self.parent(end)
            corners.append(end)
        rows, columns = np.divmod(corners[::-1], self.lattice.stride)
        line = Polyline(self.lattice, self.radius, np.column_stack([columns, rows]) - 0.5)
        line.drop_vertices()
        points = line.points()
        return points.astype(np.intp), float(segment_costs(self.lattice, points).sum())

"""Theta* (Nash, Daniel, Koenig and Felner, 2007): a cell's parent may be any cell in sight.

As in Lazy Theta*, sight is tested once per expansion. Here a cell is opened by a plain step and
tries the shortcut when it is closed, so every g is the true cost of a real route.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.disc import Disc
from cython.cimports.grid_planner.kernels.geometry.sight import Point, look
from cython.cimports.grid_planner.kernels.grid_graph import GRAIN, STRAIGHT
from cython.cimports.grid_planner.kernels.search.batched import BatchedAStar
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic
from cython.cimports.grid_planner.kernels.search.kernel import Problem
from cython.cimports.libc.stdint import int64_t

from grid_planner.kernels.geometry.polyline import Polyline
from grid_planner.kernels.geometry.sight import segment_costs

# Longer looks cost more than they gain; the finished path is pulled taut instead. In cells.
REACH = cython.declare(cython.double, 16)
# A tie goes to the shortcut, however the steps were rounded.
ROUNDING = cython.declare(cython.double, STRAIGHT / 4096.0)


class ThetaStar(BatchedAStar):
    """Any-angle and cost-aware. Its path holds only the cells at which it turns.

    If it is `exact`, it closes no cells in batches.
    """

    def __init__(
        self, problem: Problem, heuristic: Heuristic, disc: Disc, exact: cython.bint
    ) -> None:
        BatchedAStar.__init__(self, problem, heuristic, False)
        self.disc, self.may_batch, self.reopens = disc, not exact, False
        self.nodes.keep_parents()

    def close(self, cell: cython.int) -> cython.int:
        self.take_shortcut(cell)
        return BatchedAStar.close(self, cell)

    def expand_batch(self, count: cython.int) -> cython.int:
        for index in range(count):
            if not self.nodes.is_closed(self.batch[index]):
                self.take_shortcut(self.batch[index])
        return BatchedAStar.expand_batch(self, count)

    def take_shortcut(self, cell: cython.int) -> None:
        """Make the cell's grandparent its parent, if the line to it is clear and no dearer."""
        parent = BatchedAStar.parent(self, cell)
        self.nodes.parents[cell] = parent
        grandparent = self.nodes.parents[parent]
        a, b = self.centre(grandparent), self.centre(cell)
        if (
            grandparent == parent
            or cell == self.goal
            or (a.x - b.x) ** 2 + (a.y - b.y) ** 2 > REACH**2
        ):
            return
        g, sight = self.nodes.g(cell), look(self.graph, a, b)
        saving = g - self.nodes.g(grandparent) - sight.cost * STRAIGHT
        if saving < -ROUNDING or not self.disc.passes(a, b, sight):
            return
        g -= cython.cast(int64_t, max(saving, 0)) // GRAIN * GRAIN
        self.nodes.reach(cell, g, self.nodes.arrival(cell))
        self.nodes.parents[cell] = grandparent

    def parent(self, cell: cython.int) -> cython.int:
        if self.nodes.is_closed(cell):
            return self.nodes.parents[cell]
        return BatchedAStar.parent(self, cell)

    def centre(self, cell: cython.int) -> Point:
        return Point(cell % self.graph.stride - 0.5, cell // self.graph.stride - 0.5)

    def path(self, end: cython.int) -> tuple:
        corners = [end]
        while end != self.start:
            end = self.parent(end)
            corners.append(end)
        rows, columns = np.divmod(corners[::-1], self.graph.stride)
        line = Polyline(self.disc, np.column_stack([columns, rows]) - 0.5)
        line.drop_vertices()
        points = line.points()
        return points.astype(np.intp), float(segment_costs(self.graph, points).sum())

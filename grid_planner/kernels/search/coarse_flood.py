"""The pose search's heuristic: the cost from any place to one end, for a disc on a coarse map.

It is a flood out of that end, drawn towards the other, that runs only as far as it is asked to
(Silver, 2005). It knows the walls and the graded costs, but not which way the vehicle faces.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import STRAIGHT, GridGraph
from cython.cimports.grid_planner.kernels.search.batched import BatchedAStar
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic, Metric
from cython.cimports.grid_planner.kernels.search.kernel import Problem
from cython.cimports.grid_planner.kernels.search.workspace import Workspace
from cython.cimports.libc.math import INFINITY, sqrt


class CoarseFlood(BatchedAStar):
    """`source` and `target` are connected cells of a graph whose cells are `scale` cells wide."""

    def __init__(
        self, graph: GridGraph, scale: float, workspace: Workspace, source: int, target: int
    ) -> None:
        heuristic: Heuristic = Heuristic(Metric.OCTILE)
        BatchedAStar.__init__(self, Problem(graph, workspace, source, None), heuristic, True)
        heuristic.aim(graph, source, target)
        self.scale, self.target = scale, target
        self.start_batching()

    def prepare(self, cells: cython.Py_ssize_t) -> cython.bint:
        """Flood about so many more cells. True once the flood has come to its target."""
        until = self.expanded + cells
        while not self.ended and not self.nodes.is_closed(self.target):
            if self.expanded > until:
                return False
            self.ended = self.run_batch()
        return True

    def at(self, x: cython.double, y: cython.double) -> cython.double:
        """The cost from a point on the map, between those of the four nearest coarse cells."""
        x, y = x / self.scale + 0.5, y / self.scale + 0.5
        column, row = cython.cast(cython.int, x), cython.cast(cython.int, y)
        total: cython.double = 0
        least = INFINITY
        for corner in range(4):
            cell = (row + (corner >> 1)) * self.graph.stride + column + (corner & 1)
            if not self.graph.is_passable(cell):
                total = INFINITY
                continue
            while not self.nodes.is_reached(cell) and not self.ended:
                self.ended = self.run_batch()
            g = self.nodes.g(cell) if self.nodes.is_reached(cell) else INFINITY
            dx, dy = abs(column + (corner & 1) - x), abs(row + (corner >> 1) - y)
            total += g * ((1 - dx) * (1 - dy) + 1e-12)
            least = min(least, g + sqrt(dx * dx + dy * dy) * self.graph.weight(cell) * STRAIGHT)
        return (total if total < INFINITY else least) * self.scale / STRAIGHT

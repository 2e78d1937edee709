"""What every search has in common: its problem, running in slices, and reading off the path."""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import NOWHERE, GridGraph
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic, Metric
from cython.cimports.grid_planner.kernels.search.recorder import Recorder
from cython.cimports.grid_planner.kernels.search.workspace import Workspace
from cython.cimports.libc.math import M_SQRT2
from cython.cimports.libc.stdlib import abs as c_abs


class Problem:
    """Two passable cells of a graph, and memory to search in.

    With no goal, the search covers all that the start can reach.
    """

    def __init__(
        self,
        graph: GridGraph,
        workspace: Workspace,
        start: cython.int,
        goal: object,
        recorder: Recorder = None,
    ) -> None:
        self.graph, self.workspace, self.recorder = graph, workspace, recorder
        self.start, self.goal = start, NOWHERE if goal is None else goal


class Kernel:
    """One search. A subclass opens the start in its constructor, and gives `run`."""

    def __init__(self, problem: Problem, heuristic: Heuristic) -> None:
        self.graph, self.start, self.goal = problem.graph, problem.start, problem.goal
        self.nodes, self.open = problem.workspace, problem.workspace.open
        self.heuristic = heuristic
        self.recorder, self.recording = problem.recorder, problem.recorder is not None
        self.nodes.begin(self.graph)
        self.open.clear(self.graph.stride, self.start, self.goal)
        heuristic.aim(self.graph, self.start, self.goal)

    def advance(self, expansions: cython.Py_ssize_t) -> bool:
        """Expand about so many cells, without the GIL. True once the search has ended."""
        if self.heuristic.metric == Metric.FUNCTION:
            expansions = min(expansions, 16)  # It may be slow, and the deadline must be met.
        with cython.nogil:
            ended: cython.bint = self.run(self.expanded + expansions)
        self.heuristic.raise_error()
        return ended

    def run(self, until: cython.Py_ssize_t) -> cython.int:
        """Search until `expanded` reaches `until`. True if the search ended before that."""
        return True

    def reached(self, cell: cython.int) -> bool:
        return self.nodes.is_reached(cell)

    def parent(self, cell: cython.int) -> cython.int:
        """The cell before this one on its route; the start is its own."""
        return cell if cell == self.start else cell - self.graph.offsets[self.nodes.arrival(cell)]

    def record_opening(self, cell: cython.int, parent: cython.int) -> cython.int:
        h = self.heuristic.estimate(cell)
        return self.recorder.log(cell, parent, self.nodes.g(cell), h, False)

    def record_closing(self, cell: cython.int) -> cython.int:
        h = self.heuristic.estimate(cell)
        return self.recorder.log(cell, self.parent(cell), self.nodes.g(cell), h, True)

    def path(self, end: cython.int) -> tuple:
        """The (column, row) of each cell from the start to the reached cell `end`, and the cost."""
        stride = self.graph.stride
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
            # Each cell counts by its weight, and the two at the ends by half of it.
            weights = (self.graph.weight(parent) - self.graph.weight(cell)) / 2
            while cell != parent:
                count -= 1
                out[count, 0], out[count, 1] = x - 1, y - 1
                weights += self.graph.weight(cell)
                cell, x, y = cell + dx + dy * stride, x + dx, y + dy
            cost += M_SQRT2 * weights if dx and dy else weights
        out[0, 0], out[0, 1] = x - 1, y - 1
        return cells, cost

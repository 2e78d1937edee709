"""Estimates of the cost from a cell to the goal.

A landmark is a cell whose cost to every other is known. By the triangle inequality, the difference
of its costs to two cells is a lower bound on the cost between them, walls and all (Goldberg and
Harrelson, 2005). Their tables count in units of GRAIN, which loses nothing.
"""

from numbers import Real

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import DIAGONAL, GRAIN, STRAIGHT, GridGraph
from cython.cimports.grid_planner.kernels.search.cost_to_go import CostToGo
from cython.cimports.libc.math import isnan, sqrt
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import abs as c_abs

from grid_planner.errors import InputError

LARGEST_ESTIMATE = cython.declare(cython.double, 1e9)  # Cell lengths. More could overflow a key.


class Heuristic:
    """A distance, raised to the bounds of any landmarks and guide, times a weight.

    With `Metric.FUNCTION`, the distance is `function((column, row), (goal column, goal row))`.
    """

    def __init__(
        self,
        metric: Metric,
        weight: cython.double = 1.0,
        landmarks: np.ndarray | None = None,
        guide: CostToGo = None,
        function: object = None,
    ) -> None:
        self.metric, self.function = metric, function
        self.weight = weight
        self.landmarks = landmarks
        self.guide, self.guided = guide, guide is not None
        self.count = 0 if landmarks is None else len(landmarks)

    def is_admissible(self, graph: GridGraph) -> cython.bint:
        """Whether it never overestimates. Manhattan distance counts 2 for a diagonal step.

        A function is taken on trust, so that a search reopens cells if it is not consistent.
        """
        if self.metric == Metric.FUNCTION:
            return True
        if self.metric == Metric.MANHATTAN and graph.connectivity == 8:
            return 2 * STRAIGHT * self.weight <= DIAGONAL
        return self.weight <= 1

    def aim(self, graph: GridGraph, start: cython.int, goal: cython.int) -> None:
        """Get ready for a search."""
        self.stride, self.goal, self.active = graph.stride, goal, 0
        self.goal_x, self.goal_y = goal % graph.stride, goal // graph.stride
        self.add_landmark(start)
        # A search that does not reopen cells needs its estimates to stay as they are.
        self.next_review = 0 if self.count and self.is_admissible(graph) else 2**62

    def distance(self, cell: cython.uint, metric: Metric) -> int64_t:
        """How far the goal would be on an empty map."""
        dx: int64_t = c_abs(cython.cast(cython.int, cell % self.stride) - self.goal_x)
        dy: int64_t = c_abs(cython.cast(cython.int, cell // self.stride) - self.goal_y)
        if metric == Metric.OCTILE:
            return max(dx, dy) * STRAIGHT + min(dx, dy) * (DIAGONAL - STRAIGHT)
        if metric == Metric.MANHATTAN:
            return (dx + dy) * STRAIGHT
        if metric == Metric.EUCLIDEAN:
            return cython.cast(int64_t, sqrt(dx * dx + dy * dy) * STRAIGHT)
        return self.ask(cell) if metric == Metric.FUNCTION else 0

    def ask(self, cell: cython.uint) -> int64_t:
        """Call the function. What it raises is kept in `error`, since the loops cannot fail."""
        if self.error is not None:
            return 0
        at = cell % self.stride - 1, cell // self.stride - 1
        try:
            answer = self.function(at, (self.goal_x - 1, self.goal_y - 1))
            if not isinstance(answer, Real) or isnan(float(answer)):
                raise InputError(f"the heuristic must return a number, but gave {answer!r} at {at}")
            h: cython.double = answer
        except BaseException as error:
            self.error = error
            return 0
        return cython.cast(int64_t, min(max(h, -LARGEST_ESTIMATE), LARGEST_ESTIMATE) * STRAIGHT)

    def estimates(
        self, graph: GridGraph, goal: cython.int, cells: cython.Py_ssize_t[::1]
    ) -> np.ndarray:
        """The h of these cells, in cell lengths."""
        self.aim(graph, goal, goal)
        result = np.empty(cells.shape[0])
        out: cython.double[::1] = result
        for index in range(cells.shape[0]):
            out[index] = self.estimate(cells[index])
        if self.error is not None:
            raise self.error
        return result / STRAIGHT

    def estimate(self, cell: cython.uint) -> int64_t:
        """h, in the units of a step's cost."""
        h = self.distance(cell, self.metric)
        if self.active:
            bound: cython.int = 0
            for rank in range(self.active):
                bound = max(bound, c_abs(self.rows[rank][cell] - self.at_goal[rank]))
            h = max(h, GRAIN * cython.cast(int64_t, bound))
        if self.guided:
            h = max(h, self.guide.bound(cell % self.stride, cell // self.stride))
        return h if self.weight == 1 else cython.cast(int64_t, h * self.weight)

    def add_landmark(self, cell: cython.int) -> None:
        """Start using the landmark with the best bound at this cell, if it gains a cell length.

        Each one slows every estimate, so only those that help are used. Keys that were made before
        are lower than they could be, which is safe.
        """
        if not self.count or self.active == MOST_ACTIVE:
            return
        best, highest = -1, (self.estimate(cell) + STRAIGHT) // GRAIN
        for index in range(self.count):
            bound = c_abs(self.landmarks[index, cell] - self.landmarks[index, self.goal])
            if bound > highest:
                best, highest = index, bound
        if best >= 0:
            self.rows[self.active] = cython.address(self.landmarks[best, 0])
            self.at_goal[self.active] = self.landmarks[best, self.goal]
            self.active += 1

    def add_estimates(
        self, cells: cython.p_int, keys: cython.pointer(int64_t), count: cython.int
    ) -> None:
        """Add each cell's estimate to its key."""
        if self.metric == Metric.OCTILE and self.weight == 1 and not self.is_sharp():
            for index in range(count):  # The usual case, with no test inside the loop.
                keys[index] += self.distance(cells[index], Metric.OCTILE)
        elif self.metric != Metric.ZERO:
            for index in range(count):
                keys[index] += self.estimate(cells[index])

"""Estimates of the cost from a cell to the goal.

A landmark is a cell whose cost to every other is known. By the triangle inequality, the difference
of its costs to two cells is a lower bound on the cost between them, walls and all (Goldberg and
Harrelson, 2005). Their tables count in units of GRAIN, which loses nothing.
"""

from numbers import Real

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import (
    DIAGONAL,
    GRAIN,
    STRAIGHT,
    GridGraph,
    free_length,
)
from cython.cimports.grid_planner.kernels.search.cost_to_go import CostToGo
from cython.cimports.grid_planner.kernels.search.shortcuts import Shortcuts
from cython.cimports.libc.math import isnan, sqrt
from cython.cimports.libc.stdint import INT64_MAX, int64_t
from cython.cimports.libc.stdlib import abs as c_abs

from grid_planner.errors import InputError

LARGEST_ESTIMATE = cython.declare(cython.double, 1e9)  # Cell lengths. More could overflow a key.


class Heuristic:
    """A distance, raised to the bounds of any landmarks and guide, times a weight.

    With `Metric.FUNCTION`, the distance is `function((column, row), (goal column, goal row))`.
    `cheaper` has windows of the bordered array, which hold every cell that weighs less than it did
    when the landmarks or the guide were made.
    """

    def __init__(
        self,
        metric: Metric,
        weight: cython.double = 1.0,
        landmarks: np.ndarray | None = None,
        guide: CostToGo = None,
        function: object = None,
        cheaper: object = (),
    ) -> None:
        self.metric, self.function = metric, function
        self.weight = weight
        self.landmarks = landmarks
        self.guide, self.guided = guide, guide is not None
        self.cheaper, self.has_shortcuts = cheaper, bool(cheaper)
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

    def aim(self, graph: GridGraph, start: cython.int, goal: cython.int) -> cython.int:
        """Get ready for a search."""
        self.stride, self.goal, self.active = graph.stride, goal, 0
        self.goal_x, self.goal_y = goal % graph.stride, goal // graph.stride
        self.add_landmark(start)
        # A search that does not reopen cells needs its estimates to stay as they are.
        self.next_review = 0 if self.count and self.is_admissible(graph) else 2**62
        if self.has_shortcuts:
            found = [self.shortcut(graph, window) for window in self.cheaper]
            self.shortcuts = Shortcuts(found, graph.connectivity == 8)
        return 0

    def shortcut(self, graph: GridGraph, window: tuple) -> tuple:
        """The box around a cheaper window, and the least that was learnt of its outline."""
        # A cell that was freed also allows the diagonal steps beside it.
        left: cython.int = window[1].start - 1
        right: cython.int = window[1].stop
        bottom: cython.int = window[0].start - 1
        top: cython.int = window[0].stop
        holds_goal: cython.bint = left <= self.goal_x <= right and bottom <= self.goal_y <= top
        least: int64_t = 0 if holds_goal else INT64_MAX
        for y in range(bottom, top + 1):
            x: cython.int = left
            while x <= right:
                if graph.is_passable(y * graph.stride + x):
                    least = min(least, self.learnt(y * graph.stride + x))
                x += right - left if bottom < y < top else 1
        return least, left, bottom, right, top

    def distance(self, cell: cython.uint, metric: Metric) -> int64_t:
        """How far the goal would be on an empty map."""
        dx: int64_t = c_abs(cython.cast(cython.int, cell % self.stride) - self.goal_x)
        dy: int64_t = c_abs(cython.cast(cython.int, cell // self.stride) - self.goal_y)
        if metric in (Metric.OCTILE, Metric.MANHATTAN):
            return free_length(dx, dy, metric == Metric.OCTILE)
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
        self.raise_error()
        return result / STRAIGHT

    def raise_error(self) -> cython.int:
        """Raise what the function did, if anything, and let go of it: its traceback leads here."""
        error, self.error = self.error, None
        if error is not None:
            raise error
        return 0

    def estimate(self, cell: cython.uint) -> int64_t:
        """h, in the units of a step's cost."""
        h = self.distance(cell, self.metric)
        if self.has_shortcuts:
            x, y = cell % self.stride, cell // self.stride
            h = max(h, self.shortcuts.lowered(self.learnt(cell), x, y))
        elif self.is_sharp():
            h = max(h, self.learnt(cell))
        return h if self.weight == 1 else cython.cast(int64_t, h * self.weight)

    def learnt(self, cell: cython.uint) -> int64_t:
        """The best bound of the landmarks in use and the guide, on the map of their time."""
        most: cython.int = 0
        for rank in range(self.active):
            most = max(most, c_abs(self.rows[rank][cell] - self.at_goal[rank]))
        bound = GRAIN * cython.cast(int64_t, most)
        if self.guided:
            return max(bound, self.guide.bound(cell % self.stride, cell // self.stride))
        return bound

    def add_landmark(self, cell: cython.int) -> None:
        """Start using the landmark with the best bound at this cell, if it gains a cell length.

        Each one slows every estimate, so only those that help are used. Keys that were made before
        are lower than they could be, which is safe.
        """
        if not self.count or self.active == MOST_ACTIVE:
            return
        best, highest = (
            -1,
            (max(self.distance(cell, self.metric), self.learnt(cell)) + STRAIGHT) // GRAIN,
        )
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
        # The usual cases have loops of their own, with the tests outside.
        is_octile: cython.bint = self.metric == Metric.OCTILE and self.weight == 1
        if is_octile and not self.is_sharp():
            for index in range(count):
                keys[index] += self.distance(cells[index], Metric.OCTILE)
        elif is_octile and not self.has_shortcuts:
            for index in range(count):
                keys[index] += max(
                    self.distance(cells[index], Metric.OCTILE), self.learnt(cells[index])
                )
        elif self.metric != Metric.ZERO:
            for index in range(count):
                keys[index] += self.estimate(cells[index])

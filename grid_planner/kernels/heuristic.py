"""Estimates of the cost from a cell to the goal.

A landmark is a cell whose cost to every other is known. By the triangle inequality, the difference
of its costs to two cells is a lower bound on the cost between them, walls and all (Goldberg and
Harrelson, 2005).
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.lattice import DIAGONAL, STRAIGHT, Lattice
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import abs as c_abs

# Table entries per cell length. Steps are multiples of 16, so this loses nothing.
LANDMARK_SCALE = STRAIGHT // 16


class Heuristic:
    """A distance, raised to the landmarks' bound if there are any, times a weight."""

    def __init__(
        self, metric: Metric, weight: cython.double = 1.0, landmarks: np.ndarray | None = None
    ) -> None:
        self.metric = metric
        self.weight = weight
        self.landmarks = landmarks
        self.count = 0 if landmarks is None else len(landmarks)

    def aim(self, lattice: Lattice, start: cython.int, goal: cython.int) -> None:
        self.stride, self.goal, self.active = lattice.stride, goal, 0
        self.goal_x, self.goal_y = goal % self.stride, goal // self.stride
        self.line_x = self.goal_x - start % self.stride
        self.line_y = self.goal_y - start // self.stride
        self.enlist(start)

    def enlist(self, cell: cython.int) -> None:
        """Take on the landmark that knows most about this cell, if it adds a cell length or more.

        Each one slows every estimate, so they are called in only where the search finds it needs
        them. Keys that were made without one are lower, and so still bounds.
        """
        if self.active == MOST_ACTIVE:
            return
        best, highest = -1, (self.estimate(cell) + STRAIGHT) // 16
        for index in range(self.count):
            bound = c_abs(self.landmarks[index, cell] - self.landmarks[index, self.goal])
            if bound > highest:
                best, highest = index, bound
        if best >= 0:
            self.rows[self.active] = cython.address(self.landmarks[best, 0])
            self.at_goal[self.active] = self.landmarks[best, self.goal]
            self.active += 1

    def add(self, cells: cython.p_int, keys: cython.pointer(int64_t), count: cython.int) -> None:
        """Add each cell's estimate to its key."""
        metric, weight, active = self.metric, self.weight, self.active
        stride: cython.uint = self.stride
        goal_x, goal_y = self.goal_x, self.goal_y
        for index in range(0 if metric == Metric.ZERO else count):
            cell: cython.uint = cells[index]
            dx: int64_t = c_abs(cython.cast(cython.int, cell % stride) - goal_x)
            dy: int64_t = c_abs(cython.cast(cython.int, cell // stride) - goal_y)
            h: int64_t
            if metric == Metric.OCTILE:
                h = max(dx, dy) * STRAIGHT + min(dx, dy) * (DIAGONAL - STRAIGHT)
            elif metric == Metric.MANHATTAN:
                h = (dx + dy) * STRAIGHT
            else:
                h = cython.cast(int64_t, sqrt(dx * dx + dy * dy) * STRAIGHT)
            if active:
                bound: cython.int = 0
                for rank in range(active):
                    bound = max(bound, c_abs(self.rows[rank][cell] - self.at_goal[rank]))
                h = max(h, 16 * cython.cast(int64_t, bound))
            keys[index] += h if weight == 1 else cython.cast(int64_t, h * weight)

    def estimate(self, cell: cython.int) -> int64_t:
        h: int64_t = 0
        self.add(cython.address(cell), cython.address(h), 1)
        return h

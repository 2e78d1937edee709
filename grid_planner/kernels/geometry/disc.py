"""Whether a shortcut keeps the robot's disc off the obstacles.

Inflation speaks only for the centres of cells. On a coarse map, a segment through passable cells
can still shave an obstacle's corner, so shortcuts are measured against the obstacles' squares.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.sight import Point, between, distance
from cython.cimports.grid_planner.kernels.grid_graph import OBSTACLE, GridGraph
from cython.cimports.libc.math import M_SQRT1_2, fabs, sqrt
from cython.cimports.libc.string import memchr


def keeps_clear(
    graph: GridGraph, radius: cython.double, a: Point, via: cython.pointer(Point), b: Point
) -> cython.bint:
    """Whether the segment from `a` to `b` is as safe as the way through `via` that it replaces.

    The disc stays off each obstacle that it was off. To one that it overlapped, it comes no
    closer than it was, or than a path of passable cells could. With no `via`, it stays off all.
    """
    snug = max(radius - M_SQRT1_2, 0.5)
    low, high = (a, b) if a.y < b.y else (b, a)
    slope = (high.x - low.x) / max(high.y - low.y, 1e-9)
    first_row = cython.cast(cython.int, max(low.y - radius, 0))
    last_row = cython.cast(cython.int, min(high.y + radius, graph.height - 1))
    for row in range(first_row, last_row + 1):
        # The stretch of the segment that is within the radius of this row.
        x0 = low.x + slope * max(row - radius - low.y, 0)
        x1 = high.x - slope * max(high.y - (row + 1 + radius), 0)
        first = cython.cast(cython.int, max(min(x0, x1) - radius, 0))
        last = cython.cast(cython.int, min(max(x0, x1) + radius, graph.width - 1))
        costs = cython.address(graph.costs[(row + 1) * graph.stride + 1])
        if last < first or not memchr(costs + first, OBSTACLE, last - first + 1):
            continue
        for column in range(first, last + 1):
            if costs[column] == OBSTACLE:
                new = gap(a, b, column, row) + 1e-9
                if new < radius:
                    if via == cython.NULL:
                        return False
                    old = min(gap(a, via[0], column, row), gap(via[0], b, column, row))
                    if old + 1e-9 >= radius or new < min(old, snug):
                        return False
    return True


def gap(a: Point, b: Point, column: cython.int, row: cython.int) -> cython.double:
    """The distance between a cell's square and a segment that does not enter it."""
    least = min(to_square(a, column, row), to_square(b, column, row))
    for corner in range(4):
        least = min(least, to_segment(column + (corner & 1), row + (corner >> 1), a, b))
    return least


def to_segment(x: cython.double, y: cython.double, a: Point, b: Point) -> cython.double:
    dx, dy = b.x - a.x, b.y - a.y
    share = ((x - a.x) * dx + (y - a.y) * dy) / max(dx * dx + dy * dy, 1e-24)
    return distance(Point(x, y), between(a, b, min(max(share, 0), 1)))


def to_square(point: Point, column: cython.int, row: cython.int) -> cython.double:
    dx = max(fabs(point.x - column - 0.5) - 0.5, 0)
    dy = max(fabs(point.y - row - 0.5) - 0.5, 0)
    return sqrt(dx * dx + dy * dy)


def disc_fits(graph: GridGraph, radius: cython.double, points: np.ndarray) -> bool:
    """Whether a polyline (N×2) keeps as clear of the obstacles as a path of passable cells must."""
    xy: cython.double[:, ::1] = np.ascontiguousarray(points, float)
    least = min(radius, max(radius - M_SQRT1_2, 0.5))
    for index in range(xy.shape[0] - 1):
        a, b = Point(xy[index, 0], xy[index, 1]), Point(xy[index + 1, 0], xy[index + 1, 1])
        if not keeps_clear(graph, least, a, cython.NULL, b):
            return False
    return True

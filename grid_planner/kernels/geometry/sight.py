"""Line of sight: the cost of a straight segment, by exact geometry.

Points are in cell lengths from the map's origin, so the cell (0, 0) has its centre at (0.5, 0.5).
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import GridGraph
from cython.cimports.libc.math import INFINITY, fabs, sqrt
from cython.cimports.libc.stdlib import abs as c_abs

# A segment that passes a corner this closely counts as touching the cells on both sides of it.
GRAZE = cython.declare(cython.double, 0.01)


def distance(a: Point, b: Point) -> cython.double:
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y))


def between(a: Point, b: Point, share: cython.double) -> Point:
    return Point(a.x + share * (b.x - a.x), a.y + share * (b.y - a.y))


def line_cost(graph: GridGraph, a: Point, b: Point) -> cython.double:
    """Each crossed cell's weight times the length inside it; infinite if one is blocked.

    Between neighbouring centres this is the cost of the step. The walk is that of Amanatides and
    Woo (1987): `t` runs from 0 at `a` to 1 at `b`.
    """
    column, row = cython.cast(cython.int, a.x), cython.cast(cython.int, a.y)
    columns = c_abs(cython.cast(cython.int, b.x) - column)
    rows = c_abs(cython.cast(cython.int, b.y) - row)
    step_x = 1 if b.x > a.x else -1
    step_y = graph.stride if b.y > a.y else -graph.stride
    per_column = 1 / fabs(b.x - a.x) if columns else 0
    per_row = 1 / fabs(b.y - a.y) if rows else 0
    t_column = fabs(column + (step_x > 0) - a.x) * per_column
    t_row = fabs(row + (step_y > 0) - a.y) * per_row
    length = distance(a, b)
    graze = GRAZE * length * per_column * per_row

    cell = graph.cell(column, row)
    total: cython.double = 0
    t: cython.double = 0
    while graph.is_passable(cell):
        weight = graph.weight(cell)
        if not columns and not rows:
            return (total + (1 - t) * weight) * length
        at_corner: cython.bint = fabs(t_column - t_row) < graze and columns > 0 and rows > 0
        if at_corner and not (
            graph.is_passable(cell + step_x) and graph.is_passable(cell + step_y)
        ):
            break
        if not rows or (columns and t_column < t_row):
            total += (t_column - t) * weight
            t, t_column, cell, columns = t_column, t_column + per_column, cell + step_x, columns - 1
        else:
            total += (t_row - t) * weight
            t, t_row, cell, rows = t_row, t_row + per_row, cell + step_y, rows - 1
    return INFINITY


def segment_costs(graph: GridGraph, points: np.ndarray) -> np.ndarray:
    """The cost of each segment of a polyline (N×2); infinite where it is blocked or off the map."""
    xy: cython.double[:, ::1] = np.ascontiguousarray(points, float)
    costs = np.full(max(xy.shape[0] - 1, 0), np.inf)
    out: cython.double[::1] = costs
    with cython.nogil:
        for index in range(out.shape[0]):
            a, b = Point(xy[index, 0], xy[index, 1]), Point(xy[index + 1, 0], xy[index + 1, 1])
            if (
                0 <= a.x < graph.width
                and 0 <= b.x < graph.width
                and 0 <= a.y < graph.height
                and 0 <= b.y < graph.height
            ):
                out[index] = line_cost(graph, a, b)
    return costs

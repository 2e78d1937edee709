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


def is_on_map(graph: GridGraph, point: Point) -> cython.bint:
    return 0 <= point.x < graph.width and 0 <= point.y < graph.height


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def start_walk(graph: GridGraph, a: Point, b: Point) -> Walk:
    """A walk through the cells that a segment crosses (Amanatides and Woo, 1987)."""
    walk = cython.declare(Walk)
    column, row = cython.cast(cython.int, a.x), cython.cast(cython.int, a.y)
    walk.cell = graph.cell(column, row)
    walk.columns = c_abs(cython.cast(cython.int, b.x) - column)
    walk.rows = c_abs(cython.cast(cython.int, b.y) - row)
    walk.step_x = 1 if b.x > a.x else -1
    walk.step_y = graph.stride if b.y > a.y else -graph.stride
    walk.per_column = 1 / fabs(b.x - a.x) if walk.columns else 0
    walk.per_row = 1 / fabs(b.y - a.y) if walk.rows else 0
    walk.t_column = fabs(column + (walk.step_x > 0) - a.x) * walk.per_column
    walk.t_row = fabs(row + (walk.step_y > 0) - a.y) * walk.per_row
    return walk


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def advance(walk: cython.pointer(Walk)) -> cython.double:
    """Step into the next cell, and return the share of the segment at which that is entered."""
    if not walk.rows or (walk.columns and walk.t_column < walk.t_row):
        t = walk.t_column
        walk.t_column += walk.per_column
        walk.cell += walk.step_x
        walk.columns -= 1
    else:
        t = walk.t_row
        walk.t_row += walk.per_row
        walk.cell += walk.step_y
        walk.rows -= 1
    return t


def look(graph: GridGraph, a: Point, b: Point) -> Sight:
    """Its cost is each crossed cell's weight times the length inside it.

    Between neighbouring centres, that is the cost of the step.
    """
    walk, length = start_walk(graph, a, b), distance(a, b)
    graze = GRAZE * length * walk.per_column * walk.per_row
    always_legal: cython.int = 0xFF
    total: cython.double = 0
    t: cython.double = 0
    while graph.is_passable(walk.cell):
        cell = walk.cell
        always_legal &= graph.moves[cell]
        if not walk.columns and not walk.rows:
            return Sight((total + (1 - t) * graph.weight(cell)) * length, always_legal != 0xFF)
        at_corner: cython.bint = (
            fabs(walk.t_column - walk.t_row) < graze and min(walk.columns, walk.rows) > 0
        )
        if at_corner and not (
            graph.is_passable(cell + walk.step_x) and graph.is_passable(cell + walk.step_y)
        ):
            break
        entered, t = t, advance(cython.address(walk))
        total += (t - entered) * graph.weight(cell)
    return Sight(INFINITY, True)


def end_of_straight(xy: cython.double[:, ::1], first: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The last of the points that go on from this one in a straight line, but for rounding."""
    last = min(first + 1, xy.shape[0] - 1)
    dx, dy = xy[last, 0] - xy[first, 0], xy[last, 1] - xy[first, 1]
    while last + 1 < xy.shape[0] and dx * dx + dy * dy > 0.25:
        aside = (xy[last + 1, 0] - xy[first, 0]) * dy - (xy[last + 1, 1] - xy[first, 1]) * dx
        onward = (xy[last + 1, 0] - xy[last, 0]) * dx + (xy[last + 1, 1] - xy[last, 1]) * dy
        if not (fabs(aside) < 1e-8 and onward > 0):
            break
        last += 1
    return last


def line_cost(graph: GridGraph, xy: cython.double[:, ::1]) -> float:
    """The cost of a whole polyline (N×2); infinite if it is blocked or off the map."""
    cost: cython.double = 0
    first: cython.Py_ssize_t = 0
    while first < xy.shape[0] - 1:
        last = end_of_straight(xy, first)
        a, b = Point(xy[first, 0], xy[first, 1]), Point(xy[last, 0], xy[last, 1])
        if not (is_on_map(graph, a) and is_on_map(graph, b)):
            return INFINITY
        cost, first = cost + look(graph, a, b).cost, last
    return cost


def segment_costs(graph: GridGraph, points: np.ndarray) -> np.ndarray:
    """The cost of each segment of a polyline (N×2); infinite where it is blocked or off the map."""
    xy: cython.double[:, ::1] = np.ascontiguousarray(points, float)
    costs = np.full(max(xy.shape[0] - 1, 0), np.inf)
    out: cython.double[::1] = costs
    with cython.nogil:
        for index in range(out.shape[0]):
            a, b = Point(xy[index, 0], xy[index, 1]), Point(xy[index + 1, 0], xy[index + 1, 1])
            if is_on_map(graph, a) and is_on_map(graph, b):
                out[index] = look(graph, a, b).cost
    return costs


def cells_along(graph: GridGraph, points: np.ndarray) -> np.ndarray:
    """The cells that a polyline (N×2) crosses. Each shares a side with the next.

    A part that is off the map runs along its edge.
    """
    xy: cython.double[:, ::1] = np.array(points, float, order="C")
    for index in range(xy.shape[0]):
        xy[index, 0] = min(max(xy[index, 0], 0), graph.width - 1e-6)
        xy[index, 1] = min(max(xy[index, 1], 0), graph.height - 1e-6)
    count: cython.Py_ssize_t = 1
    for index in range(xy.shape[0] - 1):
        for axis in range(2):
            here, there = xy[index, axis], xy[index + 1, axis]
            count += c_abs(cython.cast(cython.int, there) - cython.cast(cython.int, here))
    cells = np.empty(count, np.intp)
    out: cython.Py_ssize_t[::1] = cells
    out[0] = graph.cell(cython.cast(cython.int, xy[0, 0]), cython.cast(cython.int, xy[0, 1]))
    count = 1
    for index in range(xy.shape[0] - 1):
        a, b = Point(xy[index, 0], xy[index, 1]), Point(xy[index + 1, 0], xy[index + 1, 1])
        walk = start_walk(graph, a, b)
        while walk.columns or walk.rows:
            advance(cython.address(walk))
            out[count] = walk.cell
            count += 1
    return cells

"""Where a new beginning can join an old route, and what the rest of that costs."""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import GridGraph, is_diagonal
from cython.cimports.libc.math import INFINITY, M_SQRT2, fabs


def last_near(points: cython.double[:, ::1], windows: list, reach: cython.double) -> int:
    """The index of the last point within `reach` of one of these windows; 0 if there is none."""
    last: cython.Py_ssize_t = 0
    for rows, columns in windows:
        left: cython.double = columns.start - reach
        right: cython.double = columns.stop + reach
        bottom: cython.double = rows.start - reach
        top: cython.double = rows.stop + reach
        for index in range(points.shape[0] - 1, last, -1):
            if left < points[index, 0] < right and bottom < points[index, 1] < top:
                last = index
                break
    return last


def junction_of(
    points: cython.double[:, ::1], cells: cython.Py_ssize_t[:, ::1], first: cython.Py_ssize_t
) -> object:
    """The indices of a point and of its cell, past the first bend from `first` on; or None.

    `points` is the smoothed form of the path of (column, row) `cells`. Where both bend round
    something, any best route does too. On a straight stretch, a join would leave a kink.
    """
    has_bent: cython.bint = False
    for index in range(max(first, 1), points.shape[0] - 1):
        x, y = points[index, 0], points[index, 1]
        back_x, back_y = x - points[index - 1, 0], y - points[index - 1, 1]
        ahead_x, ahead_y = points[index + 1, 0] - x, points[index + 1, 1] - y
        has_bent |= fabs(back_x * ahead_y - back_y * ahead_x) > 1e-4
        number: cython.Py_ssize_t = 0
        while has_bent and number < cells.shape[0]:
            columns = cells[number, 0] - cython.cast(cython.Py_ssize_t, x)
            rows = cells[number, 1] - cython.cast(cython.Py_ssize_t, y)
            if not columns and not rows:
                return index, number
            number += max(columns, -columns, rows, -rows)  # It takes so many steps to get there.
    return None


def walk_cost(graph: GridGraph, cells: cython.Py_ssize_t[:, ::1]) -> float:
    """The cost of a path of (column, row) cells; infinite unless each step is a legal one."""
    directions = cython.declare(cython.int[9])
    directions = [5, 6, 7, 4, 0, 0, 3, 2, 1]  # By the step in rows and in columns.
    cell: cython.int = graph.passable_cell(cells[0, 0], cells[0, 1])
    cost: cython.double = 0 if cell >= 0 else INFINITY
    for index in range(1, cells.shape[0] if cell >= 0 else 0):
        dx, dy = cells[index, 0] - cells[index - 1, 0], cells[index, 1] - cells[index - 1, 1]
        if max(dx, -dx, dy, -dy) != 1 or not graph.can_step(cell, directions[4 + 3 * dy + dx]):
            return INFINITY
        direction = directions[4 + 3 * dy + dx]
        before, cell = cell, graph.neighbour(cell, direction)
        length = M_SQRT2 if is_diagonal(direction) else 1
        cost += length * (graph.weight(before) + graph.weight(cell)) / 2
    return cost

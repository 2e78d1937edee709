"""Comparing two routes to one goal: what lies between them, and which has more room."""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.disc import Disc
from cython.cimports.libc.stdint import uint8_t


def obstacles_between(
    disc: Disc, first: cython.Py_ssize_t[::1], second: cython.Py_ssize_t[::1], ignored: object = ()
) -> np.ndarray:
    """The first solid cell of each run that lies between two chains of cells with the same ends.

    `ignored` holds cells that do not count as solid.
    """
    # Along a row, the winding number changes wherever a chain steps to or from the next row.
    crossing_array = np.empty(first.shape[0] + second.shape[0], np.intp)
    crossings: cython.Py_ssize_t[::1] = crossing_array
    count: cython.Py_ssize_t = 0
    for is_second in range(2):
        chain = second if is_second else first
        for index in range(chain.shape[0] - 1):
            step = chain[index + 1] - chain[index]
            crossings[count] = 2 * min(chain[index], chain[index + 1]) + ((step > 0) != is_second)
            count += step > 1 or step < -1
    crossing_array[:count].sort()

    found = []
    winding: cython.int = 0
    for index in range(count - 1):
        winding += 1 if crossings[index] % 2 else -1
        cell, end = crossings[index] // 2, crossings[index + 1] // 2
        if winding and disc.any_solid(cell, end):
            while cell < end and (not disc.is_solid(cell) or cell in ignored):
                cell += 1
            if cell < end:
                found.append(cell)
    return np.array(found, np.intp)


def gains_clearance(
    disc: Disc,
    old: cython.double[:, ::1],
    new: cython.double[:, ::1],
    factor: cython.double,
    enough: cython.double,
) -> bool:
    """Whether the new route has `factor` times the old one's room along a stretch where they part.

    Both lie on the map, with points about a cell apart. Room beyond `enough` does not count.
    """
    i: cython.Py_ssize_t = 0
    j: cython.Py_ssize_t = 0
    while i < old.shape[0] - 1 and j < new.shape[0] - 1:
        next_i, next_j = next_meeting(old, new, i, j)
        # Costs fall with the room, so they rule out most stretches without any measuring.
        if next_i - i > 3 and 0 < dearest(disc, old, i, next_i) >= dearest(disc, new, j, next_j):
            room = disc.room(old, i, next_i, enough)
            if room < enough and disc.room(new, j, next_j, factor * room) >= factor * room:
                return True
        i, j = next_i, next_j
    return False


@cython.cfunc
@cython.exceptval(check=False)
def next_meeting(
    old: cython.double[:, ::1],
    new: cython.double[:, ::1],
    i: cython.Py_ssize_t,
    j: cython.Py_ssize_t,
) -> tuple[cython.Py_ssize_t, cython.Py_ssize_t]:
    """The next pair of points after these that are within 0.7 of a cell, or else the last."""
    for next_i in range(i + 1, old.shape[0]):
        next_j: cython.Py_ssize_t = j + 1
        while next_j < new.shape[0]:
            dx, dy = abs(new[next_j, 0] - old[next_i, 0]), abs(new[next_j, 1] - old[next_i, 1])
            if dx * dx + dy * dy < 0.5:
                return next_i, next_j
            # No point can be near until the route has had the steps to come that far.
            next_j += max(cython.cast(cython.Py_ssize_t, (max(dx, dy) - 0.71) / 1.5), 1)
    return old.shape[0] - 1, new.shape[0] - 1


@cython.cfunc
@cython.exceptval(check=False)
def dearest(
    disc: Disc, points: cython.double[:, ::1], first: cython.Py_ssize_t, last: cython.Py_ssize_t
) -> uint8_t:
    cost: uint8_t = 0
    for index in range(first, last + 1):
        column, row = (
            cython.cast(cython.int, points[index, 0]),
            cython.cast(cython.int, points[index, 1]),
        )
        cost = max(cost, disc.graph.costs[disc.graph.cell(column, row)])
    return cost

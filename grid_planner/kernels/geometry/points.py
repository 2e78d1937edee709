"""Small jobs on a path's points (N×2). In numpy, each would take longer than a short search."""

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, atan2, ceil, fabs, rint, sqrt


def transformed(points, before, matrix, after, snap):
    """Each point plus `before`, times the 2×2 matrix, plus `after`.

    A result within `snap` of a whole number becomes that.
    """
    result = np.empty((points.shape[0], 2))
    out: cython.double[:, ::1] = result
    first: cython.double[2] = before
    turn: cython.double[4] = matrix
    last: cython.double[2] = after
    for index in range(points.shape[0]):
        x, y = points[index, 0] + first[0], points[index, 1] + first[1]
        for axis in range(2):
            value = x * turn[axis] + y * turn[2 + axis] + last[axis]
            out[index, axis] = rint(value) if snap and fabs(value - rint(value)) < snap else value
    return result


def nearest(points, x, y):
    """The index of the first of the points that are nearest to (x, y)."""
    best: cython.Py_ssize_t = 0
    least = INFINITY
    for index in range(points.shape[0]):
        dx, dy = points[index, 0] - x, points[index, 1] - y
        if dx * dx + dy * dy < least:
            best, least = index, dx * dx + dy * dy
    return best


def with_headings(points):
    """N×3 poses that each head for the next point, and the length. The last keeps its heading."""
    poses = np.empty((points.shape[0], 3))
    out: cython.double[:, ::1] = poses
    length, yaw, last_dx, last_dy = 0.0, 0.0, 0.0, 0.0
    for index in range(points.shape[0]):
        if index + 1 < points.shape[0]:
            dx = points[index + 1, 0] - points[index, 0]
            dy = points[index + 1, 1] - points[index, 1]
            length += sqrt(dx * dx + dy * dy)
            # Most points lie on straight stretches, which need only one arctangent.
            if fabs(dx - last_dx) + fabs(dy - last_dy) > 1e-10 * (fabs(dx) + fabs(dy)):
                yaw, last_dx, last_dy = atan2(dy, dx), dx, dy
        out[index, 0], out[index, 1], out[index, 2] = points[index, 0], points[index, 1], yaw
    return poses, length


def length_over(data, value, points):
    """How much of a polyline on the map lies over cells of this value, in cell lengths.

    Each half of a segment counts by the cell in its middle, which is exact for cell steps.
    """
    length = 0.0
    for index in range(points.shape[0] - 1):
        x, y = points[index, 0], points[index, 1]
        dx, dy = points[index + 1, 0] - x, points[index + 1, 1] - y
        for quarter in range(1, 4, 2):
            row = cython.cast(cython.int, y + dy * quarter / 4)
            if data[row, cython.cast(cython.int, x + dx * quarter / 4)] == value:
                length += sqrt(dx * dx + dy * dy) / 2
    return length


def respaced(points, subdivide):
    """The polyline less any point that lies on the next one.

    With `subdivide`, points are added about one cell apart. Every corner stays, so none is cut.
    """
    pieces: cython.Py_ssize_t[::1] = np.empty(points.shape[0], np.intp)
    count: cython.Py_ssize_t = 1
    last = points.shape[0] - 1
    for index in range(last):
        dx, dy = points[index + 1, 0] - points[index, 0], points[index + 1, 1] - points[index, 1]
        length = sqrt(dx * dx + dy * dy)
        wanted = cython.cast(cython.Py_ssize_t, max(ceil(length - 0.25), 1)) if subdivide else 1
        pieces[index] = wanted if length > 1e-6 else 0
        count += pieces[index]

    result = np.empty((count, 2))
    out: cython.double[:, ::1] = result
    count = 0
    for index in range(last):
        for axis in range(2):
            step = (points[index + 1, axis] - points[index, axis]) / max(pieces[index], 1)
            for piece in range(pieces[index]):
                out[count + piece, axis] = points[index, axis] + piece * step
        count += pieces[index]
    out[count, 0], out[count, 1] = points[last, 0], points[last, 1]
    return result

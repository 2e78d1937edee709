"""The exact Euclidean distance transform (Felzenszwalb and Huttenlocher, 2012), out to a reach.

Stopping at the reach skips the open floor, and lets a part of the map be done on its own.
"""

import cython
import numpy as np


def squared_clearance(obstacles: np.ndarray, reach: cython.int) -> np.ndarray:
    """Each cell's squared distance to the nearest obstacle, or `reach**2 + 1` beyond reach."""
    solid: cython.uchar[:, ::1] = np.ascontiguousarray(obstacles).view(np.uint8)
    result = np.empty(obstacles.shape, np.intc)
    out: cython.int[:, ::1] = result
    height: cython.Py_ssize_t = solid.shape[0]
    width: cython.Py_ssize_t = solid.shape[1]
    # The parabolas on a row's lower envelope: each one's column and lift, and where it takes over.
    columns: cython.longlong[::1] = np.empty(width, np.longlong)
    lifts: cython.longlong[::1] = np.empty(width, np.longlong)
    begins: cython.double[::1] = np.empty(width)
    beyond: cython.int = reach * reach + 1

    with cython.nogil:
        # First the distance within each column, upwards and then downwards.
        for x in range(width):
            out[0, x] = 0 if solid[0, x] else reach + 1
        for y in range(1, height):
            for x in range(width):
                out[y, x] = (out[y - 1, x] + 1) * (solid[y, x] == 0)
        for y in range(height - 2, -1, -1):
            for x in range(width):
                out[y, x] = min(out[y, x], out[y + 1, x] + 1)

        for y in range(height):
            count: cython.Py_ssize_t = 0
            for x in range(width):
                if out[y, x] > reach:
                    continue
                lift: cython.longlong = out[y, x] * out[y, x]
                begin: cython.double = 0
                while count:
                    last = columns[count - 1]
                    begin = (x + last + (lift - lifts[count - 1]) / (x - last + 0.0)) / 2
                    if begin > begins[count - 1]:
                        break
                    count, begin = count - 1, 0
                columns[count], lifts[count], begins[count] = x, lift, begin
                count += 1

            for x in range(width):
                out[y, x] = beyond
            end: cython.longlong = width
            for index in range(count - 1, -1, -1):
                column = columns[index]
                first: cython.longlong = min(
                    cython.cast(cython.longlong, begins[index]) + (index > 0), end
                )
                for x in range(max(first, column - reach), min(end, column + reach + 1)):
                    out[y, x] = min((x - column) * (x - column) + lifts[index], beyond)
                end = first
    return result

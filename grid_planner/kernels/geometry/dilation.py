"""Growing a mask by a shape such as a disc, in a time that does not depend on the shape's size."""

import cython
import numpy as np
from cython.cimports.libc.string import memchr


def dilate(solid: np.ndarray, heights: cython.short[::1]) -> np.ndarray:
    """The cells that have a solid one `dx` columns and under `heights[dx]` rows away, for some dx.

    The heights must not rise with `dx`.
    """
    cells: cython.uchar[:, ::1] = np.ascontiguousarray(solid).view(np.uint8)
    # For how many more rows each cell's column is covered.
    cover_array = np.zeros(solid.shape, np.short)
    cover: cython.short[:, ::1] = cover_array
    height, width, reach = cells.shape[0], cells.shape[1], heights.shape[0] - 1

    with cython.nogil:
        for y in range(height):
            row, out = cython.address(cells[y, 0]), cython.address(cover[y, 0])
            last_end: cython.Py_ssize_t = 0
            first = find(row, 1, 0, width)
            while first < width:
                end = find(row, 0, first, width)
                following = find(row, 1, end, width)
                for x in range(max(first - reach, last_end), first):
                    out[x] = max(out[x], heights[first - x])
                for x in range(first, end):
                    out[x] = heights[0]
                for x in range(end, min(end + reach, following)):
                    out[x] = heights[x - end + 1]
                last_end, first = end, following
        for y in range(1, height):
            spread(cython.address(cover[y - 1, 0]), cython.address(cover[y, 0]), width)
        for y in range(height - 1, 0, -1):
            spread(cython.address(cover[y, 0]), cython.address(cover[y - 1, 0]), width)
    return cover_array > 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find(
    row: cython.p_uchar, value: cython.int, start: cython.Py_ssize_t, width: cython.Py_ssize_t
) -> cython.Py_ssize_t:
    """The first column from `start` on that holds the value, or else `width`."""
    found = cython.cast(cython.p_uchar, memchr(row + start, value, width - start))
    return found - row if found else width


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def spread(source: cython.p_short, target: cython.p_short, width: cython.Py_ssize_t) -> cython.void:
    for x in range(width):
        lower: cython.short = source[x] - 1
        target[x] = max(target[x], lower)

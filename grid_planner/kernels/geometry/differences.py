"""Finding where two maps differ, at the speed of reading them."""

import cython
from cython.cimports.grid_planner.kernels.search.intrinsics import prefetch
from cython.cimports.libc.string import memcmp

STEP = cython.declare(cython.Py_ssize_t, 64)  # Bytes that are compared at a time within a row.


def changed_windows(old, new, within, gap=0):
    """(rows, columns) slices that hold every difference within a window of two byte arrays.

    Each is a band of rows, cut down to the columns that differ. Bands are over `gap` rows apart.
    """
    first_row: cython.Py_ssize_t = within[0].start
    end_row: cython.Py_ssize_t = within[0].stop
    first: cython.Py_ssize_t = within[1].start
    end: cython.Py_ssize_t = within[1].stop
    windows = []
    y = first_row
    while y < end_row and first < end:
        bottom, top, left, right = end_row, end_row, end, first
        with cython.nogil:
            while y < end_row and y <= top + gap:
                a, b = cython.address(old[y, 0]), cython.address(new[y, 0])
                y += 1
                for x in range(first, end, 64):  # A new map is seldom in the cache.
                    prefetch(b + 2 * new.shape[1] + x)
                if not memcmp(a + first, b + first, end - first):
                    continue
                low, high = first, end
                while low + STEP <= left and not memcmp(a + low, b + low, STEP):
                    low += STEP
                while low < left and a[low] == b[low]:
                    low += 1
                while high - STEP >= right and not memcmp(a + high - STEP, b + high - STEP, STEP):
                    high -= STEP
                while high > right and a[high - 1] == b[high - 1]:
                    high -= 1
                bottom, top, left, right = min(bottom, y - 1), y, low, high
        if bottom < top:
            windows.append((slice(bottom, top), slice(left, right)))
    return windows

"""A table of 256 bytes applied to an array. numpy would first widen each key to eight bytes."""

import cython
import numpy as np
from cython.cimports.libc.stdint import uint8_t


def look_up(table, keys):
    """The keys' rows must be contiguous."""
    height, width = keys.shape[0], keys.shape[1]
    result = np.empty((height, width), np.uint8)
    out: uint8_t[:, ::1] = result
    with cython.nogil:
        values = cython.address(table[0])
        for y in range(height):
            source, target = cython.address(keys[y, 0]), cython.address(out[y, 0])
            for x in range(width):
                target[x] = values[source[x]]
    return result

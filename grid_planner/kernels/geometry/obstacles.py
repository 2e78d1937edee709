"""The cells that a body may not overlap, packed so that those near a pose are quick to find.

A moving body meets an obstacle's surface first, so `tiles` holds only that: one bit for each cell
of an 8×8 tile. Most tiles are zero, and are passed over with one test.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import uint8_t, uint64_t

TILE_SIDE = TILE  # For Python, which cannot see a .pxd file.


class Obstacles:
    """`rows` is a bordered mask of solid cells, `width` across, packed with the first bit lowest.

    Its border stands for all that lies off the map. `tiles` is what `find_surface` makes of it.
    """

    def __init__(self, rows: np.ndarray, tiles: np.ndarray, width: cython.int) -> None:
        self.rows, self.tiles, self.height, self.width = rows, tiles, len(rows), width

    def is_solid(self, x: cython.double, y: cython.double) -> cython.bint:
        """Whether a point, in cell lengths from the map's origin, lies in a solid cell."""
        column = cython.cast(cython.int, min(max(x + 1, 0), self.width - 1))
        row = cython.cast(cython.int, min(max(y + 1, 0), self.height - 1))
        return self.rows[row, column // TILE] >> column % TILE & 1


def find_surface(rows: uint8_t[:, ::1], tiles: uint64_t[:, ::1], window: tuple) -> None:
    """Work out the tiles in a window of them."""
    np.asarray(tiles)[window] = 0
    height, across = rows.shape[0], rows.shape[1]
    bottom: cython.Py_ssize_t = window[0].start * TILE
    top: cython.Py_ssize_t = min(window[0].stop * TILE, height)
    left: cython.Py_ssize_t = window[1].start
    right: cython.Py_ssize_t = window[1].stop
    with cython.nogil:
        for row in range(bottom, top):
            for tile in range(left, right):
                cells: uint8_t = rows[row, tile]
                if not cells:
                    continue
                inner: uint8_t = 0
                if 0 < row < height - 1 and 0 < tile < across - 1:
                    inner = rows[row - 1, tile] & rows[row + 1, tile]
                    inner &= cells << 1 | rows[row, tile - 1] >> 7
                    inner &= cells >> 1 | rows[row, tile + 1] << 7
                surface: uint64_t = cells & ~inner
                tiles[row // TILE, tile] |= surface << TILE * (row % TILE)

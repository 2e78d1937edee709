"""The cells that a body may not overlap, packed so that those near a pose are quick to find.

A moving body meets an obstacle's surface first, so `tiles` holds only that: one bit for each cell
of an 8×8 tile. Most tiles are zero, and are passed over with one test.
"""

import cython
import numpy as np
from cython.cimports.libc.stdint import uint8_t, uint64_t


class Obstacles:
    """From a bordered mask of solid cells. Its border stands for all that lies off the map."""

    def __init__(self, solid: np.ndarray) -> None:
        self.height, self.width = solid.shape
        self.rows = np.packbits(solid, axis=1, bitorder="little")
        across: cython.int = self.rows.shape[1]
        self.tiles = np.zeros((-(-solid.shape[0] // TILE), across), np.uint64)
        self.nbytes = self.rows.nbytes + self.tiles.nbytes
        with cython.nogil:
            for row in range(self.height):
                for tile in range(across):
                    cells: uint8_t = self.rows[row, tile]
                    if not cells:
                        continue
                    inner: uint8_t = 0
                    if 0 < row < self.height - 1 and 0 < tile < across - 1:
                        inner = self.rows[row - 1, tile] & self.rows[row + 1, tile]
                        inner &= cells << 1 | self.rows[row, tile - 1] >> 7
                        inner &= cells >> 1 | self.rows[row, tile + 1] << 7
                    surface: uint64_t = cells & ~inner
                    self.tiles[row // TILE, tile] |= surface << TILE * (row % TILE)

    def is_solid(self, x: cython.double, y: cython.double) -> cython.bint:
        """Whether a point, in cell lengths from the map's origin, lies in a solid cell."""
        column = cython.cast(cython.int, min(max(x + 1, 0), self.width - 1))
        row = cython.cast(cython.int, min(max(y + 1, 0), self.height - 1))
        return self.rows[row, column // TILE] >> column % TILE & 1

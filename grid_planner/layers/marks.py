"""A sparse set of cells, so that work on it does not grow with the map."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from grid_planner.grid import Ints, Window

Keys = NDArray[np.int64]
ROW = 2**32  # A key is row * ROW + column + ROW / 2, so that keys sort by row.
FURTHEST = 2**30  # Cells from the map's origin.
TILE = 128  # Cells along the side of the squares into which changes are grouped.


def keys_of(cells: Ints) -> Keys:
    """Of N×2 (column, row) cells, which may be negative."""
    wide = cells.astype(np.int64)
    return wide[:, 1] * ROW + wide[:, 0] + ROW // 2


def cells_of(keys: Keys) -> Ints:
    rows, columns = np.divmod(keys, ROW)
    return np.column_stack([columns - ROW // 2, rows]).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Marks:
    """The cells of the map in which a lidar has seen something. `keys` is sorted."""

    keys: Keys = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def at(cls, cells: Ints) -> "Marks":
        return cls(np.unique(keys_of(cells)))

    def __len__(self) -> int:
        return len(self.keys)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Marks) and np.array_equal(self.keys, other.keys)

    @property
    def cells(self) -> Ints:
        return cells_of(self.keys)

    def in_rows(self, first: int, end: int) -> slice:
        """The part of `keys` that lies in these rows."""
        low, high = np.searchsorted(self.keys, [first * ROW, end * ROW]).tolist()
        return slice(low, high)

    def within(self, rows: slice, columns: slice) -> Ints:
        """The (column, row) cells in a window, counted from its corner."""
        cells = cells_of(self.keys[self.in_rows(rows.start, rows.stop)])
        cells = cells[(cells[:, 0] >= columns.start) & (cells[:, 0] < columns.stop)]
        return np.asarray(cells - (columns.start, rows.start))

    def without(self, other: "Marks") -> "Marks":
        return Marks(np.setdiff1d(self.keys, other.keys, assume_unique=True))

    def differences(self, other: "Marks") -> Ints:
        """The cells that are in just one of the two."""
        return cells_of(np.setxor1d(self.keys, other.keys, assume_unique=True))


def windows_around(cells: Ints) -> Iterator[Window]:
    """Small windows that together hold these cells, however far apart those are."""
    if not len(cells):
        return
    tiles = keys_of(cells // TILE)
    order = np.argsort(tiles)
    for group in np.split(cells[order], np.flatnonzero(np.diff(tiles[order])) + 1):
        (left, bottom), (right, top) = group.min(axis=0).tolist(), group.max(axis=0).tolist()
        yield slice(bottom, top + 1), slice(left, right + 1)

"""Connected regions, so that a hopeless request fails without a search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.grid import Ints, Mask, Window, enclosing
from grid_planner.kernels import MAX_COST, NO_INFORMATION, RunLabels, fill_runs, label_runs

MOST_EDITS = 256  # Beyond this, or the size of the map, they are worked into the regions.


def bordered(values: NDArray[Any], border: int) -> NDArray[Any]:
    """A copy with one more cell on every side: the layout that the kernels index."""
    result = np.full((values.shape[0] + 2, values.shape[1] + 2), border, values.dtype)
    result[1:-1, 1:-1] = values
    return result


def are_passable(costs: NDArray[np.uint8], allow_unknown: bool) -> Mask:
    passable = costs <= MAX_COST
    if allow_unknown:
        passable |= costs == NO_INFORMATION
    return passable


def with_border(window: Window) -> Window:
    """The cells of a bordered array whose costs or moves can change with a map's window."""
    rows, columns = window
    return slice(rows.start, rows.stop + 2), slice(columns.start, columns.stop + 2)


class Regions:
    """The connected regions of a bordered mask, kept as runs of cells along its rows.

    Four neighbours give the same regions as eight, since a diagonal step may not cut a corner.
    `edges` holds the index at which each run begins and the one after its end, in order.
    """

    def __init__(self, passable: Mask, old: "Regions | None" = None, first_row: int = 0) -> None:
        """With `old` regions, `passable` need hold only the rows that changed, from `first_row`."""
        flat, stride = passable.reshape(-1), passable.shape[1]
        self.shape: tuple[int, ...] = old.shape if old else passable.shape
        self.edges: Ints = np.flatnonzero(flat[1:] != flat[:-1]) + (first_row * stride + 1)
        if old:
            low, high = np.searchsorted(old.edges, first_row * stride + np.array([0, flat.size]))
            self.edges = np.concatenate([old.edges[:low], self.edges, old.edges[high:]])
        self._labels = label_runs(self.edges, stride)
        self._finder = RunLabels(self.edges, self._labels)

    def of(self, index: int) -> int:
        """The region of a cell by its index in the bordered array, or -1 if it is blocked."""
        return self._finder.of(index)

    def of_each(self, indices: Ints) -> NDArray[np.int32]:
        """The regions of passable cells."""
        return self._labels.take(np.searchsorted(self.edges, indices, "right") // 2)

    def runs(self, region: int) -> Ints:
        """The (first, end) indices of each of a region's runs."""
        return np.asarray(self.edges.reshape(-1, 2)[self._labels == region])

    def mask(self, region: int) -> Mask:
        """A region's cells, bordered."""
        inside = np.zeros(self.shape, bool)
        fill_runs(self.runs(region), inside.reshape(-1).view(np.uint8))
        return inside

    def sizes(self) -> Ints:
        """The number of cells of each region, indexed by region."""
        return np.bincount(self._labels, self.edges[1::2] - self.edges[::2]).astype(np.intp)


@dataclass(frozen=True, eq=False)
class Passable:
    """Which cells of a map are passable: some earlier regions, and the windows edited since.

    It is small, and an edit does not depend on the map's size.
    """

    base: Regions
    edits: tuple[tuple[Window, Mask], ...] = ()
    cells: int = 0  # In all the edits.

    def edited(self, edits: Sequence[tuple[Window, Mask]]) -> "Passable":
        cells = self.cells + sum(mask.size for _, mask in edits)
        passable = Passable(self.base, (*self.edits, *edits), cells)
        is_small = len(passable.edits) <= MOST_EDITS and cells <= math.prod(self.base.shape)
        return passable if is_small else Passable(passable.regions())

    def within(self, rows: slice) -> Mask:
        """These rows of the map, with the border's two columns."""
        stride = self.base.shape[1]
        mask = np.zeros((rows.stop - rows.start, stride), bool)
        first = (rows.start + 1) * stride
        low, high = np.searchsorted(self.base.edges, [first, first + mask.size])
        runs = (self.base.edges[low:high] - first).reshape(-1, 2)
        fill_runs(runs, mask.reshape(-1).view(np.uint8))
        for (y, x), values in self.edits:
            bottom, top = max(y.start, rows.start), min(y.stop, rows.stop)
            if bottom < top:
                part = mask[bottom - rows.start : top - rows.start, x.start + 1 : x.stop + 1]
                part[:] = values[bottom - y.start : top - y.start]
        return mask

    def regions(self) -> Regions:
        if not self.edits:
            return self.base
        rows = enclosing([window for window, _ in self.edits])[0]
        return Regions(self.within(rows), self.base, rows.start + 1)

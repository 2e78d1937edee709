"""A map with its costs and regions."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap.model import CostModel
from grid_planner.graph.regions import Regions
from grid_planner.grid import OCCUPIED, UNKNOWN, Grid, Ints, Mask
from grid_planner.kernels import INSCRIBED, MAX_COST, NO_INFORMATION, OBSTACLE
from grid_planner.settings import Settings


class CostMap:
    """It never changes, so any number of threads may search it.

    `ground[row, column]` is a view of `bordered`, which the kernels read. In those two, unknown
    ground is NO_INFORMATION even if it is allowed, since it weighs more than any cost can say.
    Given the `previous` cost map, only the cells near a change are worked out again.
    """

    def __init__(self, grid: Grid, settings: Settings, previous: "CostMap | None" = None) -> None:
        self.grid = grid = grid.copy()
        grid.data.flags.writeable = False
        self.model = CostModel.of(grid, settings)
        self.has_unknown = bool(grid.data.min() == UNKNOWN)
        if previous and previous.model != self.model:
            previous = None
        if previous and previous.ground.shape != grid.data.shape:
            previous = None

        self.bordered: NDArray[np.uint8] = (
            previous.bordered.copy()
            if previous
            else np.full((grid.height + 2, grid.width + 2), OBSTACLE, np.uint8)
        )
        self.ground: NDArray[np.uint8] = self.bordered[1:-1, 1:-1]
        rows = self._inflate(previous.grid if previous else None)
        stride = self.bordered.shape[1]
        # The indices outside which `bordered` is as it was, if it was made from the previous one.
        self.changed = slice(rows.start * stride, rows.stop * stride) if previous else None
        self.regions: Regions = (
            Regions(self._is_passable(self.bordered[rows]), previous.regions, rows.start)
            if previous
            else Regions(self._is_passable(self.bordered))
        )

    @cached_property
    def costs(self) -> NDArray[np.uint8]:
        """`[row, column]`: over 252 where blocked, and 252 on allowed unknown ground."""
        if not (self.has_unknown and self.model.allow_unknown):
            return self.ground
        return np.where(self.ground == NO_INFORMATION, np.uint8(MAX_COST), self.ground)

    def passable(self, rows: slice, columns: slice) -> Mask:
        return self._is_passable(self.ground[rows, columns])

    def matches(self, grid: Grid, settings: Settings) -> bool:
        """Whether this is already the cost map of that grid."""
        return (
            self.model == CostModel.of(grid, settings)
            and self.grid.origin == grid.origin
            and (self.grid is grid or np.array_equal(self.grid.data, grid.data))
        )

    def index(self, column: Any, row: Any) -> Any:
        """The index in `bordered` of a cell, or of arrays of cells."""
        return (row + 1) * self.bordered.shape[1] + column + 1

    def cells(self, indices: Ints) -> Ints:
        """The inverse of `index`: N×2 (column, row)."""
        rows, columns = np.divmod(indices, self.bordered.shape[1])
        return np.column_stack([columns - 1, rows - 1])

    def to_occupancy(self) -> NDArray[np.int8]:
        """The costs as OccupancyGrid values, the way that Nav2 publishes its own."""
        table = 1 + 97 * (np.arange(256) - 1) // 251
        table[[0, INSCRIBED, OBSTACLE, NO_INFORMATION]] = 0, 99, OCCUPIED, UNKNOWN
        return table.astype(np.int8)[self.costs]

    def _is_passable(self, costs: NDArray[np.uint8]) -> Mask:
        passable = costs <= MAX_COST
        if self.has_unknown and self.model.allow_unknown:
            passable |= costs == NO_INFORMATION
        return passable

    def _inflate(self, old: Grid | None) -> slice:
        """Returns the rows of `bordered` that it wrote.

        It works in strips of rows, which stay in the cache and can be skipped when unchanged.
        """
        data, reach = self.grid.data, self.model.reach
        strip = max(8 * reach, 2**18 // self.grid.width, 1)
        done = []
        for bottom in range(0, self.grid.height, strip):
            rows = slice(max(bottom - reach, 0), bottom + strip + reach)
            left, right = 0, self.grid.width
            if old:
                changed = np.flatnonzero((data[rows] != old.data[rows]).any(axis=0))
                if not changed.size:
                    continue
                left, right = max(changed[0] - reach, 0), changed[-1] + reach + 1
            columns = slice(max(left - reach, 0), right + reach)
            costs = self.model.costs(data, rows, columns)
            inner = costs[bottom - rows.start :, left - columns.start :]
            self.ground[bottom : bottom + strip, left:right] = inner[:strip, : right - left]
            done.append(bottom + 1)
        return slice(done[0], done[-1] + strip) if done else slice(0, 1)

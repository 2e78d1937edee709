"""A map with its costs and regions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap.inflation import Inflation
from grid_planner.graph.regions import Regions
from grid_planner.grid import OCCUPIED, UNKNOWN, Grid
from grid_planner.kernels import INSCRIBED, MAX_COST, NO_INFORMATION, OBSTACLE
from grid_planner.settings import Settings


class CostMap:
    """A snapshot that never changes, so any number of threads may search it.

    `costs[row, column]` is a view of `bordered`. Given the `previous` snapshot, only the cells
    near a change are worked out again.
    """

    def __init__(self, grid: Grid, settings: Settings, previous: "CostMap | None" = None) -> None:
        self.inflation = Inflation.of(grid, settings)
        self.grid = Grid(grid.data.copy(), grid.resolution, grid.origin)
        self.grid.data.flags.writeable = False
        self.has_unknown = bool(self.grid.data.min() == UNKNOWN)
        if previous and previous.inflation != self.inflation:
            previous = None
        if previous and previous.costs.shape != grid.data.shape:
            previous = None

        self.bordered: NDArray[np.uint8] = (
            previous.bordered.copy()
            if previous
            else np.full((grid.height + 2, grid.width + 2), OBSTACLE, np.uint8)
        )
        self.costs: NDArray[np.uint8] = self.bordered[1:-1, 1:-1]
        rows = self._inflate(previous.grid if previous else None)
        stride = self.bordered.shape[1]
        # The indices outside which `bordered` is as it was, if it was made from the previous one.
        self.changed = slice(rows.start * stride, rows.stop * stride) if previous else None
        self.regions: Regions = (
            Regions(self.bordered[rows] <= MAX_COST, previous.regions, rows.start)
            if previous
            else Regions(self.bordered <= MAX_COST)
        )

    def matches(self, grid: Grid, settings: Settings) -> bool:
        """Whether this is already the cost map of that grid."""
        return (
            self.inflation == Inflation.of(grid, settings)
            and self.grid.origin == grid.origin
            and (self.grid is grid or np.array_equal(self.grid.data, grid.data))
        )

    def index(self, column: Any, row: Any) -> Any:
        """The index in `bordered` of a cell, or of arrays of cells."""
        return (row + 1) * self.bordered.shape[1] + column + 1

    def to_occupancy(self) -> NDArray[np.int8]:
        """The costs as OccupancyGrid values, the way that Nav2 publishes its own."""
        table = 1 + 97 * (np.arange(256) - 1) // 251
        table[[0, INSCRIBED, OBSTACLE, NO_INFORMATION]] = 0, 99, OCCUPIED, UNKNOWN
        return table.astype(np.int8)[self.costs]

    def _inflate(self, old: Grid | None) -> slice:
        """Returns the rows of `bordered` that it wrote.

        It works in strips of rows, which stay in the cache and can be skipped when unchanged.
        """
        data, reach = self.grid.data, self.inflation.reach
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
            costs = self.inflation.costs(data[rows, columns])
            inner = costs[bottom - rows.start :, left - columns.start :]
            self.costs[bottom : bottom + strip, left:right] = inner[:strip, : right - left]
            done.append(bottom + 1)
        return slice(done[0], done[-1] + strip) if done else slice(0, 1)

"""A map with its costs and regions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap.model import AS_PUBLISHED, CostModel
from grid_planner.graph.regions import Passable, Regions, are_passable, with_border
from grid_planner.graph.versions import History, Version
from grid_planner.grid import (
    UNKNOWN,
    Floats,
    Grid,
    Ints,
    Mask,
    Patch,
    Window,
    altered,
    bounds,
    cell_of,
    check_values,
    grown,
)
from grid_planner.kernels import (
    INSCRIBED,
    MAX_COST,
    NO_INFORMATION,
    OBSTACLE,
    GridGraph,
    changed_windows,
    find_moves,
)
from grid_planner.settings import Settings

STRIP = 2**18  # Cells that are inflated at a time, so that they stay in the cache.
BAND_GAP = 32  # Changes that are fewer rows apart take less time as one window than as two.


class CostMap:
    """It never changes, so any number of threads may search it.

    `ground[row, column]` is a view of `bordered`, which the kernels read. In those two, unknown
    ground is NO_INFORMATION even if it is allowed, since it weighs more than any cost can say.
    """

    _costs: NDArray[np.uint8] | None

    def __init__(self, grid: Grid, settings: Settings) -> None:
        grid = grid.copy()
        self.model = CostModel.of(grid, settings)
        self.has_unknown = bool(grid.data.min() == UNKNOWN)  # It stays set if patches fill that in.
        self._terrain = None
        if grid.terrain is not None:
            grid.terrain.flags.writeable = False
            self._terrain = np.pad(grid.terrain, 1, constant_values=1).tobytes()
        shape = grid.height + 2, grid.width + 2
        arrays = np.full(shape, OBSTACLE, np.uint8), np.zeros(shape, np.uint16)
        self._fill(grid, Version([grid.data]), Version(arrays), [grid.whole])
        regions = Regions(self.are_passable(self.bordered))
        self.passability = Passable(regions)
        self._regions: Regions | None = regions

    def updated(self, grid: Grid, settings: Settings) -> "CostMap":
        """The cost map of this grid, worked out only near what differs. It may be this very one."""
        if not (self.grid.is_like(grid) and self.model.suits(grid, settings)):
            return CostMap(grid, settings)
        if grid is self.grid:
            return self
        old, new = self.grid.data.view(np.uint8), grid.data.view(np.uint8)
        windows = changed_windows(old, new, grid.whole, 2 * self.model.reach + BAND_GAP)
        return self._edited(
            [(window, check_values(grid.data[window].copy())) for window in windows]
        )

    def patched(self, patches: Sequence[Patch]) -> "CostMap":
        """The cost map with these patches, in order. The time does not depend on the map's size.

        Raises `InputError` for a patch that is off the map or holds bad values.
        """
        edits = [(patch.window_in(self.grid), patch.values) for patch in patches]
        same = all(np.array_equal(self.grid.data[window], values) for window, values in edits)
        return self if same else self._edited(edits)

    def _edited(self, edits: list[tuple[Window, NDArray[np.int8]]]) -> "CostMap":
        if not edits:
            return self
        windows = [window for window, _ in edits]
        new, data = altered(self), self._data.edited(windows)
        for window, values in edits:
            data.arrays[0][window] = values
            new.has_unknown = new.has_unknown or bool(values.min() == UNKNOWN)
        affected = [grown(window, self.model.reach, self.ground.shape) for window in windows]
        new._fill(self.grid, data, self._arrays.edited(list(map(with_border, affected))), affected)
        masks = [(window, new.passable(*window)) for window in affected]
        known = Passable(self._regions) if self._regions else self.passability
        new.passability, new._regions = known.edited(masks), None
        return new

    @property
    def history(self) -> History:
        """Which version of a map this is. Its windows count cells of `bordered`."""
        return self._arrays.history

    @property
    def has_regions(self) -> bool:
        """Whether `regions` is there already. After a patch, it is found when first asked for."""
        return self._regions is not None or not self.passability.edits

    @property
    def regions(self) -> Regions:
        self._regions = self._regions or self.passability.regions()
        return self._regions

    @property
    def costs(self) -> NDArray[np.uint8]:
        """`[row, column]`: over 252 where blocked, and 252 on allowed unknown ground."""
        if self._costs is None:
            self._costs = np.where(self.ground == NO_INFORMATION, np.uint8(MAX_COST), self.ground)
        return self._costs

    def graph(self, multiplier: float, connectivity: int, unknown_weight: float) -> GridGraph:
        """`unknown_weight` counts only if unknown ground is allowed."""
        unknown_weight = unknown_weight if self.model.allow_unknown else np.inf
        return self._graph(self._arrays, multiplier, connectivity, unknown_weight)

    def fenced(self, graph: GridGraph, fence: Ints) -> GridGraph:
        """One of this map's graphs, with more cells blocked. `fence` holds their indices."""
        window = bounds(self.cells(fence))
        arrays = self._arrays.edited([with_border(window)])
        arrays.arrays[0].put(fence, INSCRIBED)
        self._find_moves(arrays, window)
        return self._graph(arrays, graph.multiplier, graph.connectivity, graph.unknown_weight)

    def with_costs(self, graph: GridGraph, bordered: NDArray[np.uint8]) -> GridGraph:
        """One of this map's graphs, over other costs of the same shape."""
        arrays = Version([bordered, np.zeros(bordered.shape, np.uint16)])
        self._find_moves(arrays, self.grid.whole)
        return self._graph(arrays, graph.multiplier, graph.connectivity, graph.unknown_weight)

    def passable(self, rows: slice, columns: slice) -> Mask:
        return self.are_passable(self.ground[rows, columns])

    def nearest_passable(self, point: Floats, reach: float) -> Ints:
        """The passable (column, row) cells with their centres within reach, nearest first."""
        rows, columns = self.grid.window(cell_of(point), math.ceil(reach))
        cells: Ints = np.argwhere(self.passable(rows, columns))[:, ::-1]
        cells = np.add(cells, (columns.start, rows.start))
        distances = np.hypot(*(cells + 0.5 - point).T)
        order = np.argsort(distances, kind="stable")
        return cells[order[: np.count_nonzero(distances <= reach + 1e-9)]]

    def index(self, column: Any, row: Any) -> Any:
        """The index in `bordered` of a cell, or of arrays of cells."""
        return (row + 1) * self.bordered.shape[1] + column + 1

    def cells(self, indices: Ints) -> Ints:
        """The inverse of `index`: N×2 (column, row)."""
        rows, columns = np.divmod(indices, self.bordered.shape[1])
        return np.column_stack([columns - 1, rows - 1])

    def to_occupancy(self) -> NDArray[np.int8]:
        """The costs as OccupancyGrid values, the way that Nav2 publishes its own."""
        table = AS_PUBLISHED.copy()
        if self.model.allow_unknown:
            table[NO_INFORMATION] = table[MAX_COST]
        return table[self.ground]

    def are_passable(self, costs: NDArray[np.uint8]) -> Mask:
        return are_passable(costs, self.has_unknown and self.model.allow_unknown)

    def _fill(self, grid: Grid, data: Version, arrays: Version, windows: list[Window]) -> None:
        """Take these versions, and work out their costs and moves within the windows."""
        self._data, self._arrays = data, arrays
        self.grid = grid.with_data(data.arrays[0])
        self.grid.data.flags.writeable = False
        self.bordered: NDArray[np.uint8] = arrays.arrays[0]
        self.ground: NDArray[np.uint8] = self.bordered[1:-1, 1:-1]
        self._costs = None if self.has_unknown and self.model.allow_unknown else self.ground
        for window in windows:
            self._inflate(*window)
        for window in windows:
            self._find_moves(arrays, window)

    def _graph(
        self, arrays: Version, multiplier: float, connectivity: int, unknown: float
    ) -> GridGraph:
        bordered, moves = arrays.arrays
        return GridGraph(
            bordered, multiplier, connectivity, unknown, moves, arrays.history, self._terrain
        )

    def _find_moves(self, arrays: Version, changed: Window) -> None:
        costs, moves = arrays.arrays
        find_moves(costs, moves, self.model.allow_unknown, grown(changed, 1, self.ground.shape))

    def _inflate(self, rows: slice, columns: slice) -> None:
        reach, width = self.model.reach, columns.stop - columns.start
        step = max(8 * reach, STRIP // width, 1)
        for bottom in range(rows.start, rows.stop, step):
            top = min(bottom + step, rows.stop)
            y, x = grown((slice(bottom, top), columns), reach, self.ground.shape)
            costs = self.model.costs(self.grid.data, y, x)[bottom - y.start : top - y.start]
            self.ground[bottom:top, columns] = costs[:, columns.start - x.start :][:, :width]

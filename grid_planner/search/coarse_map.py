"""The coarse map on which the pose search works out its heuristic."""

import numpy as np
from numpy.typing import NDArray

from grid_planner.graph.regions import Passable, Regions, are_passable, bordered, with_border
from grid_planner.graph.versions import Version, windows_between
from grid_planner.grid import Floats, Window, altered, bounds, coarsened, grown, refined
from grid_planner.kernels import (
    MAX_COST,
    NO_INFORMATION,
    OBSTACLE,
    GridGraph,
    find_moves,
    squared_clearance,
)

NEAREST_FIRST = sorted(((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)), key=np.linalg.norm)


class CoarseMap:
    """A graph whose cells are `scale` cells wide. Each has the least cost of those in it.

    So no gap is lost, and a wall stays shut as long as its blocked band is two such cells thick.
    """

    def __init__(
        self,
        ground: NDArray[np.uint8],
        terrain: NDArray[np.uint8] | None,
        scale: int,
        like: GridGraph,
    ) -> None:
        """The map's costs and terrain are weighed `like` those of its graph."""
        self.scale, self._history = scale, like.history
        self._allows_unknown = like.unknown_weight < np.inf
        self._terrain = None
        if terrain is not None:
            self._terrain = bordered(_pooled(np.minimum, terrain, scale), 1).tobytes()
        costs = bordered(self._coarse(ground), OBSTACLE)
        self._shape = costs.shape[0] - 2, costs.shape[1] - 2
        whole = slice(0, self._shape[0]), slice(0, self._shape[1])
        self._take(Version([costs, np.zeros(costs.shape, np.uint16)]), [whole], like)
        self._regions = Regions(are_passable(costs, self._allows_unknown))

    def updated(self, ground: NDArray[np.uint8], like: GridGraph) -> "CoarseMap | None":
        """For another version of the map, by what has changed; None if that is not known."""
        if (changes := windows_between(self._history, like.history)) is None:
            return None
        # Those count cells of the bordered array, and reach a cell beyond the changed costs.
        windows = [
            coarsened((slice(y.start, y.stop - 2), slice(x.start, x.stop - 2)), self.scale)
            for y, x in changes
        ]
        edits = [(each, self._coarse(ground[refined(each, self.scale)])) for each in windows]
        return altered(self, _history=like.history)._edited(edits, like)

    def along(self, points: Floats, width: float) -> "CoarseMap":
        """The same, fenced off at `width` from all of these points."""
        cells, reach = (points / self.scale).astype(np.intp), max(round(width / self.scale), 1)
        rows, columns = window = grown(bounds(cells), reach + 2, self._shape)
        costs = self.graph.bordered[1:-1, 1:-1][window]
        near = np.zeros(costs.shape, bool)
        near[cells[:, 1] - rows.start, cells[:, 0] - columns.start] = True
        near = squared_clearance(near, reach) <= reach**2
        return self._edited([(window, np.where(near, costs, np.uint8(OBSTACLE)))], self.graph)

    def connect(self, starts: Floats, goals: Floats) -> tuple[int, int] | None:
        """A cell at one of the starts and one at one of the goals that are joined, if any are."""
        sources: dict[int, int] = {}
        for start in starts.tolist():
            if found := self._locate(start[0], start[1]):
                sources.setdefault(*found)
        for goal in goals.tolist():
            if (found := self._locate(goal[0], goal[1])) and found[0] in sources:
                return sources[found[0]], found[1]
        return None

    def _locate(self, x: float, y: float) -> tuple[int, int] | None:
        """The region and index of a point's cell or, beside a wall, of a passable neighbour."""
        for dx, dy in NEAREST_FIRST:
            cell = self.graph.cell(int(x / self.scale) + dx, int(y / self.scale) + dy)
            if (region := self._regions.of(cell)) >= 0:
                return region, cell
        return None

    def _edited(
        self, edits: list[tuple[Window, NDArray[np.uint8]]], like: GridGraph
    ) -> "CoarseMap":
        new, windows = altered(self), [window for window, _ in edits]
        arrays = self._arrays.edited(list(map(with_border, windows)))
        for window, costs in edits:
            arrays.arrays[0][1:-1, 1:-1][window] = costs
        new._take(arrays, windows, like)
        masks = [(window, are_passable(costs, self._allows_unknown)) for window, costs in edits]
        new._regions = Passable(self._regions, tuple(masks)).regions()
        return new

    def _take(self, arrays: Version, changed: list[Window], like: GridGraph) -> None:
        self._arrays, (costs, moves) = arrays, arrays.arrays
        for window in changed:
            find_moves(costs, moves, self._allows_unknown, grown(window, 1, self._shape))
        weights = like.multiplier, 8, like.unknown_weight
        self.graph = GridGraph(costs, *weights, moves, terrain=self._terrain)

    def _coarse(self, ground: NDArray[np.uint8]) -> NDArray[np.uint8]:
        costs = _pooled(np.minimum, ground, self.scale)
        if self._allows_unknown:  # Unknown ground is passable, yet has the highest value.
            unknown = _pooled(np.maximum, ground, self.scale) == NO_INFORMATION
            costs[unknown & (costs > MAX_COST)] = NO_INFORMATION
        return costs


def _pooled(combine: np.ufunc, values: NDArray[np.uint8], scale: int) -> NDArray[np.uint8]:
    """One value for each square of `scale` cells. Those at the far edges may be cut short."""
    for _ in range(2):
        first, *others = (values[offset::scale] for offset in range(scale))
        values = first.copy()
        for other in others:
            combine(values[: len(other)], other, out=values[: len(other)])
        values = values.T
    return np.ascontiguousarray(values)

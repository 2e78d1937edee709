"""The coarse map on which the pose search works out its heuristic."""

import numpy as np
from numpy.typing import NDArray

from grid_planner.graph.regions import Regions, bordered
from grid_planner.grid import Floats
from grid_planner.kernels import MAX_COST, NO_INFORMATION, OBSTACLE, GridGraph, squared_clearance

NEAREST_FIRST = sorted(((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)), key=np.linalg.norm)


class CoarseMap:
    """A graph whose cells are `scale` cells wide. Each has the least cost of those in it.

    So no gap is lost, and a wall stays shut as long as its blocked band is two such cells thick.
    """

    def __init__(
        self, costs: NDArray[np.uint8], terrain: bytes | None, scale: int, like: GridGraph
    ) -> None:
        """`costs` and `terrain` are coarse already, and are weighed `like` those of that graph."""
        self.scale, self._costs, self._terrain = scale, costs, terrain
        reading = like.multiplier, 8, like.unknown_weight
        self.graph = GridGraph(bordered(costs, OBSTACLE), *reading, terrain=terrain)
        passable = self.graph.bordered <= MAX_COST
        if like.unknown_weight < np.inf:
            passable |= self.graph.bordered == NO_INFORMATION
        self._regions = Regions(passable)

    @classmethod
    def of(
        cls,
        ground: NDArray[np.uint8],
        terrain: NDArray[np.uint8] | None,
        scale: int,
        like: GridGraph,
    ) -> "CoarseMap":
        costs = _pooled(np.minimum, ground, scale)
        if like.unknown_weight < np.inf:  # Unknown ground is passable, yet has the highest value.
            unknown = _pooled(np.maximum, ground, scale) == NO_INFORMATION
            costs[unknown & (costs > MAX_COST)] = NO_INFORMATION
        if terrain is None:
            return cls(costs, None, scale, like)
        return cls(costs, bordered(_pooled(np.minimum, terrain, scale), 1).tobytes(), scale, like)

    def along(self, points: Floats, width: float) -> "CoarseMap":
        """The same, blocked wherever it is over `width` from all of these points."""
        near = np.zeros(self._costs.shape, bool)
        columns, rows = (points / self.scale).astype(np.intp).T
        near[rows, columns] = True
        reach = max(round(width / self.scale), 1)
        near = squared_clearance(near, reach) <= reach**2
        costs = np.where(near, self._costs, np.uint8(OBSTACLE))
        return CoarseMap(costs, self._terrain, self.scale, self.graph)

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


def _pooled(combine: np.ufunc, values: NDArray[np.uint8], scale: int) -> NDArray[np.uint8]:
    """One value for each square of `scale` cells. Those at the far edges may be cut short."""
    for _ in range(2):
        first, *others = (values[offset::scale] for offset in range(scale))
        values = first.copy()
        for other in others:
            combine(values[: len(other)], other, out=values[: len(other)])
        values = values.T
    return np.ascontiguousarray(values)

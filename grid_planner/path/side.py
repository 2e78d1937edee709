"""Keeping to the side of each obstacle that an earlier route took."""

import math
from dataclasses import dataclass

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.errors import NoPath
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.regions import Regions, bordered, in_runs
from grid_planner.grid import Cell, Floats, Grid, Ints, centred
from grid_planner.kernels import Disc, cells_along, grow_corridor
from grid_planner.search.searcher import Search, Searcher

CORRIDOR = 0.75  # Metres beside the robot within which a route on the same side is first sought.
NEW_OBSTACLE = 3.0  # Metres from a route, up to which an obstacle that blocks it is followed.
NOTHING = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Route:
    """What a later plan needs to know of a leg: its points in metres, and what was passable."""

    points: Floats
    resolution: float
    origin: tuple[float, float, float]
    shape: tuple[int, ...]
    passable_runs: Ints

    @classmethod
    def of(cls, costmap: CostMap, points: Floats) -> "Route":
        grid = costmap.grid
        layout = grid.resolution, grid.origin, grid.data.shape
        return cls(grid.to_metres(points), *layout, costmap.regions.edges)

    def was_passable(self, metres: Floats) -> np.ndarray:
        """For each of these points. What lay off the map counts as passable."""
        height, width = self.shape
        x, y = np.floor(Grid([[0]], self.resolution, self.origin).to_cells(metres)).astype(int).T
        off_map = (x < 0) | (x >= width) | (y < 0) | (y >= height)
        return np.asarray(off_map | in_runs(self.passable_runs, (y + 1) * (width + 2) + x + 1))


def chain_of(disc: Disc, points: Floats) -> Ints:
    """The cells along a polyline. A part that is off the map runs along its edge."""
    graph = disc.graph
    return cells_along(graph, points.clip(0, (graph.width - 1e-6, graph.height - 1e-6)))


def share_sides(disc: Disc, first: Ints, second: Ints) -> bool:
    """Whether no obstacle lies between two chains of cells with the same ends."""
    loop = np.concatenate([first, second[-2::-1]])
    steps = np.diff(loop)
    vertical = np.flatnonzero(abs(steps) > 1)
    # Along each row, the loop's winding number changes wherever it steps to or from the next row.
    cells = np.minimum(loop[vertical], loop[vertical + 1])
    order = np.argsort(cells)
    cells, enclosed = cells[order], np.flatnonzero(np.cumsum(steps[vertical[order]]))
    return not disc.has_solid(np.column_stack([cells[enclosed], cells[enclosed + 1]]))


def best_on_side(
    searcher: Searcher, old: Route, chain: Ints, start: Cell, goal: Cell, deadline: Deadline
) -> tuple[Searcher, Search] | None:
    """The best search that passes each obstacle as the chain does, and what that search ran on.

    A new obstacle across the chain has no side yet, and may be passed on either. The result is None
    if the side is blocked.
    """
    costmap = searcher.costmap
    width = math.ceil(searcher.disc.radius + CORRIDOR / costmap.grid.resolution) + 2
    if found := _search_corridor(searcher, chain, NOTHING, width, start, goal, deadline):
        return found
    ignored = _new_obstacles_across(costmap, old, chain)
    if not len(ignored):
        return None
    width += int(np.ptp(costmap.cells(ignored), axis=0).max())
    return _search_corridor(searcher, chain, ignored, width, start, goal, deadline)


def _search_corridor(
    searcher: Searcher,
    chain: Ints,
    ignored: Ints,
    width: int,
    start: Cell,
    goal: Cell,
    deadline: Deadline,
) -> tuple[Searcher, Search] | None:
    """Search within `width` cells of the chain, and further for as long as that bound matters."""
    while True:
        depths, fence = grow_corridor(searcher.disc, chain, ignored, width)
        fenced = searcher.fenced(fence)
        try:
            search = fenced.search(start, goal, deadline)
        except NoPath:
            return None
        corners = chain_of(fenced.disc, centred(search.cells))
        if depths[corners].max() < width - 1:
            return fenced, search
        width *= 2


def _new_obstacles_across(costmap: CostMap, old: Route, chain: Ints) -> Ints:
    """The newly blocked cells, in those patches of them that the chain crosses."""
    grid = costmap.grid
    hits = costmap.cells(chain[~in_runs(costmap.regions.edges, chain)])
    if not len(hits):
        return NOTHING
    reach = math.ceil(NEW_OBSTACLE / grid.resolution)
    low = np.maximum(hits.min(axis=0) - reach, 0)
    high = hits.max(axis=0) + reach + 1
    new = ~costmap.passable(slice(low[1], high[1]), slice(low[0], high[0]))
    new[new] = old.was_passable(grid.centres(np.argwhere(new)[:, ::-1] + low))

    patches, stride = Regions(bordered(new, False)), new.shape[1] + 2
    cells = np.argwhere(new)[:, ::-1]
    hits = (hits - low)[new[tuple((hits - low).T[::-1])]]
    own, crossed = (patches.of_each((each + 1) @ (1, stride)) for each in (cells, hits))
    return np.asarray(costmap.index(*(cells[np.isin(own, crossed)] + low).T))

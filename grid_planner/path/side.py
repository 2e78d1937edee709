"""Keeping to the side of each obstacle that an earlier route took."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap import CostMap
from grid_planner.errors import NoPath
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.regions import Passable, Regions, bordered
from grid_planner.grid import Floats, Grid, Ints, Mask, altered, bounds, centred, grown
from grid_planner.kernels import OBSTACLE, cells_along, grow_corridor, obstacles_between
from grid_planner.search.searcher import Search, Searcher

CORRIDOR = 0.75  # Metres beside the robot within which a route on the same side is first sought.
NEW_OBSTACLE = 3.0  # Metres from a route, up to which an obstacle that blocks it is followed.
NO_CELLS = np.empty((0, 2), np.intp)
ONE_CELL = np.zeros((1, 1), np.int8)


@dataclass(frozen=True, eq=False)
class Route:
    """What a later plan needs to know of a leg: its points in metres, and what was passable."""

    points: Floats
    layout: Grid  # Of one cell, which has the map's resolution and origin.
    passable: Passable

    @classmethod
    def of(cls, costmap: CostMap, points: Floats) -> "Route":
        grid = costmap.grid
        return cls(
            grid.to_metres(points), altered(grid, data=ONE_CELL, terrain=None), costmap.passability
        )

    def was_passable(self, metres: Floats) -> Mask:
        """For each of these points. What lay off the map counts as passable."""
        height, width = (size - 2 for size in self.passable.base.shape)
        x, y = np.floor(self.layout.to_cells(metres)).astype(int).T
        result: Mask = (x < 0) | (x >= width) | (y < 0) | (y >= height)
        x, y = x[~result], y[~result]
        if len(y):
            rows = slice(int(y.min()), int(y.max()) + 1)
            result[~result] = self.passable.within(rows)[y - rows.start, x + 1]
        return result


def best_on_side(
    searcher: Searcher, old: Route, chain: Ints, between: Ints, deadline: Deadline
) -> tuple[Searcher, Search] | None:
    """The best search that passes each obstacle as the chain does, and what that search ran on.

    `between` holds obstacles that the best route of all passes otherwise. A new obstacle across
    the chain has no side yet, and may be passed on either. Returns None if the side is blocked.
    """
    costmap = searcher.costmap
    width = math.ceil(searcher.disc.radius + CORRIDOR / costmap.grid.resolution) + 2
    for ignoring in (False, True):
        ignored = _new_obstacles_across(costmap, old, chain) if ignoring else NO_CELLS
        if ignoring and not len(ignored):
            break
        if ignoring:
            width += int(np.ptp(ignored, axis=0).max())
        # The corridor need only reach past the last of those obstacles, if the route then behaves.
        apart = abs(costmap.cells(chain) - costmap.cells(between[[0, -1]])[:, None]).max(axis=2)
        length = int(apart.argmin(axis=1).max()) + 3 * width
        found = _search_corridor(searcher, chain, length, ignored, width, deadline)
        if found and length < len(chain):
            route = cells_along(searcher.graph, centred(found[1].cells))
            astray = obstacles_between(searcher.disc, chain, route)
            if len(astray) and not set(astray.tolist()) <= set(costmap.index(*ignored.T).tolist()):
                found = _search_corridor(searcher, chain, len(chain), ignored, width, deadline)
        if found:
            return found
    return None


def _search_corridor(
    searcher: Searcher, chain: Ints, length: int, ignored: Ints, width: int, deadline: Deadline
) -> tuple[Searcher, Search] | None:
    """Search within `width` cells of the chain's first `length`, or further if that matters."""
    costmap = searcher.costmap
    cells = costmap.cells(chain)
    start, goal = cells[[0, -1]].tolist()
    while True:
        corner, depths = _corridor(searcher, cells[:length], ignored, width)
        fence = np.argwhere(depths < 0)[:, ::-1] + corner
        if length < len(chain):  # Leave its far end open.
            fence = fence[abs(fence - cells[length - 1]).max(axis=1) > width + 2]
            if _comes_back(cells[length:], corner, depths, width):
                length = len(chain)
                continue
        indices = costmap.index(*fence.T)
        fenced = searcher.fenced(indices[costmap.bordered.take(indices) != OBSTACLE])
        try:
            search = fenced.search(start, goal, deadline)
        except NoPath:
            return None
        route = costmap.cells(cells_along(fenced.graph, centred(search.cells)))
        if length < len(chain):
            leaves = abs(route - cells[length - 1]).max(axis=1) <= width + 2
            route = route[: leaves.argmax()]
        if depths[tuple((route - corner).T[::-1])].max(initial=0) < width - 1:
            return fenced, search
        length += 3 * width
        width *= 2


def _comes_back(rest: Ints, corner: Ints, depths: NDArray[np.int32], width: int) -> bool:
    """Whether the rest of a chain meets the corridor again, once it has left its open end."""
    later = rest[abs(rest - rest[0]).max(axis=1) > width + 2] - corner
    x, y = later[((later >= 0) & (later < depths.shape[::-1])).all(axis=1)].T
    return bool(depths[y, x].any())


def _corridor(
    searcher: Searcher, cells: Ints, ignored: Ints, width: int
) -> tuple[Ints, NDArray[np.int32]]:
    """The depths of `grow_corridor` around these cells, and the cell at the array's corner."""
    costmap = searcher.costmap
    rows, columns = grown(bounds(cells), width + 1, costmap.ground.shape)
    corner = np.array([columns.start - 1, rows.start - 1])
    ground = bordered(~searcher.disc.are_solid(costmap.ground[rows, columns]), False)
    x, y = (ignored - corner).T
    inside = (x > 0) & (x < ground.shape[1] - 1) & (y > 0) & (y < ground.shape[0] - 1)
    ground[y[inside], x[inside]] = True
    return corner, grow_corridor(ground, (cells - corner) @ (1, ground.shape[1]), width)


def _new_obstacles_across(costmap: CostMap, old: Route, chain: Ints) -> Ints:
    """The newly blocked (column, row) cells, in those patches of them that the chain crosses."""
    grid = costmap.grid
    hits = costmap.cells(chain[~costmap.are_passable(costmap.bordered.take(chain))])
    if not len(hits):
        return NO_CELLS
    reach = math.ceil(NEW_OBSTACLE / grid.resolution)
    low = np.maximum(hits.min(axis=0) - reach, 0)
    high = hits.max(axis=0) + reach + 1
    new = ~costmap.passable(slice(low[1], high[1]), slice(low[0], high[0]))
    new[new] = old.was_passable(grid.centres(np.argwhere(new)[:, ::-1] + low))

    patches, stride = Regions(bordered(new, False)), new.shape[1] + 2
    cells = np.argwhere(new)[:, ::-1]
    hits = (hits - low)[new[tuple((hits - low).T[::-1])]]
    own, crossed = (patches.of_each((each + 1) @ (1, stride)) for each in (cells, hits))
    return np.asarray(cells[np.bincount(crossed, minlength=own.max(initial=0) + 1)[own] > 0] + low)

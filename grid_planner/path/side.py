"""Keeping to the side of each obstacle that an earlier route took."""

import math

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap import CostMap
from grid_planner.errors import NoPath
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.regions import Regions, bordered
from grid_planner.grid import NO_CELLS, Floats, Ints, bounds, centred, grown
from grid_planner.kernels import OBSTACLE, cells_along, grow_corridor, obstacles_between
from grid_planner.path.route import Route
from grid_planner.search.searcher import Search, Searcher

CORRIDOR = 0.75  # Metres beside the robot within which a route on the same side is first sought.
NEW_OBSTACLE = 3.0  # Metres from a route, up to which an obstacle that blocks it is followed.


class Sides:
    """The side on which an old route passes each obstacle.

    `points` holds the part of it that lies ahead, in cell lengths and between the new ends. A new
    obstacle across that has no side yet, and may be passed on either.
    """

    def __init__(self, searcher: Searcher, old: Route, points: Floats) -> None:
        self._searcher, self._old = searcher, old
        self._chain = cells_along(searcher.graph, points)
        self._new: Ints | None = None

    def broken_by(self, points: Floats) -> Ints:
        """Cells of the obstacles that a route between the same ends passes on the other side."""
        disc = self._searcher.disc
        other = cells_along(self._searcher.graph, points)
        between = obstacles_between(disc, self._chain, other)
        if len(between) and len(new := self._new_obstacles()):
            ignored = set(self._searcher.costmap.index(*new.T).tolist())
            return obstacles_between(disc, self._chain, other, ignored)
        return between

    def best(self, between: Ints, deadline: Deadline) -> tuple[Searcher, Search] | None:
        """The best search on these sides, and what it ran on; None if they are blocked.

        `between` holds the obstacles that the best route of all passes otherwise.
        """
        searcher, chain, new = self._searcher, self._chain, self._new_obstacles()
        costmap = searcher.costmap
        width = math.ceil(searcher.disc.radius + CORRIDOR / costmap.grid.resolution) + 2
        # The corridor need only reach past the last of those obstacles, if the route then behaves.
        apart = abs(costmap.cells(chain) - costmap.cells(between[[0, -1]])[:, None]).max(axis=2)
        for ignored in (NO_CELLS, new) if len(new) else (NO_CELLS,):
            if len(ignored):
                width += int(np.ptp(ignored, axis=0).max())
            length = int(apart.argmin(axis=1).max()) + 3 * width
            found = _search_corridor(searcher, chain, length, ignored, width, deadline)
            if found and length < len(chain) and len(self.broken_by(centred(found[1].cells))):
                found = _search_corridor(searcher, chain, len(chain), ignored, width, deadline)
            if found:
                return found
        return None

    def _new_obstacles(self) -> Ints:
        if self._new is None:
            self._new = _new_obstacles_across(self._searcher.costmap, self._old, self._chain)
        return self._new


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
    hits = chain[~costmap.are_passable(costmap.bordered.take(chain))]
    if not len(hits):
        return NO_CELLS
    grid, hits = costmap.grid, costmap.cells(hits)
    window = grown(bounds(hits), math.ceil(NEW_OBSTACLE / grid.resolution), grid.data.shape)
    new = bordered(old.was_passable(grid, window) & ~costmap.passable(*window), False)
    corner, stride = (window[1].start - 1, window[0].start - 1), new.shape[1]

    patches, cells, hits = Regions(new), np.flatnonzero(new), (hits - corner) @ (1, stride)
    own, crossed = patches.of_each(cells), patches.of_each(hits[new.take(hits)])
    y, x = np.divmod(cells[np.bincount(crossed, minlength=own.max(initial=0) + 1)[own] > 0], stride)
    return np.column_stack([x + corner[0], y + corner[1]])

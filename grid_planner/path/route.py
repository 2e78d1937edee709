"""What a plan leaves to the next one, and how much of it the map's changes have left alone."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from grid_planner.graph.regions import Passable
from grid_planner.graph.versions import History, windows_between
from grid_planner.grid import Floats, Grid, Ints, Mask, Window, altered
from grid_planner.kernels import junction_of, last_near, walk_cost
from grid_planner.search.searcher import Search, Searcher
from grid_planner.settings import Settings

NEAR = 8  # Cells from a route, within which a change may have a bearing on it.
RUN_OUT = 24  # Points past the last such change, in which a detour can rejoin the route.
LONGEST_HEAD = 400  # Points. With a change further along, a guided search of it all is quicker.
ONE_CELL = np.zeros((1, 1), np.int8)


class Basis(NamedTuple):
    """The cells that a route was smoothed from, their cost, and the version and settings then."""

    cells: Ints
    cost: float
    history: History
    settings: Settings


class Tail(NamedTuple):
    """The end of a route, in cell lengths. Its first point has a safe line to its first cell."""

    points: Floats
    cells: Ints
    cost: float
    head_cost: float  # What the rest of the route cost when it was planned.


@dataclass(frozen=True, eq=False)
class Route:
    """What a later plan needs to know of a leg: its points, and what was passable."""

    points: Floats  # In cell lengths of the layout.
    layout: Grid  # Of one cell, which has the map's resolution and origin.
    passable: Passable
    basis: Basis | None = None  # If a replan may reuse its tail.

    @classmethod
    def of(cls, searcher: Searcher, points: Floats, search: Search) -> "Route":
        costmap, grid = searcher.costmap, searcher.costmap.grid
        basis = Basis(search.cells, search.cost, costmap.history, searcher.settings)
        return cls(
            points,
            altered(grid, data=ONE_CELL, terrain=None),
            costmap.passability,
            basis if searcher.mends else None,
        )

    def points_on(self, grid: Grid) -> Floats:
        """Its points in the cell lengths of a map, which may have grown or moved since."""
        if self._is_laid_out_like(grid):
            return self.points
        return grid.to_cells(self.layout.to_metres(self.points))

    def changes(self, searcher: Searcher) -> list[Window] | None:
        """Windows that hold all that differs for this searcher, or None if anything may."""
        if self.basis is None or self.basis.settings != searcher.settings:
            return None
        return windows_between(self.basis.history, searcher.costmap.history)

    def tail(self, searcher: Searcher, ahead: Floats) -> Tail | None:
        """The end of it that nothing has changed near, and that is thus as safe as it was.

        `ahead` holds those of its points that the robot has yet to pass, in cell lengths.
        """
        if self.basis is None or (changes := self.changes(searcher)) is None:
            return None
        touched = last_near(ahead, changes, NEAR)
        if touched > LONGEST_HEAD:
            return None
        if (junction := junction_of(ahead, self.basis.cells, touched + RUN_OUT)) is None:
            return None
        points, cells = ahead[junction[0] :], self.basis.cells[junction[1] :]
        cost = walk_cost(searcher.graph, cells)
        is_whole = cost < math.inf and searcher.disc.joins_centre(*points[0].tolist())
        return Tail(points, cells, cost, self.basis.cost - cost) if is_whole else None

    def was_passable(self, grid: Grid, window: Window) -> Mask:
        """For each cell in a window of a map. What lay off the old one counts as passable."""
        (rows, columns), (height, width) = window, np.subtract(self.passable.base.shape, 2)
        if self._is_laid_out_like(grid) and grid.data.shape == (height, width):
            return self.passable.within(rows)[:, 1:-1][:, columns]
        cells = self.layout.to_cells(grid.centres(np.mgrid[columns, rows].T))
        x, y = np.moveaxis(np.floor(cells).astype(int), 2, 0)
        result: Mask = (x < 0) | (x >= width) | (y < 0) | (y >= height)
        x, y = x[~result], y[~result]
        if len(y):
            rows = slice(int(y.min()), int(y.max()) + 1)
            result[~result] = self.passable.within(rows)[y - rows.start, x + 1]
        return result

    def _is_laid_out_like(self, grid: Grid) -> bool:
        return grid.origin == self.layout.origin and grid.resolution == self.layout.resolution

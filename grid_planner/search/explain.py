"""Why two cells are not connected."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.costmap.inflation import MAX_REACH
from grid_planner.errors import NoPath
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.regions import Regions, bordered
from grid_planner.grid import UNKNOWN, Cell, Floats, Mask, place
from grid_planner.kernels import (
    INSCRIBED,
    MAX_COST,
    OBSTACLE,
    BatchedAStar,
    GridGraph,
    Heuristic,
    Metric,
    Problem,
    Workspace,
    squared_clearance,
)

WIDEST_BAND = 3.0  # Metres. A Nav2 costmap does not say how large its robot is.


@dataclass(frozen=True)
class Gap:
    """A passage that is too narrow: its middle, its width and the robot's need, in metres."""

    position: Floats
    width: float
    needed: float


class Disconnected(NoPath):
    """The start and goal lie in different regions.

    Raising this costs nothing. The reason is worked out when the message is first read.
    """

    def __init__(self, costmap: CostMap, start: Cell, goal: Cell) -> None:
        super().__init__(costmap, start, goal)
        self._costmap, self._start, self._goal = costmap, start, goal
        self._ends = costmap.index(*start), costmap.index(*goal)

    def __str__(self) -> str:
        return self._explanation[0]

    def __repr__(self) -> str:
        return f"NoPath({str(self)!r})"

    def __reduce__(self) -> tuple[type[NoPath], tuple[str]]:
        return NoPath, (str(self),)

    @property
    def gap(self) -> Gap | None:
        """The tightest gap of the widest route, if a smaller robot could get through."""
        return self._explanation[1]

    @cached_property
    def reachable(self) -> Mask:
        """The cells `[row, column]` that the robot can reach."""
        regions = self._costmap.regions
        return regions.mask(regions.of(self._ends[0]))[1:-1, 1:-1]

    @cached_property
    def _explanation(self) -> tuple[str, Gap | None]:
        costmap = self._costmap
        unknown_matters = costmap.has_unknown and not costmap.inflation.allow_unknown
        if unknown_matters:
            lenient = replace(costmap.inflation, allow_unknown=True)
            if self._joins(lenient.costs(costmap.grid.data) <= MAX_COST):
                return "only unknown space leads to the goal; set allow_unknown to cross it", None

        ground, route = costmap.costs < OBSTACLE, "the best route"
        passes = self._joins(ground)
        if not passes and unknown_matters:
            ground, route = costmap.costs != OBSTACLE, "the best route, through unknown space,"
            passes = self._joins(ground)
        if passes:
            gap = self._tightest_gap(ground)
            return (
                f"the robot is too wide: the tightest gap on {route} is {gap.width:.2f} m wide, "
                f"at {place(gap.position)}, and the robot needs more than {gap.needed:.2f} m"
            ), gap

        sizes = costmap.regions.sizes()
        here, there = (sizes[costmap.regions.of(end)] for end in self._ends)
        if here < there:
            return "the start is walled in: no opening of any width leads to the goal", None
        return "the goal is walled in: no opening of any width leads to it", None

    def _joins(self, passable: Mask) -> bool:
        regions = Regions(bordered(passable, False))
        return regions.of(self._ends[0]) == regions.of(self._ends[1]) >= 0

    def _tightest_gap(self, ground: Mask) -> Gap:
        costmap, grid = self._costmap, self._costmap.grid
        radius = WIDEST_BAND if costmap.inflation.inflated else costmap.inflation.robot_radius
        reach = min(math.ceil(radius / grid.resolution), MAX_REACH)
        clearance = squared_clearance(costmap.costs == OBSTACLE, reach)
        band = ground & (costmap.costs >= INSCRIBED)
        if costmap.inflation.inflated:
            band &= grid.data != UNKNOWN
            radius = math.sqrt(clearance[band].max()) * grid.resolution
        else:
            band &= clearance <= (radius / grid.resolution) ** 2 + 1e-6

        # The widest route is the last to survive as the band is blocked, tightest cells first.
        def wider_than(level: int) -> Mask:
            return ground & ~(band & (clearance < level))

        levels = np.flatnonzero(np.bincount(clearance[band]))
        cut = bisect_left(levels, True, key=lambda level: not self._joins(wider_than(level)))
        level = levels[cut - 1]
        tightest = band & (clearance == level)
        costs = np.where(wider_than(level), tightest * np.uint8(MAX_COST), np.uint8(OBSTACLE))
        graph = GridGraph(bordered(costs, OBSTACLE), 100, 4)
        problem = Problem(graph, Workspace(), *self._ends)
        kernel = BatchedAStar(problem, Heuristic(Metric.MANHATTAN), prunes=True)
        Deadline().run(kernel)
        route = kernel.path(self._ends[1])[0]
        squeezes = route[tightest[route[:, 1], route[:, 0]]]
        middle, width = self._span(tuple(squeezes[len(squeezes) // 2]), ground, 2 * reach + 2)
        return Gap(grid.centres(middle), min(width * grid.resolution, 2 * radius), 2 * radius)

    def _span(self, cell: Cell, ground: Mask, reach: int) -> tuple[Floats, float]:
        """The middle and free width, in cells, between the nearest wall and the one opposite."""
        rows, columns = self._costmap.grid.window(cell, reach)
        walls = np.argwhere(bordered(~ground[rows, columns], True))[:, ::-1]
        walls += (columns.start - 1 - cell[0], rows.start - 1 - cell[1])
        near = walls[np.argmin((walls**2).sum(axis=1))]
        opposite = walls[walls @ near < 0]
        across = np.hypot(*(opposite - near).T)
        return cell + (near + opposite[np.argmin(across)]) / 2, float(across.min() - 1)

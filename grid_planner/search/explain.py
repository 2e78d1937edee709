"""Why two cells are not connected."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap import CostMap
from grid_planner.costmap.model import MAX_REACH
from grid_planner.errors import NoPath
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.regions import Regions, bordered
from grid_planner.grid import UNKNOWN, Cell, Floats, Mask, place
from grid_planner.kernels import (
    INSCRIBED,
    MAX_COST,
    NO_INFORMATION,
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
GOAL = "the goal"


@dataclass(frozen=True)
class Gap:
    """A passage that is too narrow: its middle, its width and the robot's need, in metres."""

    position: Floats
    width: float
    needed: float


class Disconnected(NoPath):
    """The start and goal lie in different regions.

    Raising this costs nothing. The reason is worked out when the message is first read.
    `name` is what to call the goal.
    """

    def __init__(self, costmap: CostMap, start: Cell, goal: Cell, name: str = GOAL) -> None:
        super().__init__(costmap, start, goal)
        self._costmap, self._start, self._goal = costmap, start, goal
        self._name = name
        self._ends = costmap.index(*start), costmap.index(*goal)

    def __str__(self) -> str:
        reason = self.cause() + self._explanation[0]
        return reason if self._name == GOAL else f"{self._name} cannot be reached: {reason}"

    def __repr__(self) -> str:
        return f"NoPath({str(self)!r})"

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
        costmap, model = self._costmap, self._costmap.model
        target = GOAL if self._name == GOAL else "it"
        costs, routes = costmap.ground, {"the best route": costmap.ground != OBSTACLE}
        if not model.allow_unknown:
            costs, anywhere = model.lenient.costs(costmap.grid.data), routes["the best route"]
            if self._joins(costs <= MAX_COST):
                return (
                    f"the only way to {target} passes too close to unknown ground or the map's "
                    "edge; set allow_unknown to let the robot overlap that"
                ), None
            if self._joins((costs <= MAX_COST) | (costs == NO_INFORMATION)):
                return f"only unknown space leads to {target}; set allow_unknown to cross it", None
            routes = {
                "the best route": anywhere & (costmap.grid.data != UNKNOWN),
                "the best route, through unknown space,": anywhere,
            }

        for route, ground in routes.items():
            if self._joins(ground):
                gap = self._tightest_gap(costs, ground)
                need = f"the robot needs more than {gap.needed:.2f} m"
                if gap.width > gap.needed + 0.005:
                    need = f"no cell's centre in it is {gap.needed / 2:.2f} m from both sides"
                return (
                    f"the robot is too wide: the tightest gap on {route} is {gap.width:.2f} m "
                    f"wide, at {place(gap.position)}, and {need}"
                ), gap

        sizes = costmap.regions.sizes()
        here, there = (sizes[costmap.regions.of(end)] for end in self._ends)
        if here < there:
            return f"the start is walled in: no opening of any width leads to {target}", None
        return f"{target} is walled in: no opening of any width leads to it", None

    def _joins(self, passable: Mask) -> bool:
        regions = Regions(bordered(passable, False))
        return regions.of(self._ends[0]) == regions.of(self._ends[1]) >= 0

    def _tightest_gap(self, costs: NDArray[np.uint8], ground: Mask) -> Gap:
        """`costs` block only what obstacles do, and `ground` is where a point could go."""
        grid, inflated = self._costmap.grid, self._costmap.model.inflated
        radius = WIDEST_BAND if inflated else self._costmap.model.robot_radius
        reach = min(math.ceil(radius / grid.resolution) + 1, MAX_REACH)
        clearance = squared_clearance(costs == OBSTACLE, reach)
        band = ground & (costs == INSCRIBED)
        if inflated:  # The band's outermost centres are half a cell nearer to the squares.
            radius = (math.sqrt(clearance[band].max()) - 0.5) * grid.resolution

        # The widest route is the last to survive as the band is blocked, tightest cells first.
        def wider_than(level: int) -> Mask:
            return np.asarray(ground & ~(band & (clearance < level)))

        levels = np.flatnonzero(np.bincount(clearance[band]))
        cut = bisect_left(levels, True, key=lambda level: not self._joins(wider_than(level)))
        level = levels[cut - 1]
        tightest = band & (clearance == level)
        squeezed = np.where(wider_than(level), tightest * np.uint8(MAX_COST), np.uint8(OBSTACLE))
        graph = GridGraph(bordered(squeezed, OBSTACLE), 100, 4)
        problem = Problem(graph, Workspace(), *self._ends)
        kernel = BatchedAStar(problem, Heuristic(Metric.MANHATTAN), prunes=True)
        Deadline().run(kernel)
        route = kernel.path(self._ends[1])[0]
        squeezes = route[tightest[route[:, 1], route[:, 0]]]
        middle, width = self._span(tuple(squeezes[len(squeezes) // 2]), ground, 2 * reach + 2)
        width *= grid.resolution
        return Gap(grid.centres(middle), min(width, 2 * radius) if inflated else width, 2 * radius)

    def _span(self, cell: Cell, ground: Mask, reach: int) -> tuple[Floats, float]:
        """The middle and free width, in cells, between the nearest wall and the one opposite."""
        rows, columns = self._costmap.grid.window(cell, reach)
        walls = np.argwhere(bordered(~ground[rows, columns], True))[:, ::-1]
        walls += (columns.start - 1 - cell[0], rows.start - 1 - cell[1])
        near = walls[np.argmin((walls**2).sum(axis=1))]
        opposite = walls[walls @ near < 0]
        across = np.hypot(*(opposite - near).T)
        return cell + (near + opposite[np.argmin(across)]) / 2, float(across.min() - 1)

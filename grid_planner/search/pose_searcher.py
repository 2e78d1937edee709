"""Running Hybrid A* on a cost map: poses in, a course out. All in cell lengths."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats
from grid_planner.kernels import (
    FREE_GEAR,
    INSCRIBED,
    OBSTACLE,
    CoarseFlood,
    Course,
    Footprint,
    GridGraph,
    HybridAStar,
    PoseTree,
    Recorder,
    Vehicle,
)
from grid_planner.outline import Outline
from grid_planner.search.coarse_map import CoarseMap
from grid_planner.search.solids import Solids
from grid_planner.search.workspaces import WorkspacePool
from grid_planner.settings import Settings

WEIGHT = 1.15  # On the heuristic. Shortening the course afterwards wins back most of what it loses.
LEVELS = 5  # Of ever finer steps, each tried only if the last found nothing.
# Expansions after which the first level gives up. The finer ones have half as many between them.
MOST_POSES = 120_000
FEW_POSES = 20_000  # In its place where a path is unlikely, or an old one still serves.
# The steps that a shortcut spans, in each round. They differ, so that the joints move.
SPANS = 4, 7, 12, 24, 5, 96, 9, 48, math.inf, 16, 6, 3


@dataclass(frozen=True, eq=False)
class PoseProblem:
    """`starts` and `goals` hold a row (x, y, yaw, cost, gear) for each way to begin and to end.

    A free end may have any heading. With a `corridor` of points, the search keeps near to those.
    """

    starts: Floats
    goals: Floats
    free_start: bool = False
    free_goal: bool = False
    limit: int = MOST_POSES
    corridor: Floats | None = None


@dataclass(frozen=True, eq=False)
class Outcome:
    """The trees of the last level, and the course between a row of each end if they were joined.

    `steps` counts that level's expansions, and `expanded` those of all levels.
    """

    forward: PoseTree
    backward: PoseTree
    steps: int
    expanded: int
    course: Course | None = None
    start: int = 0
    goal: int = 0


def all_round(first: float) -> list[float]:
    """Headings for a pose that has none: `first`, and then 16 that include the grid's axes."""
    nearest = round(first / (math.pi / 8))
    return [first, *((nearest + step) * math.pi / 8 for step in sorted(range(-7, 9), key=abs))]


@dataclass(eq=False)
class PoseMemory:
    """What the searchers of one map leave to each other, so that each redoes only what changed."""

    workspaces: WorkspacePool = field(default_factory=WorkspacePool)
    solids: Solids | None = None
    coarse_maps: dict[int, CoarseMap] = field(default_factory=dict)  # By their scale.


class PoseSearcher:
    """One cost map and vehicle. It never changes, so threads may share it."""

    def __init__(
        self, costmap: CostMap, graph: GridGraph, settings: Settings, shared: PoseMemory
    ) -> None:
        self.costmap, self.graph, self.settings = costmap, graph, settings
        self._shared, self._workspaces = shared, shared.workspaces
        self._coarse_maps: dict[int, CoarseMap] = {}
        model, outline = costmap.model, Outline.of(settings.footprint)
        self.is_point = model.inflated and outline is None
        corners = outline.corners / model.resolution if outline else np.empty((0, 2))
        shared.solids = solids = Solids(costmap, shared.solids)
        self.obstacles = solids.obstacles
        self.body = Footprint(self.obstacles, corners, model.radius)

        self.inscribed = model.robot_radius / model.resolution
        rim = self.inscribed * np.exp(np.arange(24) * 1j * np.pi / 12)
        # The outline that pictures draw.
        self.corners: Floats = corners if outline else np.column_stack([rim.real, rim.imag])
        self.radius = settings.minimum_turning_radius / model.resolution
        # A step is about a third of the body, and at full lock turns by at least 1/32 of a circle.
        size = max(0.6 * self.body.reach, 1.15 * self.inscribed)
        self.step = max(size, min(self.radius * math.pi / 16, 3 * size), 1.0)

    def vehicle(self) -> Vehicle:
        """A new one, since it holds a search's scratch space."""
        settings, snug = self.settings, not self.costmap.model.inflated
        penalty = settings.reverse_penalty if settings.allow_reverse else math.inf
        return Vehicle(self.graph, self.body, self.step, self.radius, penalty, snug)

    def reversing(self) -> "PoseSearcher":
        """The same for a vehicle that may reverse."""
        settings = self.settings.changed(allow_reverse=True)
        return PoseSearcher(self.costmap, self.graph, settings, self._shared)

    def roots(self, x: float, y: float, yaws: Iterable[float], cost: float = 0.0) -> Floats:
        """A row of a problem's end for each of these headings at which the vehicle can stand."""
        rows = [(x, y, yaw, cost, FREE_GEAR) for yaw in yaws if self.can_stand(x, y, yaw)]
        return np.array(rows).reshape(-1, 5)

    def can_stand(self, x: float, y: float, yaw: float) -> bool:
        if not self.costmap.grid.contains((x, y)):
            return False
        cost = self.costmap.bordered.item(self.costmap.index(int(x), int(y)))
        is_barred = cost >= OBSTACLE and not (cost > OBSTACLE and self.costmap.model.allow_unknown)
        is_barred |= cost == INSCRIBED and self.costmap.model.inflated
        return not is_barred and self.body.fits(x, y, yaw)

    def search(
        self, problem: PoseProblem, deadline: Deadline, recorders: list[Recorder] | None = None
    ) -> Outcome | None:
        """None if not even the inscribed disc can get through. Each level adds to `recorders`."""
        outcome, limit = None, problem.limit
        weight = WEIGHT * self.settings.heuristic_weight
        vehicle, workspaces = self.vehicle(), (self._workspaces.take(), self._workspaces.take())
        try:
            for level in range(LEVELS):
                coarse, cells = self._map_for(problem, level)
                if cells is None:
                    break
                if coarse is self.__dict__.get("_snug_map"):
                    limit = min(limit, FEW_POSES)
                forward, backward = (
                    PoseTree(sign, roots, CoarseFlood(coarse.graph, coarse.scale, workspace, *ends))
                    for sign, roots, workspace, ends in (
                        (1, problem.starts, workspaces[0], cells[::-1]),
                        (-1, problem.goals, workspaces[1], cells),
                    )
                )
                if recorders is not None:
                    recorders.append(Recorder())
                expanded = outcome.expanded if outcome else 0
                share = limit // (2 * (LEVELS - 1)) if level else limit
                recorder = recorders[-1] if recorders else None
                kernel = HybridAStar(vehicle, forward, backward, weight, level, share, recorder)
                deadline.run(kernel)
                outcome = Outcome(forward, backward, kernel.expanded, expanded + kernel.expanded)
                if kernel.cost < math.inf:
                    course, start, goal = kernel.course()
                    course = self._shortened(course, problem, deadline)
                    return replace(outcome, course=course, start=start, goal=goal)
            return outcome
        finally:
            self._workspaces.put_back(*workspaces[::-1])

    def _shortened(self, course: Course, problem: PoseProblem, deadline: Deadline) -> Course:
        if not self.settings.smooth:
            return course
        for span in SPANS:
            if problem.corridor is None or span < 10:  # A long one could cross to another side.
                deadline.check()
                course = course.shortened(span, problem.free_start, problem.free_goal)
        return course

    def _map_for(
        self, problem: PoseProblem, level: int
    ) -> tuple[CoarseMap, tuple[int, int] | None]:
        """The coarse map for a level, and the cells of the start and the goal if it joins them."""
        # Coarse cells can bridge a gap that is a little too narrow, so they shrink with the steps.
        scale = max(int(0.75 * self.inscribed) >> min(level, 2), 1)
        if scale not in self._coarse_maps:
            ground, old = self.costmap.ground, self._shared.coarse_maps.get(scale)
            new = old and old.updated(ground, self.graph)
            new = new or CoarseMap(ground, self.costmap.grid.terrain, scale, self.graph)
            self._coarse_maps[scale] = self._shared.coarse_maps[scale] = new
        coarse = self._coarse_maps[scale]
        if problem.corridor is not None:
            coarse = coarse.along(problem.corridor, 1.5 * self.inscribed + 2)
        cells = coarse.connect(problem.starts, problem.goals)
        if cells is None and problem.corridor is None and not self.costmap.model.inflated:
            coarse = self._snug_map
            cells = coarse.connect(problem.starts, problem.goals)
        return coarse, cells

    @cached_property
    def _snug_map(self) -> CoarseMap:
        """For half a cell less of radius: the body may fit in a gap, but at no cell's centre."""
        model = self.costmap.model
        radius = max(model.robot_radius - 0.499 * model.resolution, 0)
        grid = self.costmap.grid
        costs = replace(model, robot_radius=radius).costs(grid.data)
        return CoarseMap(costs, grid.terrain, 1, self.graph)

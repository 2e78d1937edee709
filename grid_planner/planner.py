"""Poses in, a plan out."""

import math
import operator
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Any

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.errors import GoalOutsideMap, InputError, PlanningError, StartOutsideMap
from grid_planner.grid import UNKNOWN, Cell, Floats, Grid, Ints, check_pose, place
from grid_planner.path import shape
from grid_planner.path.leg import Leg, plan_leg
from grid_planner.search.deadline import Deadline
from grid_planner.search.searcher import Search, Searcher
from grid_planner.search.tables import Tables
from grid_planner.search.trace import Trace
from grid_planner.settings import Settings

Pose = Sequence[float]  # (x, y) or (x, y, yaw), in metres and radians.


@dataclass(frozen=True, eq=False)
class Plan:
    """A path to follow.

    `poses` is N×3 (x, y, yaw) and `length` is in metres. `notes` is what the user should know.
    `cells`, `cost` and `expanded` describe the searches, before smoothing, and `search` is the
    last of them. `kept` says that the previous plan's route is still clear and was not beaten.
    """

    poses: Floats
    length: float
    notes: list[str]
    cells: Ints
    cost: float
    expanded: int
    seconds: float
    kept: bool
    search: Search = field(repr=False)
    _routes: dict[object, Floats] = field(repr=False)


class Planner:
    """Plans on one map. The keyword arguments are the fields of `Settings`.

    Threads may plan at the same time. A call that is under way when the map or the settings change
    finishes on the old ones.
    """

    def __init__(self, grid: Grid, **settings: Any) -> None:
        checked = Settings().changed(**settings)
        self._searcher = Searcher(CostMap(grid, checked), checked, Tables())

    @property
    def settings(self) -> Settings:
        return self._searcher.settings

    @property
    def costmap(self) -> CostMap:
        return self._searcher.costmap

    @property
    def grid(self) -> Grid:
        """The planner's own, read-only copy of the map."""
        return self.costmap.grid

    @property
    def tables(self) -> Tables:
        """What `prepare` built. Planners may share these: each uses them only while they hold."""
        return self._searcher.tables

    @tables.setter
    def tables(self, tables: Tables) -> None:
        self._searcher = Searcher(self.costmap, self.settings, tables, self._searcher)

    @property
    def lacks_tables(self) -> bool:
        """Whether the configured search could use a table that is missing or no longer holds."""
        return self._searcher.lacks_tables

    def update(self, grid: Grid | None = None, **settings: Any) -> None:
        """Take a changed map, changed settings or both, and keep what still holds."""
        old = self._searcher
        checked = old.settings.changed(**settings) if settings else old.settings
        costmap, grid = old.costmap, grid or old.costmap.grid
        if not costmap.matches(grid, checked):
            costmap = CostMap(grid, checked, costmap)
        if costmap is not old.costmap or checked != old.settings:
            self._searcher = Searcher(costmap, checked, old.tables, old)

    def prepare(self, *, cancel: Event | None = None) -> None:
        """Build the tables that speed up the configured search, within `table_memory`."""
        self.tables = self._searcher.build_tables(Deadline(cancel=cancel))

    def drop_stale_tables(self) -> None:
        """Free the tables that the configured search cannot use on this map."""
        self.tables = self._searcher.usable_tables

    def search(self, start: Cell, goal: Cell, *, cancel: Event | None = None) -> Search:
        """The cell path between two passable (column, row) cells. Raises `PlanningError`."""
        searcher = self._searcher
        deadline = Deadline(searcher.settings.max_planning_time, cancel)
        return searcher.search(_check_cell(start), _check_cell(goal), deadline)

    def trace(self, start: Cell, goal: Cell, *, cancel: Event | None = None) -> Trace:
        """The same search, recorded. That is slower, so `max_planning_time` does not apply."""
        return self._searcher.trace(_check_cell(start), _check_cell(goal), Deadline(cancel=cancel))

    def plan(
        self,
        start: Pose,
        goal: Pose,
        *,
        via: Sequence[Pose] = (),
        previous: Plan | None = None,
        cancel: Event | None = None,
    ) -> Plan:
        """A path from `start` through the waypoints `via` to `goal`, in the map's frame.

        With a `previous` plan to the same places, its route is kept unless that is blocked or
        beaten by `replan_margin`. Setting `cancel` from another thread ends the call. Raises
        `PlanningError`, or `InputError` for a pose that is not two or three finite numbers.
        """
        began = time.perf_counter()
        searcher = self._searcher
        grid, settings = searcher.costmap.grid, searcher.settings
        deadline = Deadline(settings.max_planning_time, cancel)
        start, goal = check_pose("start", start), check_pose("goal", goal)
        stops = [*(check_pose("waypoint", pose)[:2] for pose in via), goal[:2]]
        here = _locate(grid, start, "the start", StartOutsideMap)
        names = [*(f"waypoint {number + 1}" for number in range(len(via))), "the goal"]
        targets = [
            _locate(grid, stop, name, GoalOutsideMap)
            for stop, name in zip(stops, names, strict=True)
        ]

        # Counted from the end, a stop keeps its key as the earlier ones are passed.
        keys = [(stop, len(stops) - number) for number, stop in enumerate(stops)]
        legs: list[Leg] = []
        for key, name, target in zip(keys, names, targets, strict=True):
            old = previous._routes.get(key) if previous else None
            old_route = None if old is None else grid.to_cells(old)
            legs.append(plan_leg(searcher, here, target, name, old_route, deadline))
            here = legs[-1].route[-1]

        points = np.vstack([legs[0].points, *(leg.points[1:] for leg in legs[1:])])
        xy = grid.to_metres(points)
        xy[0] = start[:2]
        if math.dist(here, targets[-1]) < 1e-6:
            xy[-1] = goal[:2]
        yaws = shape.headings(xy)
        yaws[0] = start[2] if len(start) == 3 else yaws[0]
        if len(goal) == 3 and not settings.use_final_approach_orientation:
            yaws[-1] = goal[2]

        notes = [*searcher.notes(), *(note for leg in legs for note in leg.notes)]
        if searcher.costmap.has_unknown and (metres := _unknown_metres(grid, points)):
            notes.append(f"the path crosses {metres:.2f} m of unknown space")
        pieces = [cells[1:] for leg in legs for cells in (leg.way_out, leg.search.cells)]
        return Plan(
            poses=np.column_stack([xy, yaws]),
            length=float(shape.lengths(xy).sum()),
            notes=notes,
            cells=np.vstack([legs[0].way_out[:1], *pieces]),
            cost=sum(leg.search.cost for leg in legs),
            expanded=sum(leg.search.expanded for leg in legs),
            seconds=time.perf_counter() - began,
            kept=all(leg.kept for leg in legs),
            search=legs[-1].search,
            _routes={key: grid.to_metres(leg.route) for key, leg in zip(keys, legs, strict=True)},
        )


def _check_cell(cell: Cell) -> Cell:
    try:
        column, row = cell
        return operator.index(column), operator.index(row)
    except (TypeError, ValueError):
        raise InputError(f"a cell is two integers (column, row), not {cell!r}") from None


def _locate(grid: Grid, pose: Pose, name: str, error: type[PlanningError]) -> Floats:
    point = grid.to_cells(pose[:2])
    if not grid.contains(point):
        raise error(f"{name} {place(pose)} is off the map: {grid.extent()}")
    return point


def _unknown_metres(grid: Grid, points: Floats) -> float:
    """Each half of a segment counts by the cell in its middle, which is exact for cell steps."""
    (x, y), (dx, dy) = points[:-1].T, (points[1:] - points[:-1]).T
    first, second = (
        grid.data[(y + dy * share).astype(np.intp), (x + dx * share).astype(np.intp)] == UNKNOWN
        for share in (0.25, 0.75)
    )
    lengths = shape.lengths(points)
    return float(lengths[first].sum() + lengths[second].sum()) / 2 * grid.resolution

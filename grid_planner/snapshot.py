"""A map, settings and tables that never change. This is what plans."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap import CostMap
from grid_planner.errors import GoalOutsideMap, InputError, StartOutsideMap
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.tables import Tables
from grid_planner.grid import UNKNOWN, Cell, Floats, Grid, Patch, check_cell, check_pose, place
from grid_planner.kernels import length_over, with_headings
from grid_planner.path.escape import intrusion
from grid_planner.path.leg import Leg, plan_leg
from grid_planner.path.route import Route
from grid_planner.pose_plan import is_drivable, plan_over_poses, retrace_poses
from grid_planner.query import MapLink, Plan, Pose, Query
from grid_planner.search.heuristic_check import HeuristicCheck
from grid_planner.search.searcher import Search, Searcher
from grid_planner.search.trace import Trace
from grid_planner.settings import Settings


class Snapshot:
    """Any number of threads may use one at once. A change gives a new one."""

    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher

    @classmethod
    def of(cls, grid: Grid, settings: Settings) -> "Snapshot":
        """A snapshot of a copy of the grid, with no tables. Raises `InputError`."""
        return cls(Searcher(CostMap(check_grid(grid), settings), settings, Tables()))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.grid, self.settings, self.tables)

    @property
    def settings(self) -> Settings:
        return self._searcher.settings

    @property
    def costmap(self) -> CostMap:
        return self._searcher.costmap

    @property
    def grid(self) -> Grid:
        return self.costmap.grid

    @property
    def tables(self) -> Tables:
        return self._searcher.tables

    @property
    def usable_tables(self) -> Tables:
        """Those of the tables that the configured search can use on this map."""
        return self._searcher.usable_tables

    @property
    def lacks_tables(self) -> bool:
        """Whether the configured search could use a table that is missing or no longer holds."""
        return self._searcher.lacks_tables

    def updated(self, grid: Grid | None = None, settings: Settings | None = None) -> "Snapshot":
        """A snapshot with this map and these settings, which shares whatever still holds.

        If nothing differs, it is this one. Raises `InputError`.
        """
        grid, settings = self.grid if grid is None else check_grid(grid), settings or self.settings
        return self._with(self.costmap.updated(grid, settings), settings)

    def patched(self, patches: Sequence[Patch]) -> "Snapshot":
        """The same for patches to the map, in a time that does not depend on the map's size."""
        return self._with(self.costmap.patched(patches), self.settings)

    def _with(self, costmap: CostMap, settings: Settings) -> "Snapshot":
        if costmap is self.costmap and settings == self.settings:
            return self
        return Snapshot(Searcher(costmap, settings, self.tables, self._searcher))

    def overridden(self, overrides: Mapping[str, Any]) -> "Snapshot":
        """The snapshot that answers a query with these overrides. Raises `InputError`."""
        return self.updated(settings=self.settings.changed(**overrides)) if overrides else self

    def build_tables(self, cancel: Event | None = None) -> Tables:
        """The tables that speed up the configured search, within `table_memory`."""
        return self._searcher.build_tables(Deadline(cancel=cancel))

    def with_tables(self, tables: Tables) -> "Snapshot":
        """The tables may be from any snapshot: they are used only if they hold on this map."""
        return Snapshot(Searcher(self.costmap, self.settings, tables, self._searcher))

    def search(self, start: Cell, goal: Cell, cancel: Event | None = None) -> Search:
        """See `Planner.search`."""
        deadline = Deadline(self._searcher.settings.max_planning_time, cancel)
        return self._searcher.search(check_cell(start), check_cell(goal), deadline)

    def trace(self, start: Cell, goal: Cell, cancel: Event | None = None) -> Trace:
        """See `Planner.trace`."""
        return self._searcher.trace(check_cell(start), check_cell(goal), Deadline(cancel=cancel))

    def flood(self, start: Cell, cancel: Event | None = None) -> Floats:
        """See `Planner.flood`."""
        return self._searcher.flood(check_cell(start), Deadline(cancel=cancel))

    def check_heuristic(self, goal: Cell) -> HeuristicCheck:
        """See `Planner.check_heuristic`."""
        return self._searcher.check_heuristic(check_cell(goal), Deadline())

    def retrace(self, plan: Plan, cancel: Event | None = None) -> Trace:
        """The last search of a plan that this snapshot made, run again and recorded."""
        if plan.has_headings:
            return retrace_poses(self._searcher.poses, plan, Deadline(cancel=cancel))
        searcher = plan._aids.applied_to(self._searcher)
        start, goal = plan.search.cells[[0, -1]].tolist()
        trace = searcher.trace(start, plan._aids.junction or goal, Deadline(cancel=cancel))
        if plan._aids.junction:  # The search stopped there, and the rest is the previous plan's.
            return replace(trace, path=plan.search.cells, cost=plan.search.cost)
        return trace

    def is_clear(self, plan: Plan, position: Pose | None = None) -> bool:
        """Whether a plan is safe on this map: all of it, or from where it is nearest to (x, y).

        Its way out of a tight start counts as safe while it overlaps no more than it did. For a
        plan that `has_headings`, the whole body is checked, and a yaw in `position` counts too.
        """
        if plan.has_headings:
            return is_drivable(self._searcher.poses, plan, position)
        points, first = self.grid.to_cells(plan.poses[:, :2]), 0
        if position is not None:
            # A path may pass one place twice, so take the first pass that is about as near as any.
            offsets = np.hypot(*(points - self.grid.to_cells(position[:2])).T)
            first = int(np.argmax(offsets <= offsets.min() + 0.5))
        segments, before = plan._way_out
        disc = self._searcher.disc
        if first < segments and intrusion(disc, points[: segments + 1]) > before:
            return False
        return disc.is_clear(points[max(first, segments) :])

    def clearance(self, plan: Plan) -> float | None:
        """The least distance in metres from a plan to anything solid; None if there is nothing."""
        points, limit = self.grid.to_cells(plan.poses[:, :2]), 16.0
        while (least := self._searcher.disc.clearance(points, limit)) == limit:
            if limit > self.grid.width + self.grid.height:
                return None
            limit *= 4
        return least * self.grid.resolution

    def plan(self, query: Query, cancel: Event | None = None) -> Plan:
        """See `Planner.plan`."""
        began = time.perf_counter()
        searcher = self.overridden(query.overrides)._searcher
        grid, settings = searcher.costmap.grid, searcher.settings
        deadline = Deadline(settings.max_planning_time, cancel)
        via, previous = query.via, query.previous
        start, goal = check_pose("start", query.start), check_pose("goal", query.goal)
        poses = [*(check_pose("waypoint", pose) for pose in via), goal]
        stops = [pose[:2] for pose in poses]
        names = [*(f"waypoint {number + 1}" for number in range(len(via))), "the goal"]
        here, *targets = _locate(grid, [start[:2], *stops], ["the start", *names])
        if searcher.algorithm.over_poses:
            plan = plan_over_poses(searcher.poses, start, poses, names, previous, deadline)
            notes = [*searcher.notes(), *plan.notes]
            if searcher.costmap.has_unknown and settings.allow_unknown:
                notes += _on_unknown(grid, grid.to_cells(plan.poses[:, :2]))
            return replace(plan, notes=notes, seconds=time.perf_counter() - began)

        # Counted from the end, a stop keeps its key as the earlier ones are passed.
        keys = [(stop, len(stops) - number) for number, stop in enumerate(stops)]
        legs: list[Leg] = []
        routes: dict[object, Route] = {}
        for key, name, target in zip(keys, names, targets, strict=True):
            old = previous._routes.get(key) if previous else None
            legs.append(leg := plan_leg(searcher, here, target, name, old, deadline))
            routes[key] = Route.of(searcher, leg.choice.points, leg.choice.search)
            here = leg.points[-1]

        points = _joined([leg.points for leg in legs])
        xy = grid.to_metres(points)
        xy[0] = start[:2]
        if math.dist(here.tolist(), targets[-1].tolist()) < 1e-6:
            xy[-1] = goal[:2]
        path, length = with_headings(xy)
        if len(start) == 3:
            path[0, 2] = start[2]
        if len(goal) == 3 and not settings.use_final_approach_orientation:
            path[-1, 2] = goal[2]

        notes = [*searcher.notes(), *(note for leg in legs for note in leg.notes)]
        # Where it is forbidden, only a way out may cross it.
        if searcher.costmap.has_unknown and (settings.allow_unknown or legs[0].way_out):
            notes += _on_unknown(grid, points)
        way_out = points[: legs[0].way_out + 1]
        return Plan(
            poses=path,
            length=length,
            notes=notes,
            cells=_joined([leg.cells for leg in legs]),
            cost=sum(leg.choice.search.cost for leg in legs),
            expanded=sum(leg.choice.expanded for leg in legs),
            seconds=time.perf_counter() - began,
            kept=all(leg.choice.kept for leg in legs),
            unchanged=all(leg.choice.unchanged for leg in legs),
            search=legs[-1].choice.search,
            _routes=routes,
            _aids=legs[-1].choice.aids,
            _map=MapLink(searcher.costmap),
            _way_out=(
                legs[0].way_out,
                intrusion(searcher.disc, way_out) if len(way_out) > 1 else 0,
            ),
        )


def _restore(grid: Grid, settings: Settings, tables: Tables) -> Snapshot:
    return Snapshot.of(grid, settings).with_tables(tables)


def check_grid(grid: Grid) -> Grid:
    if not isinstance(grid, Grid):
        raise InputError(
            f"the map must be a Grid, not {type(grid).__name__}; "
            "use Grid(array, resolution) or load_map(file)"
        )
    return grid


def _locate(grid: Grid, positions: list[Pose], names: list[str]) -> list[Floats]:
    """The start and the stops in cell lengths. Raises if one is off the map."""
    points = grid.to_cells(positions)
    for number, point in enumerate(points.tolist()):
        if not grid.contains(point):
            error = GoalOutsideMap if number else StartOutsideMap
            where = f"{names[number]} {place(positions[number])}"
            raise error(f"{where} is off the map: {grid.extent()}")
    return [points[number] for number in range(len(points))]


def _on_unknown(grid: Grid, points: Floats) -> list[str]:
    """A note on the length of a path that lies on unknown ground, if any does."""
    metres = length_over(grid.data, UNKNOWN, np.ascontiguousarray(points)) * grid.resolution
    return [f"the path crosses {metres:.2f} m of unknown space"] if metres else []


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    """Each part begins where the last one ends."""
    return np.concatenate([parts[0], *(part[1:] for part in parts[1:])]) if parts[1:] else parts[0]

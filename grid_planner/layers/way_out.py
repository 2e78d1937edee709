"""Leading a robot out of a keepout zone, which it may cross but an obstacle it may not."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from threading import Event

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.errors import NoPath, StartOccupied, detached
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.flood import Flood
from grid_planner.graph.regions import bordered
from grid_planner.grid import Cell, Floats, Ints, cell_of
from grid_planner.kernels import OBSTACLE, GridGraph, squared_clearance
from grid_planner.outline import Outline
from grid_planner.path.escape import DETOUR
from grid_planner.query import Plan, Pose, Query
from grid_planner.snapshot import Snapshot

POCKET = 1.0  # Square metres. A smaller patch of free ground does not count as being out.
MOST_EXITS = 6

# Gives the snapshot without the zones that lie within so many metres of a position.
Lift = Callable[[Pose, float], Snapshot]


@dataclass(frozen=True, eq=False)
class WayOut:
    """A plan to the zone's edge, made with the zones lifted within `metres` of its start."""

    plan: Plan
    metres: float


@dataclass(frozen=True, eq=False, kw_only=True)
class LedOut(Plan):
    """A way out of a zone, and the `rest` of the path from there."""

    way: WayOut
    rest: Plan

    @classmethod
    def of(cls, way: WayOut, rest: Plan) -> "LedOut":
        first = way.plan
        note = (
            f"the start is in a keepout zone; the path leaves it in its first {first.length:.2f} m"
        )
        whole = replace(
            rest,
            poses=np.vstack([first.poses[:-1], rest.poses]),
            length=first.length + rest.length,
            notes=[note, *rest.notes],
            cells=np.concatenate([first.cells[:-1], rest.cells]),
            cost=first.cost + rest.cost,
            expanded=first.expanded + rest.expanded,
        )
        return cls(**{f.name: getattr(whole, f.name) for f in fields(Plan)}, way=way, rest=rest)

    def is_clear(self, snapshot: Snapshot, lift: Lift, position: Pose | None) -> bool:
        """See `Snapshot.is_clear`. Zones do not block the way out, but all else does."""
        first = self.way.plan
        if position is not None:
            offsets = np.hypot(*(self.poses[:, :2] - position[:2]).T)
            if offsets.argmin() >= len(first.poses) - 1:
                return snapshot.is_clear(self.rest, position)
        lifted = lift(first.poses[0].tolist(), self.way.metres)
        return snapshot.is_clear(self.rest) and lifted.is_clear(first, position)


def lead_out(snapshot: Snapshot, lift: Lift, query: Query, cancel: Event | None) -> LedOut | None:
    """A plan that first takes a short way out of the zones; None if there is no such way.

    It does not cross a zone to get nearer to the goal. Raises `PlanningError` if there are ways
    out, but the goal cannot be reached from them.
    """
    grid, deadline = snapshot.grid, Deadline(snapshot.settings.max_planning_time, cancel)
    start, reach = cell_of(grid.to_cells(query.start[:2])), 2 * snapshot.costmap.model.reach + 32
    room = _room(snapshot)
    exits = None
    while exits is None:
        reach *= 2
        lifted = lift(query.start, reach * grid.resolution)
        exits = _exits(snapshot.costmap, lifted.costmap, start, reach, room, deadline)

    failures: list[NoPath] = []
    for exit in grid.centres(exits[:MOST_EXITS]).tolist():
        deadline.check()
        try:
            way = WayOut(lifted.plan(Query(query.start, [exit]), cancel), reach * grid.resolution)
        except (NoPath, StartOccupied):
            continue
        try:
            rest = snapshot.plan(replace(query, start=way.plan.poses[-1].tolist()), cancel)
        except NoPath as error:
            failures = failures or [detached(error)]
        except StartOccupied:
            continue
        else:
            return LedOut.of(way, rest)
    if failures:
        raise failures.pop()  # In a variable, it would form a cycle with its own traceback.
    return None


def _room(snapshot: Snapshot) -> float:
    """Cell lengths by which the body may reach beyond the disc that the cost map allows for."""
    outline, model = Outline.of(snapshot.settings.footprint), snapshot.costmap.model
    return (outline.enclosing_radius - model.robot_radius) / model.resolution if outline else 0


def _exits(
    costmap: CostMap, lifted: CostMap, start: Cell, reach: int, room: float, deadline: Deadline
) -> Ints | None:
    """The nearest cell of each region that is a short way off, or None if `reach` is too small."""
    rows, columns = costmap.grid.window(start, reach)
    corner = np.array([columns.start, rows.start])
    distances = _distances(lifted, rows, columns, start, deadline)
    is_out = costmap.passable(rows, columns) & np.isfinite(distances)
    if room > 0 and (roomy := _inside_by(is_out, room + 1)).any():
        is_out = roomy
    cells = np.argwhere(is_out)[:, ::-1]
    lengths = distances[is_out]
    regions = costmap.regions.of_each(costmap.index(*(cells + corner).T))
    is_large = costmap.regions.sizes()[regions] * costmap.grid.resolution**2 >= POCKET
    limit = DETOUR * lengths[is_large if is_large.any() else ...].min(initial=math.inf) + 1

    reached = np.argwhere(distances < limit)[:, ::-1] + corner
    if distances.size < costmap.ground.size and abs(reached - start).max() >= reach // 2:
        return None
    order = np.argsort(lengths, kind="stable")[: np.count_nonzero(lengths < limit)]
    order = order[np.argsort(~is_large[order], kind="stable")]
    firsts = np.sort(np.unique(regions[order], return_index=True)[1])
    return np.asarray(cells[order[firsts]] + corner)


def _distances(
    lifted: CostMap, rows: slice, columns: slice, start: Cell, deadline: Deadline
) -> Floats:
    """The length of the robot's way to each cell of a window. It may begin too close to a wall."""
    y, x = np.ogrid[rows, columns]
    near = (
        np.hypot(x - start[0], y - start[1])
        <= lifted.model.robot_radius / lifted.model.resolution + 2
    )
    ground = lifted.passable(rows, columns) | (near & (lifted.ground[rows, columns] != OBSTACLE))
    here = start[0] - columns.start, start[1] - rows.start
    ground[here[::-1]] = True
    graph = GridGraph(bordered(~ground * np.uint8(OBSTACLE), OBSTACLE), 0, 8)
    return Flood(graph, graph.cell(*here), deadline).costs()


def _inside_by(mask: np.ndarray, cells: float) -> np.ndarray:
    """The cells of a mask that are further than this from any outside it."""
    return np.asarray(squared_clearance(~mask, math.ceil(cells)) > cells**2)

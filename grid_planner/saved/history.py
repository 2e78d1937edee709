"""What earlier requests left behind: the previous plan, and the searches that guide this one.

The file holds these as paths and grids. Only this module knows how the planner keeps them.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grid_planner.algorithms import ALGORITHMS
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.goal_tree import GoalTree
from grid_planner.graph.regions import Passable, Regions, are_passable, bordered
from grid_planner.graph.tables import JumpTable, Landmarks, LengthLandmarks, Table, Tables
from grid_planner.graph.versions import Edit
from grid_planner.grid import NO_CELLS, Grid, check_cell, check_pose
from grid_planner.kernels import OBSTACLE, GridGraph, Workspace
from grid_planner.layers import LayeredSnapshot
from grid_planner.path.route import ONE_CELL, Basis, Route
from grid_planner.query import Plan
from grid_planner.saved.archive import Json, Reader, Writer
from grid_planner.search.searcher import NO_AIDS, Guide, Search
from grid_planner.snapshot import Snapshot

TABLES: dict[type[Table], str] = {
    Landmarks: "landmarks",
    LengthLandmarks: "length_landmarks",
    JumpTable: "jumps",
}


def write_previous(writer: Writer, plan: Plan, snapshot: Snapshot) -> Json:
    """Each leg with its stop and, from a search over cells, what was blocked at the time."""
    document: Json = {"legs": [], "blocked": None}
    key: Any
    for key, route in plan._routes.items():
        leg = {"stop": key[0], "stops_left": key[1]}
        leg["points"] = writer.array("leg", route.layout.to_metres(route.points), "<f8")
        leg["in_cells"] = writer.array("leg", route.points, "<f8")
        if route.basis and (changes := route.changes(snapshot._searcher)) is not None:
            boxes = np.reshape([(x.start, y.start, x.stop, y.stop) for y, x in changes], (-1, 4))
            leg["cells"] = writer.array("cells", route.basis.cells, "<i4")
            leg["cost"] = route.basis.cost
            leg["changes"] = writer.array("changes", boxes, "<i4")
        document["legs"].append(leg)
        if document["blocked"] is None:  # All legs were planned on one map.
            passable = route.passable.within(slice(0, route.passable.base.shape[0] - 2))[:, 1:-1]
            blocked = Grid(~passable, route.layout.resolution, route.layout.origin)
            document["blocked"] = writer.grid("blocked", blocked)
    for key, poses in plan._courses.items():
        leg = {"stop": key[0], "stops_left": key[1], "poses": writer.array("leg", poses, "<f8")}
        moves = {"minimum_turning_radius": key[2][0], "allow_reverse": key[2][1]}
        document["legs"].append(leg | moves)
    return document


def read_previous(reader: Reader, document: Json, snapshot: Snapshot) -> Plan:
    """A plan that is good only as another's `previous`."""
    routes: dict[object, Route] = {}
    courses: dict[object, Any] = {}
    if document["blocked"]:
        blocked = reader.grid(document["blocked"])
        passable = Passable(Regions(bordered(blocked.data == 0, False)))
    for leg in document["legs"]:
        key = check_pose("stop", leg["stop"]), int(leg["stops_left"])
        if "poses" in leg:
            moves = float(leg["minimum_turning_radius"]), bool(leg["allow_reverse"])
            courses[(*key, moves)] = reader.points(leg["poses"], 3)
        elif document["blocked"]:
            points = blocked.to_cells(reader.points(leg["points"], 2))
            if "in_cells" in leg:  # The same, but for rounding, which could decide a tie.
                points = reader.points(leg["in_cells"], 2)
            routes[key] = route = Route(points, blocked.with_data(ONE_CELL), passable)
            if "cells" in leg:
                routes[key] = replace(route, basis=_read_basis(reader, leg, route, snapshot))
        else:
            raise KeyError("blocked")
    empty = Plan(
        np.empty((0, 3)),
        0,
        [],
        NO_CELLS,
        0,
        0,
        0,
        False,
        False,
        Search(NO_CELLS, 0, 0),
        {},
        NO_AIDS,
        (0, 0),
    )
    return replace(empty, _routes=routes, _courses=courses)


def _read_basis(reader: Reader, leg: Json, route: Route, snapshot: Snapshot) -> Basis:
    """With a history that differs from the snapshot's by the leg's changes."""
    searcher, grid = snapshot._searcher, snapshot.grid
    cells = reader.array(leg["cells"], "<i4", 2).astype(np.intp)
    for points in (cells, route.points_on(grid)):
        if not (grid.contains(points.min(axis=0)) and grid.contains(points.max(axis=0))):
            raise ValueError("the previous plan leaves the map")
    boxes = reader.array(leg["changes"], "<i4", 4).tolist()
    windows = [(slice(bottom, top), slice(left, right)) for left, bottom, right, top in boxes]
    now = searcher.graph.history
    then = (*now, Edit(windows, now[-1].number + 1))
    return Basis(cells, float(leg["cost"]), then, searcher.settings)


def guide_of(plan: Plan | None) -> Guide | None:
    """The one that guided a plan's last leg, if that is still there."""
    return plan._aids.guide() if plan and plan._aids.guide else None


def write_guides(writer: Writer, snapshot: Snapshot, used: Guide | None) -> Iterator[Json]:
    """How to build each guide again. They decide between equally good paths, and the picture."""

    def costs(guide: Table | GoalTree) -> Json | None:
        if not isinstance(guide, Landmarks | GoalTree):
            return None
        then = guide._baseline.costs[1:-1, 1:-1]
        is_current = np.array_equal(then, snapshot.costmap.ground)
        return None if is_current else writer.array("costs", then, "u1")

    for table in Tables(used) if isinstance(used, Landmarks) else snapshot.usable_tables:
        yield {"kind": TABLES[type(table)], "costs": costs(table)}
    if isinstance(used, GoalTree):
        start, goal = snapshot.costmap.cells(np.array([used._start, used._goal])).tolist()
        yield {"kind": "goal_tree", "costs": costs(used), "start": start, "goal": goal}


def with_guides(reader: Reader, guides: list[Json], snapshot: LayeredSnapshot) -> LayeredSnapshot:
    """Build them again. The searcher uses each only as far as it holds, so none can mislead it."""
    by_kind, searcher = {guide["kind"]: guide for guide in guides}, snapshot._searcher
    costmap, budget = snapshot.costmap, snapshot.settings.table_memory * 10**6

    def then(guide: Json) -> tuple[GridGraph, Regions]:
        if guide["costs"] is None:
            return searcher.graph, costmap.regions
        costs = reader.array(guide["costs"], "u1")
        if costs.shape != costmap.ground.shape:
            raise ValueError("a guide's costs do not have the map's shape")
        graph = costmap.with_costs(searcher.graph, bordered(costs, OBSTACLE))
        return graph, Regions(are_passable(graph.bordered, costmap.model.allow_unknown))

    tables = []
    for kind in ALGORITHMS[snapshot.settings.algorithm].tables:
        least = kind.LEAST_BYTES_PER_CELL * searcher.graph.size
        if TABLES[kind] in by_kind and least <= budget:
            tables.append(kind(*then(by_kind[TABLES[kind]]), budget, Deadline(), Workspace()))
            budget -= tables[-1].nbytes
        elif least <= budget:
            budget -= least
    if guide := by_kind.get("goal_tree"):
        graph, regions = then(guide)
        cells = check_cell(guide["start"]), check_cell(guide["goal"])
        start, goal = (costmap.index(*cell) for cell in cells)
        if not (
            all(map(costmap.grid.contains, cells)) and regions.of(start) == regions.of(goal) >= 0
        ):
            raise ValueError("no route joins the ends of its goal tree")
        searcher.goal_trees.build(graph, start, goal, Deadline())
    return snapshot.with_tables(Tables(*tables))

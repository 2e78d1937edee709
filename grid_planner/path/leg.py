"""The path from one point to the next, and whether it should replace an earlier one."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats, Ints, cell_of
from grid_planner.kernels import (
    cells_along,
    gains_clearance,
    nearest,
    obstacles_between,
    segment_costs,
)
from grid_planner.path import shape
from grid_planner.path.ends import Ends, plain_ends, resolve_ends
from grid_planner.path.side import Route, best_on_side
from grid_planner.search.explain import Disconnected
from grid_planner.search.searcher import Aids, Search, Searcher

CLEARANCE_GAIN = 1.1  # A path replaces a safe one on the same side if it has this much more room.


@dataclass(frozen=True, eq=False)
class Leg:
    """A path in cell lengths.

    The first `way_out` segments of `points` lead out from where the robot does not fit. `route` is
    the part that the search found.
    """

    points: Floats
    way_out: int
    cells: Ints
    route: Route
    search: Search
    aids: Aids
    expanded: int
    notes: list[str]
    kept: bool
    unchanged: bool


def plan_leg(
    searcher: Searcher,
    start: Floats,
    goal: Floats,
    name: str,
    old: Route | None,
    deadline: Deadline,
) -> Leg:
    """Plan between two points of the map. `name` is what to call the goal."""
    ahead = None if old is None else searcher.costmap.grid.to_cells(old.points)
    ends, searcher, search = _search(searcher, start, goal, name, ahead, deadline)
    begin, end = ends.start.points[-1], ends.goal.points[-1]
    route, expanded = shape.finish(searcher, begin, search.cells, end), search.expanded

    used, kept, unchanged = searcher, False, False
    if old is not None and ahead is not None:
        ahead = ahead[nearest(ahead, *begin.tolist()) :]
        chain = cells_along(searcher.graph, np.concatenate([begin[None], ahead, end[None]]))
        between = obstacles_between(searcher.disc, chain, cells_along(searcher.graph, route))
        kept = not len(between)
        if not kept and (found := best_on_side(searcher, old, chain, between, deadline)):
            expanded += found[1].expanded
            if kept := not _beats(searcher, search.cost, found[1].cost):
                used, search = found
                route = shape.finish(used, begin, search.cells, end)
        unchanged = kept and _is_as_good(searcher, ahead, route)

    lead, tail = ends.start.points, ends.goal.points[::-1]
    points = route
    if len(lead) > 1 or len(tail) > 1:
        lead, tail = (shape.spaced(searcher, link) for link in (lead, tail))
        points = np.vstack([lead[:-1], route, tail[1:]])
    return Leg(
        points=points,
        way_out=len(lead) - 1 if ends.escapes else 0,
        cells=np.concatenate([way[:-1], search.cells])
        if len(way := ends.start.cells) > 1
        else search.cells,
        route=Route.of(searcher.costmap, route),
        search=search,
        aids=used.aids,
        expanded=expanded,
        notes=ends.notes,
        kept=kept,
        unchanged=unchanged,
    )


def _search(
    searcher: Searcher,
    start: Floats,
    goal: Floats,
    name: str,
    old: Floats | None,
    deadline: Deadline,
) -> tuple[Ends, Searcher, Search]:
    """The best route of all, with its ends and the searcher that found it."""

    def between(ends: Ends) -> tuple[Ends, Searcher, Search]:
        cells = cell_of(ends.start.points[-1]), cell_of(ends.goal.points[-1])
        repeats = old is not None and cell_of(old[-1]) == cells[1]
        used = searcher.for_replanning(*cells, deadline) if repeats else searcher
        return ends, used, used.search(*cells, deadline)

    if ends := plain_ends(searcher, start, goal):
        with suppress(Disconnected):  # Other ends may do, or else they give the reason.
            return between(ends)
    old_end = None if old is None else old[-1]
    return between(resolve_ends(searcher, start, goal, name, deadline, old_end))


def _beats(searcher: Searcher, cost: float, other: float) -> bool:
    return cost < (1 - searcher.settings.replan_margin) * other


def _is_as_good(searcher: Searcher, old: Floats, new: Floats) -> bool:
    """Whether the rest of a route is safe, and not much dearer or tighter than a new one."""
    if math.dist(old[-1].tolist(), new[-1].tolist()) > 1e-6 or not searcher.disc.is_clear(old):
        return False
    costs = (segment_costs(searcher.graph, points).sum() for points in (new, old[1:]))
    model = searcher.costmap.model
    enough = max(model.inflation_radius / model.resolution, searcher.disc.radius)
    return not (
        _beats(searcher, *costs) or gains_clearance(searcher.disc, old, new, CLEARANCE_GAIN, enough)
    )

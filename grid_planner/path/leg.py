"""The path from one point to the next, which keeps to an earlier route while that is good."""

from dataclasses import dataclass

import numpy as np

from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats, Ints, cell_of
from grid_planner.kernels import disc_fits, segment_costs
from grid_planner.path import shape
from grid_planner.path.ends import resolve_ends
from grid_planner.search.searcher import Search, Searcher

LOOKAHEAD = 4  # A robot rejoins its route this many times as far ahead as it is off it.


@dataclass(frozen=True, eq=False)
class Leg:
    """`way_out` is the cells from the start's to the first passable one, where `route` begins."""

    way_out: Ints
    route: Floats
    points: Floats
    search: Search
    notes: list[str]
    kept: bool


def plan_leg(
    searcher: Searcher,
    start: Floats,
    goal: Floats,
    name: str,
    old_route: Floats | None,
    deadline: Deadline,
) -> Leg:
    settings = searcher.settings
    way_out, end, notes = resolve_ends(
        searcher.costmap, start, goal, name, settings.tolerance, deadline
    )
    escapes = len(way_out) > 1
    begin = way_out[-1] + 0.5 if escapes else start
    search = searcher.search(cell_of(begin), cell_of(end), deadline)
    route = _finish(searcher, shape.through_cells(searcher, begin, search.cells, end))

    kept = False
    if old_route is not None and np.allclose(old_route[-1], end, rtol=0, atol=1e-6):
        rejoined = _rejoin(searcher, begin, old_route, deadline)
        if rejoined is not None:
            new_cost, old_cost = (segment_costs(searcher.graph, r).sum() for r in (route, rejoined))
            if new_cost >= (1 - settings.replan_margin) * old_cost:
                route, kept = rejoined, not escapes

    points = route
    if escapes:
        lead = np.vstack([start, way_out[1:] + 0.5])
        points = np.vstack([(shape.subdivide(lead) if settings.smooth else lead)[:-1], route])
    return Leg(way_out, route, points, search, notes, kept)


def _finish(searcher: Searcher, points: Floats) -> Floats:
    if searcher.settings.smooth:
        points = shape.smooth(searcher, points)
    elif not searcher.algorithm.any_angle:
        return shape.without_repeats(points)
    return shape.subdivide(shape.without_repeats(points))


def _rejoin(searcher: Searcher, start: Floats, old: Floats, deadline: Deadline) -> Floats | None:
    """A path onto the old route and along it, or None if what is left of that is blocked."""
    offsets = np.hypot(*(old - start).T)
    nearest = int(np.argmin(offsets))
    # The look from the start makes sure that this is not some later bend, behind a wall.
    ahead = np.vstack([start, old[nearest:]])
    if not np.isfinite(segment_costs(searcher.graph, ahead)).all():
        return None
    if not disc_fits(searcher.graph, searcher.costmap.inflation.radius, old[nearest + 2 : -2]):
        return None
    join = min(nearest + 2 + int(LOOKAHEAD * offsets[nearest]), len(old) - 1)
    cells = searcher.search(cell_of(start), cell_of(old[join]), deadline).cells
    lead = shape.through_cells(searcher, start, cells, old[join])
    return _finish(searcher, np.vstack([lead, old[join + 1 :]]))

"""Choosing the route between two ends: the best of all, or one that keeps to an earlier one."""

import math
from typing import NamedTuple

import numpy as np

from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats, cell_of
from grid_planner.kernels import gains_clearance, line_cost, nearest
from grid_planner.path import shape
from grid_planner.path.route import Route
from grid_planner.path.side import Sides
from grid_planner.search.replanning import is_undercut, search_again
from grid_planner.search.searcher import Aids, Search, Searcher

CLEARANCE_GAIN = 1.1  # A path replaces a safe one on the same side if it has this much more room.
DETOUR = 80  # Cell lengths. If a head must be dearer by more, the tail is likely the wrong way.


class Choice(NamedTuple):
    """A search, its path smoothed, and the work of all the searches that led to it."""

    points: Floats
    search: Search
    aids: Aids
    expanded: int
    kept: bool = False
    unchanged: bool = False


def choose(
    searcher: Searcher, begin: Floats, end: Floats, old: Route | None, deadline: Deadline
) -> Choice:
    """Each end must have a safe line to its cell's centre. Raises `Disconnected`."""
    cells = cell_of(begin), cell_of(end)
    if old is None:
        return _finished(searcher, begin, searcher.search(*cells, deadline), end)
    ahead = old.points_on(searcher.costmap.grid)
    ahead = ahead[nearest(ahead, *begin.tolist()) :]
    if math.dist(ahead[-1].tolist(), end.tolist()) > 1e-6:  # The goal has had to move.
        used, search = searcher, searcher.search(*cells, deadline)
    elif mended := _mended(searcher, begin, old, ahead, deadline):
        return mended
    else:
        used, search = search_again(searcher, *cells, deadline)
    return _on_side(used, _finished(used, begin, search, end), old, ahead, 0, deadline)


def _finished(searcher: Searcher, begin: Floats, search: Search, end: Floats) -> Choice:
    points = shape.finish(searcher, begin, search.cells, end)
    return Choice(points, search, searcher.aids, search.expanded)


def _mended(
    searcher: Searcher, begin: Floats, old: Route, ahead: Floats, deadline: Deadline
) -> Choice | None:
    """A new head on the old tail, if that keeps the sides and nothing beats it by the margin."""
    if (tail := old.tail(searcher, ahead)) is None:
        return None
    start, junction = cell_of(begin), cell_of(tail.points[0])
    dearest = max(tail.head_cost, 0) + DETOUR
    # The search may run a little further, so that it finds what one with no ceiling would.
    search = searcher.search(start, junction, deadline, None, dearest + 1)
    if not search.cost < dearest:
        return None
    best = _finished(searcher, begin, search, tail.points[0])
    old_head = ahead[: len(ahead) - len(tail.points) + 1]
    head = _on_side(searcher, best, old, old_head, tail.cost, deadline)
    cost = head.search.cost + tail.cost
    ceiling = (1 - searcher.settings.replan_margin) * cost
    if not head.kept or is_undercut(searcher, start, cell_of(tail.cells[-1]), ceiling, deadline):
        return None
    cells = np.concatenate([head.search.cells[:-1], tail.cells])
    return Choice(
        np.concatenate([head.points[:-1], tail.points]),
        Search(cells, cost, head.search.expanded),
        Aids(head.aids.fence, junction=junction),
        head.expanded,
        kept=True,
        unchanged=head.unchanged,
    )


def _on_side(
    searcher: Searcher, best: Choice, old: Route, ahead: Floats, rest: float, deadline: Deadline
) -> Choice:
    """The best route on the sides of the one `ahead`, or else `best` itself.

    `rest` is the cost from their end to the goal, which counts towards the margin.
    """
    begin, end = best.points[0], best.points[-1]
    sides = Sides(searcher, old, np.concatenate([begin[None], ahead, end[None]]))
    if len(between := sides.broken_by(best.points)):
        if (found := sides.best(between, deadline)) is None:
            return best
        fenced, search = found
        expanded = best.expanded + search.expanded
        if _beats(searcher, best.search.cost + rest, search.cost + rest):
            return best._replace(expanded=expanded)
        best = _finished(fenced, begin, search, end)._replace(expanded=expanded)
    return best._replace(kept=True, unchanged=_is_as_good(searcher, ahead, best.points, rest))


def _beats(searcher: Searcher, cost: float, other: float) -> bool:
    return cost < (1 - searcher.settings.replan_margin) * other


def _is_as_good(searcher: Searcher, old: Floats, new: Floats, rest: float) -> bool:
    """Whether the rest of a route is safe, and not much dearer or tighter than a new one."""
    if math.dist(old[-1].tolist(), new[-1].tolist()) > 1e-6 or not searcher.disc.is_clear(old):
        return False
    costs = line_cost(searcher.graph, new) + rest, line_cost(searcher.graph, old[1:]) + rest
    model = searcher.costmap.model
    enough = max(model.inflation_radius / model.resolution, searcher.disc.radius)
    return not (
        _beats(searcher, *costs) or gains_clearance(searcher.disc, old, new, CLEARANCE_GAIN, enough)
    )

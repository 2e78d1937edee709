"""The path from one point to the next: a route, with the links at its two ends."""

from typing import NamedTuple

import numpy as np

from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats, Ints
from grid_planner.path import shape
from grid_planner.path.choice import Choice, choose
from grid_planner.path.ends import resolve_ends
from grid_planner.path.route import Route
from grid_planner.search.explain import Disconnected
from grid_planner.search.searcher import Searcher


class Leg(NamedTuple):
    """A path in cell lengths.

    The first `way_out` segments of `points` lead out from where the robot does not fit. `choice`
    is the part that the search found.
    """

    points: Floats
    way_out: int
    cells: Ints
    notes: list[str]
    choice: Choice


def plan_leg(
    searcher: Searcher,
    start: Floats,
    goal: Floats,
    name: str,
    old: Route | None,
    deadline: Deadline,
) -> Leg:
    """Plan between two points of the map. `name` is what to call the goal."""
    # Usually each point joins the grid in its own cell, and no regions are needed.
    if searcher.disc.joins_centre(*start.tolist()) and searcher.disc.joins_centre(*goal.tolist()):
        try:
            choice = choose(searcher, start, goal, old, deadline)
            return Leg(choice.points, 0, choice.search.cells, [], choice)
        except Disconnected:
            pass  # Other ends may do, or else they give the reason.

    old_end = None if old is None else old.points_on(searcher.costmap.grid)[-1]
    ends = resolve_ends(searcher, start, goal, name, deadline, old_end)
    choice = choose(searcher, ends.start.points[-1], ends.goal.points[-1], old, deadline)
    lead, tail = (
        shape.spaced(searcher, link) for link in (ends.start.points, ends.goal.points[::-1])
    )
    return Leg(
        points=np.vstack([lead[:-1], choice.points, tail[1:]]),
        way_out=len(lead) - 1 if ends.escapes else 0,
        cells=np.concatenate([ends.start.cells[:-1], choice.search.cells]),
        notes=ends.notes,
        choice=choice,
    )

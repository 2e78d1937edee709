"""A vehicle's path through waypoints."""

from collections.abc import Sequence

import numpy as np

from grid_planner.errors import GoalOccupied, NoPath, StartOccupied
from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats
from grid_planner.path.vehicle.leg import PoseLeg, plan_pose_leg
from grid_planner.path.vehicle.poses import wrapped
from grid_planner.search.pose_searcher import PoseSearcher


def plan_pose_legs(
    searcher: PoseSearcher,
    start: Floats,
    stops: Sequence[Floats],
    names: Sequence[str],
    olds: Sequence[Floats | None],
    deadline: Deadline,
) -> list[PoseLeg]:
    """A leg to each stop in turn, each of which may keep to an old one."""
    legs: list[PoseLeg] = []
    for index, (stop, name, old) in enumerate(zip(stops, names, olds, strict=True)):
        leg = plan_pose_leg(searcher, start, stop, name, old, deadline)
        if len(stop) < 3 and index + 1 < len(stops) and not leg.kept:
            onward = stops[index + 1], names[index + 1]
            leg = _facing_onward(searcher, leg, start, (stop, name), onward, deadline)
        legs.append(leg)
        start = leg.poses[-1]
    return legs


def _facing_onward(
    searcher: PoseSearcher,
    direct: PoseLeg,
    start: Floats,
    stop: tuple[Floats, str],
    onward: tuple[Floats, str],
    deadline: Deadline,
) -> PoseLeg:
    """A leg to a waypoint with no heading, which arrives so that the next leg is cheap too.

    The `direct` leg may end facing a wall. So the heading that suits the next leg is tried as
    well, and the one halfway between.
    """

    def plan(start: Floats, end: tuple[Floats, str]) -> PoseLeg:
        return plan_pose_leg(searcher, start, *end, None, deadline)

    try:
        leaving = plan(direct.poses[-1, :2], onward).poses[0, 2]
    except (NoPath, StartOccupied, GoalOccupied):
        return direct  # The next leg will say why.
    turn = float(wrapped(leaving - direct.poses[-1, 2]))
    best, least = direct, np.inf
    for share in (0.5, 0, 1):
        try:
            pose = np.append(stop[0], direct.poses[-1, 2] + share * turn)
            leg = plan(start, (pose, stop[1])) if share else direct
            cost = leg.cost + plan(leg.poses[-1], onward).cost
        except (NoPath, StartOccupied, GoalOccupied):
            continue
        if cost < least and len(leg.notes) <= len(direct.notes):  # The waypoint did not move.
            best, least = leg, cost
    return best

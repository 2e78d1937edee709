"""A vehicle's path from one pose to the next, and whether it should replace an earlier one."""

import math
from dataclasses import dataclass, replace

import numpy as np

from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats, place
from grid_planner.kernels import Course
from grid_planner.path.vehicle.ends import goals_at, starts_at
from grid_planner.path.vehicle.keep import Remainder, carry_on, rejoin
from grid_planner.path.vehicle.poses import gears
from grid_planner.search.explain import GOAL
from grid_planner.search.pose_searcher import FEW_POSES, Outcome, PoseProblem, PoseSearcher
from grid_planner.search.stuck import failure

NOISE = 0.01  # The share of its cost by which a path gains from being shortened once more.


@dataclass(frozen=True, eq=False)
class PoseLeg:
    """The first `way_out` steps of `poses` lead out from where the body does not fit.

    `cost` is that of the rest, and `problem` is what was searched afresh, in so many `steps`.
    """

    poses: Floats
    way_out: int
    cost: float
    problem: PoseProblem
    steps: int
    expanded: int
    notes: list[str]
    kept: bool
    unchanged: bool


def plan_pose_leg(
    searcher: PoseSearcher,
    start: Floats,
    goal: Floats,
    name: str,
    old: Floats | None,
    deadline: Deadline,
) -> PoseLeg:
    """Plan between two poses on the map. One with no yaw may have any. `name` names the goal."""
    grid = searcher.costmap.grid
    starts = starts_at(searcher, start, goal, deadline)
    goals, trouble = goals_at(searcher, start, goal, name, deadline)
    problem = PoseProblem(starts.roots, goals, len(start) < 3 and not starts.ways, len(goal) < 3)

    rest, kept, kept_row = None, None, 0
    if old is not None:
        rest = Remainder.of(searcher, old, start)
        if not starts.ways:
            starts.roots[:, 4] = rest.gear  # A new path then pays for changing direction at once.
            kept = _keep(searcher, start, goal, rest, bool(trouble))
    problem = replace(problem, limit=FEW_POSES) if kept else problem
    outcome = searcher.search(problem, deadline)
    course, row = (outcome.course, outcome.start) if outcome else (None, 0)
    expanded = outcome.expanded if outcome else 0

    if rest and not (kept and (course is None or _is_as_good(searcher, kept.cost, course))):
        # The old path is blocked or has got dearer. Another may pass each obstacle on its side.
        near = _search_along(searcher, problem, rest, deadline)
        expanded += near.expanded if near else 0
        if near and near.course and (kept is None or _replaces(searcher, near.course, kept, rest)):
            kept, kept_row = near.course, near.start
    if kept and (course is None or _holds(searcher, kept, course)):
        course, row = kept, kept_row
    if course is None:
        label = name if name == GOAL else f"{name} {place(grid.to_metres(goal[:2]))}"
        raise failure(searcher, problem, outcome, label)

    poses, way_out, notes = course.poses(), 0, []
    if starts.ways:
        way = starts.ways[row]
        poses, way_out = np.vstack([way[:-1], poses]), len(way) - 1
        metres = np.hypot(*np.diff(way[:, :2], axis=0).T).sum() * grid.resolution
        notes.append(
            f"the start is where the body {starts.trouble}; "
            f"the path leaves in its first {metres:.2f} m"
        )
    if (missed := math.dist(poses[-1, :2], goal[:2])) > 1e-4:
        why = f"where the body {trouble}" if trouble else "too near to steer onto exactly"
        notes.append(
            f"{name} is {why}; it moved {missed * grid.resolution:.2f} m "
            f"to {place(grid.to_metres(poses[-1, :2]))}"
        )
    is_kept, steps = course is kept, outcome.steps if outcome else 0
    unchanged = bool(
        is_kept and rest and rest.is_clear and _is_as_good(searcher, rest.cost, course)
    )
    return PoseLeg(poses, way_out, course.cost, problem, steps, expanded, notes, is_kept, unchanged)


def _keep(
    searcher: PoseSearcher, start: Floats, goal: Floats, rest: Remainder, may_miss: bool
) -> Course | None:
    """The best course that goes on with the rest of an earlier path, if that is still clear."""
    if not rest.is_clear:
        return None
    if len(start) < 3:
        start = np.append(start, rest.poses[0, 2])
        if not searcher.can_stand(*start):
            return None
    missed = math.dist(rest.poses[-1, :2], goal[:2]) * searcher.costmap.grid.resolution
    may_end_there = missed <= (searcher.settings.tolerance if may_miss else 0) + 1e-6
    exact = rejoin(searcher, start, rest) if may_end_there else None
    if exact and exact.cost < rest.cost + searcher.vehicle().stop_cost / 2:
        return exact
    return carry_on(searcher, start, rest, goal) or exact


def _search_along(
    searcher: PoseSearcher, problem: PoseProblem, rest: Remainder, deadline: Deadline
) -> Outcome | None:
    """Search a corridor around the old path, too narrow for the body to change sides in."""
    grid = searcher.costmap.grid
    points = np.vstack([problem.starts[:, :2], rest.poses[:, :2], problem.goals[:, :2]])
    corridor = points.clip(0, (grid.width - 1, grid.height - 1))  # The map may have shrunk.
    return searcher.search(replace(problem, corridor=corridor, limit=FEW_POSES // 4), deadline)


def _is_as_good(searcher: PoseSearcher, cost: float, new: Course) -> bool:
    """Whether a new course gains too little on a cost to be worth a change."""
    return cost <= (1 + NOISE) * new.cost + searcher.step


def _replaces(searcher: PoseSearcher, near: Course, kept: Course, rest: Remainder) -> bool:
    """Whether a course in the corridor is better than the kept one, and drives on as that does."""
    drives_on = bool((gears(near.poses()[:2]) == rest.gear).all())
    return drives_on and not _is_as_good(searcher, kept.cost, near)


def _holds(searcher: PoseSearcher, kept: Course, fresh: Course) -> bool:
    """Whether a kept course stands against a fresh one. That must also make up for a stop."""
    margin = searcher.settings.replan_margin
    return fresh.cost >= (1 - margin) * kept.cost - (searcher.vehicle().stop_cost if margin else 0)

"""The poses at which a vehicle's path may begin and end."""

import math
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from grid_planner.errors import GoalOccupied, StartOccupied
from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats, centred, place
from grid_planner.kernels import NO_INFORMATION, OBSTACLE
from grid_planner.path.tolerance import in_sight
from grid_planner.path.vehicle.escape import ground_under, ways_out
from grid_planner.path.vehicle.poses import gears
from grid_planner.search.pose_searcher import PoseSearcher, all_round

DETOUR = 10  # A cell length of touching something, or of missing the goal, costs this many.
NEAREST, MOST = 12, 36  # Places for a goal that moves: the nearest, and in all.
MOST_TRIED = 4000


@dataclass(frozen=True, eq=False)
class Starts:
    """Rows for a `PoseProblem` and, if the body does not fit at the start, the way out to each."""

    roots: Floats
    ways: list[Floats] = field(default_factory=list)
    trouble: str = ""


def starts_at(searcher: PoseSearcher, start: Floats, goal: Floats, deadline: Deadline) -> Starts:
    """Raises `StartOccupied`. A pose of two numbers may have any heading."""
    yaws = _headings(start, _bearing(start, goal))
    if len(roots := searcher.roots(start[0], start[1], yaws)):
        return Starts(roots)
    poses = (np.array([start[0], start[1], yaw]) for yaw in yaws)
    pose = min(poses, key=lambda pose: (ground_under(searcher, pose)[1] >= OBSTACLE).sum())
    trouble = _trouble(searcher, pose)
    if not (ways := ways_out(searcher, pose, deadline)):
        message = (
            f"the body {trouble} at the start {place(searcher.costmap.grid.to_metres(start[:2]))}, "
            "with no short, safe way out"
        )
        if not searcher.settings.allow_reverse and ways_out(searcher.reversing(), pose, deadline):
            message += "; reversing would help, so set allow_reverse if the robot can"
        raise StartOccupied(message)
    lengths = [np.hypot(*np.diff(way[:, :2], axis=0).T).sum() for way in ways]
    rows = [
        (*way[-1], DETOUR * length, gears(way)[-1])
        for way, length in zip(ways, lengths, strict=True)
    ]
    order = np.argsort(lengths, kind="stable")
    return Starts(np.array(rows)[order], [ways[index] for index in order], trouble)


def goals_at(
    searcher: PoseSearcher, start: Floats, goal: Floats, name: str, deadline: Deadline
) -> tuple[Floats, str]:
    """Rows for a `PoseProblem` and, if they lie beside the goal, why. Raises `GoalOccupied`.

    The nearest place that fits is hard against the obstacle, where a car may not be able to park.
    So the search is offered a number of them, at a price that grows with the distance.
    """
    yaws = _headings(goal, _bearing(start, goal))
    if len(roots := searcher.roots(goal[0], goal[1], yaws)):
        return roots, ""
    grid, tolerance = searcher.costmap.grid, searcher.settings.tolerance
    trouble = _trouble(searcher, np.array([goal[0], goal[1], yaws[0]]))
    found = []
    for x, y in _places_near(searcher, start, goal[:2], tolerance / grid.resolution, deadline):
        found += list(searcher.roots(x, y, yaws, DETOUR * math.dist((x, y), goal[:2])))
    if not found:
        message = (
            f"the body does not fit at {name} {place(grid.to_metres(goal[:2]))}: it {trouble} "
            f"there, and has no room within the tolerance of {tolerance:g} m"
        )
        if len(goal) > 2 and len(searcher.roots(goal[0], goal[1], all_round(goal[2]))):
            message += "; it would fit with another heading"
        raise GoalOccupied(message)
    found.sort(key=lambda root: root[3])
    further = found[NEAREST :: max(math.ceil((len(found) - NEAREST) / (MOST - NEAREST)), 1)]
    return np.array(found[:NEAREST] + further), trouble


def _places_near(
    searcher: PoseSearcher, start: Floats, goal: Floats, reach: float, deadline: Deadline
) -> list[list[float]]:
    """Points within reach of a goal that no wall hides from it."""
    costmap = searcher.costmap
    near = costmap.nearest_passable(start[:2], searcher.body.reach + 2)[:1]
    regions = costmap.regions.of_each(costmap.index(*near.T)).tolist()
    cells = list(islice(in_sight(costmap, goal, reach, reach, regions, deadline), MOST_TRIED))
    # No wall fits within a cell length, and a coarse map may have no centre within reach.
    ring = np.exp(0.25j * np.pi * np.arange(8))[:, None] * min(reach, 0.99) * [0.25, 0.5, 0.75, 1]
    close = goal + np.column_stack([ring.real.ravel(), ring.imag.ravel()])
    return list(np.vstack([close, centred(np.reshape(cells, (-1, 2)))]).tolist())


def _headings(pose: Floats, first: float) -> list[float]:
    return [float(pose[2])] if len(pose) > 2 else all_round(first)


def _bearing(start: Floats, goal: Floats) -> float:
    if math.dist(start[:2], goal[:2]) > 1e-9:
        return math.atan2(goal[1] - start[1], goal[0] - start[0])
    return float(next(iter([*start[2:], *goal[2:]]), 0.0))


def _trouble(searcher: PoseSearcher, pose: Floats) -> str:
    """Why the body does not fit at a pose."""
    costs = ground_under(searcher, pose)[1]
    if (costs == OBSTACLE).any():
        return "overlaps an obstacle"
    if (costs == NO_INFORMATION).any() and not searcher.costmap.model.allow_unknown:
        return "overlaps unknown ground or the map's edge"
    return "is too close to an obstacle"

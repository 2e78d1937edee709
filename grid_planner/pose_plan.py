"""A `Plan` from the search over poses: its legs, taken from the map's frame and back."""

from collections.abc import Sequence

import numpy as np

from grid_planner.graph.deadline import Deadline
from grid_planner.path import shape
from grid_planner.path.vehicle.escape import intrusion
from grid_planner.path.vehicle.legs import plan_pose_legs
from grid_planner.path.vehicle.poses import offsets, wrapped
from grid_planner.query import MapLink, Plan, Pose
from grid_planner.search.pose_searcher import PoseSearcher
from grid_planner.search.pose_trace import cells_of, trace_poses
from grid_planner.search.searcher import NO_AIDS, Search
from grid_planner.search.trace import Trace


def plan_over_poses(
    searcher: PoseSearcher,
    start: Pose,
    stops: Sequence[Pose],
    names: Sequence[str],
    previous: Plan | None,
    deadline: Deadline,
) -> Plan:
    """Plan through the stops, which must be checked and on the map. `seconds` is left at 0."""
    grid, settings = searcher.costmap.grid, searcher.settings
    if settings.use_final_approach_orientation:
        stops = [*stops[:-1], stops[-1][:2]]
    # Counted from the end, a stop keeps its key as the earlier ones are passed. A path is no use
    # to a vehicle that moves in another way.
    moves = settings.minimum_turning_radius, settings.allow_reverse
    keys = [(tuple(stop), len(stops) - number, moves) for number, stop in enumerate(stops)]
    olds = [previous._courses.get(key) if previous else None for key in keys]
    targets = [grid.poses_to_cells(stop) for stop in stops]
    legs = plan_pose_legs(
        searcher,
        grid.poses_to_cells(start),
        targets,
        names,
        [None if old is None else grid.poses_to_cells(old) for old in olds],
        deadline,
    )

    points = np.vstack([legs[0].poses, *(leg.poses[1:] for leg in legs[1:])])
    poses = np.column_stack([grid.to_metres(points[:, :2]), wrapped(points[:, 2] + grid.origin[2])])
    ends = np.cumsum([len(leg.poses) - 1 for leg in legs]).tolist()
    for end, stop, target in zip(ends, stops, targets, strict=True):
        if offsets(points[end : end + 1], target, 1)[0] < 1e-3:  # They differ only by rounding.
            poses[end, : len(stop)] = stop
    poses[0, : len(start)] = start

    last, way_out = legs[-1], legs[0].way_out
    cells = cells_of(points)
    return Plan(
        poses=poses,
        length=float(shape.lengths(poses[:, :2]).sum()),
        notes=[note for leg in legs for note in leg.notes],
        cells=cells,
        cost=sum(leg.cost for leg in legs),
        expanded=sum(leg.expanded for leg in legs),
        seconds=0.0,
        kept=all(leg.kept for leg in legs),
        unchanged=all(leg.unchanged for leg in legs),
        search=Search(cells_of(last.poses) if legs[1:] else cells, last.cost, last.steps),
        _routes={},
        _aids=NO_AIDS,
        _way_out=(way_out, intrusion(searcher, points[:way_out]) if way_out else 0),
        _map=MapLink(searcher.costmap),
        _corners=searcher.corners,
        _problem=last.problem,
        _courses={
            key: poses[end + 1 - len(leg.poses) + leg.way_out : end + 1]
            for key, leg, end in zip(keys, legs, ends, strict=True)
        },
    )


def retrace_poses(searcher: PoseSearcher, plan: Plan, deadline: Deadline) -> Trace:
    """See `Snapshot.retrace`. A plan that was kept need not be the path which that search found."""
    assert plan._problem
    path = searcher.costmap.grid.poses_to_cells([*plan._courses.values()][-1])
    return trace_poses(searcher, plan._problem, deadline, (path, plan.search.cost))


def is_drivable(searcher: PoseSearcher, plan: Plan, pose: Pose | None) -> bool:
    """See `Snapshot.is_clear`."""
    grid = searcher.costmap.grid
    poses, first = grid.poses_to_cells(plan.poses), 0
    if pose is not None:
        # A path may pass one place twice, so take the first pass that is about as near as any.
        apart = offsets(poses, grid.poses_to_cells(pose), searcher.step)
        first = int(np.argmax(apart <= apart.min() + 0.5))
    steps, before = plan._way_out
    if first < steps and intrusion(searcher, poses[:steps]) > before:
        return False
    return searcher.vehicle().can_drive(poses[max(first, steps) :])

"""The path that is on `plan`, and how the robot and the map stand to it."""

import math
from dataclasses import dataclass

import numpy as np

from grid_planner.attempt import Attempt
from grid_planner.grid import Floats, Mask, Planar
from grid_planner.path.shape import distance_to
from grid_planner.path.vehicle.poses import wrapped
from grid_planner.query import Plan
from grid_planner.tracking.map_store import Revision


@dataclass(eq=False)
class PublishedPath:
    """A successful attempt, in `frame`, that answers the goal or action numbered `request`."""

    attempt: Attempt
    frame: str
    request: int
    is_action: bool = False
    watch_all: bool = False  # Whether the stretch behind the robot counts too.
    blocked_since: float | None = None

    @property
    def plan(self) -> Plan:
        assert self.attempt.plan is not None
        return self.attempt.plan

    def is_clear(self, revision: Revision, robot: Planar | None) -> bool:
        """Whether it is safe on this map from the robot onwards, or all of it if that is None."""
        if revision.snapshot is None or revision.frame != self.frame:
            return False
        snapshot = revision.snapshot.overridden(self.attempt.query.overrides)
        planned_on = self.attempt.snapshot
        if snapshot.costmap is planned_on.costmap and snapshot.settings == planned_on.settings:
            return True
        return snapshot.is_clear(self.plan, None if robot is None or self.watch_all else robot)

    def is_left_by(self, robot: Planar, metres: float, radians: float) -> bool:
        """Whether the robot is this far off the path or, if it is a vehicle, off its headings."""
        if distance_to(self._points, np.array(robot[:2])) > metres:
            return True
        apart = np.hypot(*(self._points - robot[:2]).T)
        near = apart <= max(metres, apart.min())
        # Poses are up to 10° apart, so a vehicle that is on its path may be 5° from the nearest.
        return not (near & self._faces(robot, radians + math.radians(5))).any()

    def ends_within(self, metres: float, radians: float, robot: Planar) -> bool:
        """Whether the robot is this near to the end, with no detour left to drive."""
        points, faces = self._points, self._faces(robot, radians + 1e-6)
        if math.dist(points[-1], robot[:2]) > metres or not faces[-1]:
            return False
        # Measure along the path too: the end may be close but behind a wall.
        nearest = np.where(faces, np.hypot(*(points - robot[:2]).T), np.inf).argmin()
        return bool(np.hypot(*(points[nearest:] - points[-1]).T).max() <= 2 * metres)

    def _faces(self, robot: Planar, radians: float) -> Mask:
        """The poses whose heading the robot has, to within an angle. For a disc, that is all."""
        turns = wrapped(self.plan.poses[:, 2] - robot[2])
        return np.asarray((abs(turns) <= radians) | (not self.plan.has_headings))

    @property
    def _points(self) -> Floats:
        return self.plan.poses[:, :2]

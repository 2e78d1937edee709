"""The topic's goal, and the rules for when it is searched for again."""

import math
from dataclasses import dataclass
from enum import IntEnum

from grid_planner.algorithms import ALGORITHMS
from grid_planner.attempt import Attempt
from grid_planner.errors import Timeout
from grid_planner.grid import Planar
from grid_planner.query import Plan, Query
from grid_planner.tracking.map_store import Revision
from grid_planner.tracking.published_path import PublishedPath
from grid_planner.tracking.settings import TrackingSettings

RETRY_DISTANCE = 0.02  # Metres that the robot must move for a failed goal to be tried again.


class Purpose(IntEnum):
    """What a search is for. Where several apply, the highest counts."""

    NONE = 0
    IMPROVE = 1  # The map has changed. The path is published only if it changes too.
    REPLACE = 2  # The path is blocked or missing, or the robot has left it. Keep to its route.
    RESTART = 3  # A user has asked. Search afresh, and restart the replay.


@dataclass(eq=False)
class Goal:
    request: int
    revision: int  # The oldest revision of the map that it may be planned on.
    pose: Planar = (0.0, 0.0, 0.0)
    frame: str = ""  # Empty until it has been located.
    due: Purpose = Purpose.RESTART
    route: Plan | None = None  # The last plan that was published for it.
    last: Attempt | None = None  # The last search, published or not.
    asked: Query | None = None  # The last search that a user asked for.
    held: bool = False  # Whether it has been reported as lacking the map or the pose.
    arrived: bool = False

    def purpose(
        self,
        revision: Revision,
        robot: Planar,
        path: PublishedPath | None,
        settings: TrackingSettings,
    ) -> Purpose:
        """Why to search now. `path` is this goal's, if that is on `plan`."""
        if self.arrived or settings.replan == "never" or self.last is None:
            return self.due
        if self._has_strayed(self.last, robot, path, settings):
            return max(self.due, Purpose.REPLACE)
        if revision.snapshot and revision.snapshot.costmap is not self.last.snapshot.costmap:
            return max(self.due, Purpose.IMPROVE)
        return self.due

    def query(self, robot: Planar, purpose: Purpose, settings: TrackingSettings) -> Query:
        if self.arrived and self.asked:
            return self.asked
        # Searching afresh halfway through a manoeuvre could undo it, so a vehicle never does.
        is_vehicle = self.route is not None and self.route.has_headings
        keeps_route = purpose < Purpose.RESTART and (settings.replan != "always" or is_vehicle)
        return Query(robot, (self.pose,), self.route if keeps_route else None)

    @staticmethod
    def _has_strayed(
        last: Attempt, robot: Planar, path: PublishedPath | None, settings: TrackingSettings
    ) -> bool:
        """From the path or, after a failure, from where that search began."""
        far, start = settings.stray_distance, last.query.start
        moved = math.dist(robot[:2], start[:2])
        if ALGORITHMS[last.snapshot.settings.algorithm].over_poses:
            moved += far * abs(math.remainder(robot[2] - start[2], math.tau)) / settings.stray_angle
        # A robot with no path has stopped, so a small move counts. But a timeout is slow to repeat.
        if moved <= (far if isinstance(last.result, Timeout) else min(far, RETRY_DISTANCE)):
            return False
        return path is None or path.is_left_by(robot, far, settings.stray_angle)

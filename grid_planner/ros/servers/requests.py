"""Planning a request that gets one answer. Services and actions have this in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from threading import Event
from typing import Any

from geometry_msgs.msg import PoseStamped

from grid_planner.attempt import Attempt
from grid_planner.errors import GoalOccupied, NoMap, NoPath, NoTransform, StartOccupied
from grid_planner.query import Query
from grid_planner.ros.inputs.locator import Locator
from grid_planner.ros.inputs.nav2_costmap import Nav2Costmap
from grid_planner.ros.inputs.snapshots import SnapshotBuilder
from grid_planner.ros.inputs.stale_marks import StaleMarks
from grid_planner.snapshot import Snapshot
from grid_planner.tracking.errors import PathBlocked
from grid_planner.tracking.settings import TrackingSettings

BLOCKED = NoPath, StartOccupied, GoalOccupied
SEARCHES = 3  # For one request, if new maps keep blocking what was found.


@dataclass(frozen=True)
class Request:
    """A query in `frame`. It waits for the maps that came before it, up to `revision`."""

    query: Query
    frame: str
    revision: int


class RequestPlanner:
    def __init__(
        self,
        locator: Locator,
        snapshots: SnapshotBuilder,
        nav2: Nav2Costmap,
        marks: StaleMarks,
        settings: TrackingSettings,
    ) -> None:
        self._locator, self._snapshots, self._nav2, self._marks = locator, snapshots, nav2, marks
        self.settings = settings

    @property
    def frame(self) -> str:
        """The map's frame, or "" if there is no map."""
        return self._snapshots.store.frame

    def check_clock(self) -> None:
        """See `Locator.check_clock`."""
        self._locator.check_clock()

    def read(
        self, start: PoseStamped | None, stops: Sequence[PoseStamped], overrides: Mapping[str, Any]
    ) -> Request:
        """A request from messages, which starts at the robot if `start` is None.

        For the executor's thread. Raises `PlanningError` or `InputError`.
        """
        self.check_clock()
        here, poses, frame = self._locator.locate_request(start, stops)
        return self.request(Query(here, poses, overrides=overrides), frame)

    def request(self, query: Query, frame: str) -> Request:
        return Request(query, frame, self._snapshots.store.revision)

    def snapshot(self, request: Request, cancel: Event) -> tuple[Snapshot, int]:
        """The map to plan on, and its revision. For workers. Raises `PlanningError`."""
        revision = self._snapshots.wait_for(request.revision, cancel)
        if revision.snapshot is None:
            raise NoMap(str(revision.error))
        if revision.frame != request.frame:
            frames = f"from '{request.frame}' to '{revision.frame}'"
            raise NoTransform(f"the map's frame changed {frames}")
        return revision.snapshot, revision.number

    def plan(self, request: Request, cancel: Event) -> Attempt:
        """For workers. A path is clear on the newest map, even if that came during the search."""
        attempt, searches = self._search(request, cancel), 1
        if attempt.plan:
            self._nav2.catch_up(cancel)
        while plan := attempt.plan:
            request = replace(request, revision=self._snapshots.store.revision)
            newest = self.snapshot(request, cancel)[0].overridden(request.query.overrides)
            if newest.costmap is attempt.snapshot.costmap or newest.is_clear(plan):
                break
            if searches == SEARCHES:
                reason = f"the map changed during each of {searches} searches, and blocked its path"
                return replace(attempt, result=PathBlocked(reason))
            attempt, searches = Attempt.run(newest, request.query, cancel), searches + 1
        return attempt

    def _search(self, request: Request, cancel: Event) -> Attempt:
        """If the way is blocked, this may wait for a newer map and try once more."""
        snapshot, revision = self.snapshot(request, cancel)
        goal, wait = (*request.query.goal[:2], request.frame), self.settings.blocked_wait
        attempt = self._marks.plan(snapshot, request.query, goal, cancel)
        if (
            wait
            and isinstance(attempt.result, BLOCKED)
            and self._snapshots.wait_for(revision + 1, cancel, wait).number > revision
        ):
            attempt = Attempt.run(self.snapshot(request, cancel)[0], request.query, cancel)
        return attempt

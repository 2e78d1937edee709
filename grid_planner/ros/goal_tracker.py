"""The topic's goal: planned at once, and kept up to date until it is reached or cancelled."""

import math
import time
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from threading import Event

import numpy as np
from geometry_msgs.msg import PoseStamped
from std_srvs.srv import Trigger

from grid_planner.attempt import Attempt
from grid_planner.costmap import CostMap
from grid_planner.errors import InputError, NoMap, NoTransform, PlanningError, Timeout
from grid_planner.path.shape import distance_to
from grid_planner.query import Plan, Query
from grid_planner.ros.convert import Planar, Stamped, planar
from grid_planner.ros.parts import Parts
from grid_planner.ros.robot_pose import StalePose
from grid_planner.ros.threads import Lane

TF_PATIENCE = 0.5  # Seconds that a goal waits for its frame to appear.
NUDGE = 0.02  # Metres that the robot's pose must change for a failed goal to be tried again.


class Cause(IntEnum):
    """Why to plan. Where several apply, the highest counts."""

    NONE = 0
    MAP_CHANGED = 1  # The path is published only if it changes.
    ROBOT_MOVED = 2
    ASKED = 3  # A goal, a setting or a pose estimate: search afresh, and restart the replay.


@dataclass(frozen=True)
class Request:
    start: Planar
    goal: Planar
    frame: str
    cause: Cause
    previous: Plan | None
    cancel: Event


class GoalTracker:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._lane = Lane(parts.node, "goals")
        self._goal: Stamped | None = None
        self._due = Cause.NONE
        self._busy = False
        self._cancel = Event()
        self._plan: Plan | None = None  # The one that has been published.
        self._failure: str | None = None  # The code that has been reported.
        self._first_try: float | None = None
        self._start: Planar = 0, 0, 0  # Of the last search.
        self._costmap: CostMap | None = None  # Likewise.
        self._asked: Request | None = None  # The last request that came from a user.
        parts.node.create_subscription(PoseStamped, "goal_pose", self._on_goal, 1)
        parts.node.create_service(Trigger, "~/cancel", self._on_cancel)

    def ask_again(self) -> None:
        """Search afresh: for the current goal or, after arrival, for the markers alone."""
        self._supersede()
        if self._goal:
            self._advance(Cause.ASKED)
        elif self._asked and self._asked.frame == self._parts.world.frame:
            self._lane.submit(partial(self._rerun, self._asked, self._cancel))

    def map_changed(self) -> None:
        self._advance(Cause.NONE if self._parts.options.replan == "never" else Cause.MAP_CHANGED)

    def tick(self) -> None:
        self._advance(Cause.NONE)

    def drop(self, reason: str) -> bool:
        """Give up the goal and empty the path. True if there was a goal."""
        had_goal = self._goal is not None
        self._end("idle")
        self._asked = None
        self._parts.outlet.publish(None, self._parts.world.frame)
        self._parts.display.show(None, "", restart=True)
        self._parts.status.ended("cancelled", reason)
        return had_goal

    def close(self) -> None:
        self._cancel.set()
        self._lane.close()

    def _on_goal(self, message: PoseStamped) -> None:
        self._parts.check_clock()
        self._supersede()
        self._first_try = None
        try:
            self._goal = Stamped.read("goal", message.header, message.pose)
        except InputError as error:
            self._give_up(error)
        else:
            self._advance(Cause.ASKED)

    def _on_cancel(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = True
        response.message = (
            "cancelled" if self.drop("the goal was cancelled") else "there was no goal"
        )
        return response

    def _supersede(self) -> None:
        self._cancel.set()
        self._cancel, self._busy, self._plan, self._failure = Event(), False, None, None

    def _end(self, state: str) -> None:
        self._supersede()
        self._goal, self._due, self._parts.status.state = None, Cause.NONE, state

    def _give_up(self, error: PlanningError | InputError) -> None:
        self._end("failed")
        self._parts.outlet.publish(None, self._parts.world.frame)
        self._parts.display.show(None, "", restart=True)
        self._parts.status.failed(error)

    def _advance(self, cause: Cause) -> None:
        """Start a search if one is due and can run. Only a user's request interrupts another."""
        if self._goal is None:
            return
        self._due = max(self._due, cause)
        if self._busy:
            return
        parts = self._parts
        try:
            frame = parts.maps.frame()
            self._first_try = self._first_try or time.monotonic()
            # Fixed in the map's frame from here on, so that its old stamp cannot expire.
            self._goal = parts.frames.convert(self._goal, frame)
            robot = parts.robot.locate(frame)
        except PlanningError as error:
            self._hold(error)
            return

        if self._due < Cause.ASKED and self._has_arrived(robot):
            self._end("arrived")
            parts.outlet.tracked_path_is_out = False
            parts.status.ended("ok", "the robot has reached its goal")
            return
        if parts.options.replan != "never" and self._has_strayed(robot):
            self._due = max(self._due, Cause.ROBOT_MOVED)
        if self._due == Cause.MAP_CHANGED and parts.world.is_current(self._costmap):
            self._due = Cause.NONE  # The last search had that change already.
        if self._due:
            keeps = self._due < Cause.ASKED and parts.options.replan == "when_needed"
            previous = self._plan if keeps else None
            request = Request(
                robot, planar(self._goal.pose), frame, self._due, previous, self._cancel
            )
            self._due, self._busy, self._start = Cause.NONE, True, robot
            parts.status.state = "planning"
            self._lane.rush(partial(self._search, request))

    def _hold(self, error: PlanningError) -> None:
        """The goal waits for what is missing, and no old path stays out meanwhile."""
        parts = self._parts
        if isinstance(error, NoTransform):
            if time.monotonic() - (self._first_try or 0) > TF_PATIENCE:
                self._give_up(error)
            return
        broken = isinstance(error, StalePose) or (isinstance(error, NoMap) and parts.maps.refusal)
        self._due, self._plan = max(self._due, Cause.ROBOT_MOVED), None
        if self._failure == (reported := f"{error.code} {bool(broken)}"):
            return
        self._failure, parts.status.state = reported, "failed" if broken else "waiting"
        if broken or parts.outlet.path_is_out:
            parts.outlet.publish(None, parts.world.frame)
        (parts.status.failed if broken else parts.status.waiting)(error)

    def _has_arrived(self, robot: Planar) -> bool:
        # A pose estimate does not drive anywhere. An end behind a thin wall is near, yet far.
        if self._plan is None or self._parts.robot.source == "initialpose":
            return False
        poses, within = self._plan.poses[:, :2], self._parts.options.arrival_distance
        if math.dist(poses[-1], robot[:2]) > within:
            return False
        nearest = np.hypot(*(poses - robot[:2]).T).argmin()
        return bool(np.hypot(*(poses[nearest:] - poses[-1]).T).max() <= 2 * within)

    def _has_strayed(self, robot: Planar) -> bool:
        """From the path or, after a failure, from where that was."""
        if self._due == Cause.ASKED or robot == self._start:
            return False
        allowed = self._parts.options.stray_distance
        if self._plan:
            return distance_to(self._plan.poses[:, :2], np.array(robot[:2])) > allowed
        # The robot has stopped, so it may never get far. Only a timeout is dear to repeat.
        return math.dist(robot[:2], self._start[:2]) > (
            allowed if self._failure == Timeout.code else NUDGE
        )

    def _search(self, request: Request) -> None:
        """On the lane's thread."""
        parts, attempt, news = self._parts, None, False
        try:
            planner = parts.world.planner(request.frame)
            attempt = Attempt.run(
                planner.snapshot,
                Query(request.start, [request.goal], request.previous),
                request.cancel,
            )
            if news := self._is_news(request, attempt):
                parts.outlet.publish(attempt.plan, request.frame, unless=request.cancel)
        finally:
            parts.inbox.post(partial(self._finish, request, attempt, news))

    def _is_news(self, request: Request, attempt: Attempt) -> bool:
        if isinstance(attempt.result, PlanningError):
            return attempt.result.code != self._failure
        still_out = self._parts.outlet.tracked_path_is_out
        return not (attempt.result.kept and still_out and request.cause == Cause.MAP_CHANGED)

    def _finish(self, request: Request, attempt: Attempt | None, news: bool) -> None:
        if request.cancel.is_set():
            return
        self._busy = False
        if attempt is None:
            self._give_up(NoMap("the map could not be used; the log has the details"))
            return
        self._parts.status.state = "following" if attempt.plan else "failed"
        self._costmap = attempt.snapshot.costmap
        asked = request.cause == Cause.ASKED
        if asked:
            self._asked = request
        if news:
            self._plan = attempt.plan
            self._failure = (
                attempt.result.code if isinstance(attempt.result, PlanningError) else None
            )
            self._parts.outlet.report(attempt, request.frame, asked)
        elif attempt.plan is None and request.cause == Cause.MAP_CHANGED:
            # The same failure, but its reason may be another.
            self._parts.outlet.report(attempt, request.frame, restart=False, repeated=True)
        if self._due:
            self._advance(Cause.NONE)

    def _rerun(self, request: Request, cancel: Event) -> None:
        """On the lane's thread."""
        planner = self._parts.world.planner(request.frame)
        attempt = Attempt.run(planner.snapshot, Query(request.start, [request.goal]), cancel)
        show = partial(self._parts.display.show, attempt, request.frame, restart=True)
        self._parts.inbox.post(lambda: None if cancel.is_set() else show())

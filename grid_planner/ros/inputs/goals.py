"""The topic's goal, from its message to its place in the map's frame."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from geometry_msgs.msg import PoseStamped

from grid_planner.errors import InputError, NoTransform, detached
from grid_planner.ros.support.convert import Stamped, planar
from grid_planner.tracking.events import Event, GoalLocated, GoalRefused

TF_TIMEOUT = 0.5  # Seconds that a goal waits for its frame to appear.


@dataclass
class _Goal:
    request: int
    pose: Stamped
    is_located: bool = False
    deadline: float | None = None


class GoalLocator:
    """Holds the newest goal, which may have come before the map or its transform.

    `place` takes a pose into a frame, or raises `NoTransform`.
    """

    def __init__(self, place: Callable[[Stamped, str], Stamped]) -> None:
        self._place = place
        self._goal: _Goal | None = None

    def set(self, request: int, message: PoseStamped) -> list[Event]:
        self._goal = None
        try:
            self._goal = _Goal(request, Stamped.read("goal", message.header, message.pose))
        except InputError as error:
            return [GoalRefused(request, detached(error))]
        return []

    def locate(self, frame: str) -> list[Event]:
        """Any news of the goal's place in `frame`. It stays put there, however TF drifts."""
        goal = self._goal
        if goal is None or (goal.is_located and goal.pose.frame == frame):
            return []
        try:
            goal.pose = self._place(goal.pose, frame)
        except NoTransform as error:
            goal.deadline = goal.deadline or time.monotonic() + TF_TIMEOUT
            if time.monotonic() < goal.deadline:
                return []
            self._goal = None
            return [GoalRefused(goal.request, detached(error))]
        goal.is_located, goal.deadline = True, None
        return [GoalLocated(goal.request, planar(goal.pose.pose), frame)]

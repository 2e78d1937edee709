"""Nav2's two planning actions, with the fields of whichever distro is installed."""

import copy
import time
from functools import partial
from threading import Event
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionServer, CancelResponse
from rclpy.duration import Duration

from grid_planner.algorithms import ALGORITHMS
from grid_planner.attempt import Attempt
from grid_planner.errors import Cancelled, InputError, PlanningError, printable
from grid_planner.query import Plan
from grid_planner.ros import wire
from grid_planner.ros.parts import Parts
from grid_planner.ros.requests import Requests

try:
    from nav2_msgs.action import ComputePathThroughPoses, ComputePathToPose
except ImportError:
    ACTIONS = {}
else:
    ACTIONS = {
        "~/compute_path_to_pose": ComputePathToPose,
        "~/compute_path_through_poses": ComputePathThroughPoses,
    }

# Our codes, and the names of Nav2's constants. Any other is UNKNOWN.
CONSTANTS = {
    "invalid_planner": "INVALID_PLANNER",
    "no_viapoints": "NO_VIAPOINTS_GIVEN",
    "no_start": "TF_ERROR",
    "no_transform": "TF_ERROR",
    "start_outside_map": "START_OUTSIDE_MAP",
    "goal_outside_map": "GOAL_OUTSIDE_MAP",
    "start_occupied": "START_OCCUPIED",
    "goal_occupied": "GOAL_OCCUPIED",
    "timeout": "TIMEOUT",
    "no_path": "NO_VALID_PATH",
}
ROUTES_KEPT = 8  # Goals whose last plan is remembered.
RESULT_LIFE = 10  # Seconds. rclpy's own 900 would hold on to as many paths.


class InvalidPlanner(InputError):
    code = "invalid_planner"


class NoViapoints(InputError):
    code = "no_viapoints"


class Nav2Actions:
    def __init__(self, parts: Parts, requests: Requests) -> None:
        self._parts, self._requests = parts, requests
        self._cancels: dict[bytes, Event] = {}
        self._routes: dict[object, Plan] = {}
        self._servers = [
            ActionServer(
                parts.node,
                kind,
                name,
                partial(self._execute, kind),
                callback_group=requests.group,
                cancel_callback=self._on_cancel,
                result_timeout=RESULT_LIFE,
            )
            for name, kind in ACTIONS.items()
        ]

    def close(self) -> None:
        for server in self._servers:
            server.destroy()

    def _on_cancel(self, handle: Any) -> CancelResponse:
        self._cancels.setdefault(bytes(handle.goal_id.uuid), Event()).set()
        return CancelResponse.ACCEPT

    async def _execute(self, kind: Any, handle: Any) -> Any:
        began, result, key = time.monotonic(), kind.Result(), bytes(handle.goal_id.uuid)
        try:
            result.path = await self._answer(handle.request, self._cancels.setdefault(key, Event()))
            handle.succeed()
        except (PlanningError, InputError) as error:
            if handle.is_cancel_requested:
                handle.canceled()
            else:
                if hasattr(result, "error_code"):  # Humble has neither.
                    result.error_code = getattr(result, CONSTANTS.get(error.code, "UNKNOWN"))
                if hasattr(result, "error_msg"):
                    result.error_msg = str(error)
                handle.abort()
        finally:
            del self._cancels[key]
        result.planning_time = Duration(seconds=time.monotonic() - began).to_msg()
        return result

    async def _answer(self, goal: Any, cancel: Event) -> Any:
        parts = self._parts

        def work() -> tuple[Attempt, Any]:
            attempt = self._requests.plan(poses, frame, previous, cancel, **settings)
            parts.outlet.publish(attempt.plan, frame, unless=cancel, tracked=False)
            if attempt.plan is None:
                return attempt, str(attempt.result)  # Explained here, not on the executor's thread.
            return attempt, wire.path_message(parts.outlet.header(frame), attempt.plan.poses)

        try:
            settings = _settings(goal.planner_id)
            poses, frame = self._requests.locate(
                goal.start if goal.use_start else None, _stops(goal)
            )
        except (PlanningError, InputError) as error:
            parts.outlet.publish(None, parts.world.frame, tracked=False)
            parts.status.failed(error)
            raise
        key = poses[-1][:2], frame, parts.options.changed(**settings)
        previous = self._routes.get(key)
        attempt, path = await self._requests.run(work, cancel)
        if cancel.is_set():
            raise Cancelled("the request was cancelled")

        self._routes.pop(key, None)
        parts.outlet.report(attempt, frame, restart=previous is None)
        if isinstance(attempt.result, PlanningError):
            raise attempt.result
        self._routes = dict([*self._routes.items(), (key, attempt.result)][-ROUTES_KEPT:])
        return path


def _settings(planner_id: str) -> dict[str, str]:
    name = planner_id.strip().lower()
    if name in ("", "gridbased"):
        return {}
    if name not in ALGORITHMS:
        valid = ", ".join(["GridBased", *ALGORITHMS])
        raise InvalidPlanner(f"planner_id must be one of {valid}, not '{printable(planner_id)}'")
    return {"algorithm": name}


def _stops(goal: Any) -> list[PoseStamped]:
    """The waypoints and then the goal."""
    if hasattr(goal, "goal"):
        return [*getattr(goal, "viapoints", ()), goal.goal]
    # From Kilted on, the poses are wrapped, and a blank frame is the wrapper's.
    stops = [copy.copy(stop) for stop in getattr(goal.goals, "goals", goal.goals)]
    for stop in stops:
        if not stop.header.frame_id and hasattr(goal.goals, "header"):
            stop.header = goal.goals.header
    if not stops:
        raise NoViapoints("the request has no poses")
    return stops

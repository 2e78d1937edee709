"""Nav2's two planning actions, with the fields of whichever distro is installed."""

import copy
import time
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.duration import Duration
from rclpy.node import Node

from grid_planner.algorithms import ALGORITHMS, DEFAULT_PLANNER, planner_settings
from grid_planner.errors import Cancelled, InputError, PlanningError, detached, printable
from grid_planner.query import Plan
from grid_planner.ros.dispatcher import Dispatcher
from grid_planner.ros.servers.nav2 import Failures, KeptRoutes
from grid_planner.ros.servers.pool import BURST_QOS, Busy, RequestPool
from grid_planner.ros.servers.requests import Request, RequestPlanner
from grid_planner.ros.support import convert, wire
from grid_planner.tracking.events import ActionDone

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
    "timeout": "TIMEOUT",
    "no_path": "NO_VALID_PATH",
    "path_blocked": "NO_VALID_PATH",
    # Nav2 gives up at once on START_OCCUPIED and GOAL_OCCUPIED, though the obstacle may soon leave.
    "start_occupied": "NO_VALID_PATH",
    "goal_occupied": "NO_VALID_PATH",
}
RESULT_LIFE = 10  # Seconds. rclpy's own 900 would hold on to as many paths.


class InvalidPlanner(InputError):
    code = "invalid_planner"


class NoViapoints(InputError):
    code = "no_viapoints"


class Failed(PlanningError):
    """A search's failure, with the reason as far as it was known in time."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class Nav2Actions:
    """Each result goes to its client, and to the tracker, which decides if it goes on `plan`."""

    def __init__(
        self,
        node: Node,
        planner: RequestPlanner,
        pool: RequestPool,
        dispatcher: Dispatcher,
        failures: Failures,
    ) -> None:
        self._node, self._planner, self._pool = node, planner, pool
        self._dispatcher, self._failures = dispatcher, failures
        self._cancels: dict[bytes, Event] = {}
        self._routes = KeptRoutes()
        self._servers = [
            ActionServer(
                node,
                kind,
                name,
                partial(self._execute, kind),
                callback_group=ReentrantCallbackGroup(),
                cancel_callback=self._on_cancel,
                goal_service_qos_profile=BURST_QOS,
                result_service_qos_profile=BURST_QOS,
                cancel_service_qos_profile=BURST_QOS,
                result_timeout=RESULT_LIFE,
            )
            for name, kind in ACTIONS.items()
        ]

    def forget_routes(self) -> None:
        """Search afresh from now on, as after a change of settings."""
        self._routes = KeptRoutes()

    def close(self) -> None:
        for server in self._servers:
            server.destroy()

    def _on_cancel(self, handle: Any) -> CancelResponse:
        self._pool.cancel(self._cancels.setdefault(bytes(handle.goal_id.uuid), Event()))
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
            detached(error)  # The tracker may have kept it.
        finally:
            del self._cancels[key]
        result.planning_time = Duration(seconds=time.monotonic() - began).to_msg()
        return result

    async def _answer(self, goal: Any, cancel: Event) -> Path:
        """The path for a goal. Raises `PlanningError` or `InputError`."""
        self._planner.check_clock()
        number, routes = self._dispatcher.next_request(), self._routes
        try:
            overrides, start = _overrides(goal.planner_id), goal.start if goal.use_start else None
            request = self._planner.read(start, _stops(goal), overrides)
            key = request.query.goal[:2], request.frame, overrides.get("algorithm")
            request = replace(request, query=replace(request.query, previous=routes.get(key)))
            outcome = await self._pool.run(partial(self._plan, number, request, cancel), cancel)
        except Cancelled:
            raise
        except Busy as error:  # It has not been looked at, so it says nothing about the path.
            self._failures.warn(error)
            raise
        except (PlanningError, InputError) as error:
            self._failures.report(ActionDone(number, error, self._planner.frame), error)
            raise

        if isinstance(outcome, PlanningError):
            routes.put(key, None)
            raise outcome
        plan, path = outcome
        routes.put(key, plan)
        return path

    def _plan(
        self, number: int, request: Request, cancel: Event
    ) -> tuple[Plan, Path] | PlanningError:
        """On a worker's thread."""
        attempt = self._planner.plan(request, cancel)
        if cancel.is_set():
            raise Cancelled("the request was cancelled")
        done, result = ActionDone(number, attempt, request.frame), attempt.result
        if isinstance(result, PlanningError):
            reason = self._failures.reason(result)
            self._failures.report(done, result)
            return Failed(result.code, reason)
        self._dispatcher.dispatch(done)
        header = convert.header_now(self._node, request.frame)
        return result, wire.path_message(header, result.poses)


def _overrides(planner_id: str) -> dict[str, str]:
    if (settings := planner_settings(planner_id)) is None:
        valid = ", ".join([DEFAULT_PLANNER, *ALGORITHMS])
        raise InvalidPlanner(f"planner_id must be one of {valid}, not '{printable(planner_id)}'")
    return settings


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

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

from grid_planner.algorithms import ALGORITHMS
from grid_planner.errors import Cancelled, InputError, PlanningError, printable
from grid_planner.query import Plan
from grid_planner.ros.dispatcher import Dispatcher
from grid_planner.ros.outputs.reporter import Reporter
from grid_planner.ros.servers.pool import BURST_QOS, Busy, RequestPool
from grid_planner.ros.servers.requests import Request, RequestPlanner
from grid_planner.ros.support import convert, wire
from grid_planner.tracking.events import ActionDone, Failure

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
    """Each result goes to its client, and to the tracker, which decides if it goes on `plan`."""

    def __init__(
        self,
        node: Node,
        planner: RequestPlanner,
        pool: RequestPool,
        dispatcher: Dispatcher,
        reporter: Reporter,
    ) -> None:
        self._node, self._planner, self._pool = node, planner, pool
        self._dispatcher, self._reporter = dispatcher, reporter
        self._cancels: dict[bytes, Event] = {}
        self._routes: dict[object, Plan] = {}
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
        self._routes = {}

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
            self._warn(error)
            raise
        except (PlanningError, InputError) as error:
            self._tell_tracker(ActionDone(number, error, self._planner.frame), error)
            raise

        routes.pop(key, None)
        if isinstance(outcome, PlanningError):
            raise outcome
        routes[key], path = outcome
        if len(routes) > ROUTES_KEPT:
            del routes[next(iter(routes))]
        return path

    def _plan(
        self, number: int, request: Request, cancel: Event
    ) -> tuple[Plan, Path] | PlanningError:
        """On a worker's thread, where a slow explanation holds up nothing else."""
        attempt = self._planner.plan(request, cancel)
        if cancel.is_set():
            raise Cancelled("the request was cancelled")
        done, result = ActionDone(number, attempt, request.frame), attempt.result
        if isinstance(result, PlanningError):
            self._tell_tracker(done, result)
            str(result)  # Works out the explanation, which the executor then only reads.
            return result
        self._dispatcher.dispatch(done)
        header = convert.header_now(self._node, request.frame)
        return result, wire.path_message(header, result.poses)

    def _tell_tracker(self, done: ActionDone, error: Failure) -> None:
        # Humble's result has no room for the reason, so it must always reach the log.
        if not self._dispatcher.finish_action(done):
            self._warn(error)

    def _warn(self, error: Failure) -> None:
        self._reporter.warn(f"an action failed: {error.code}: {printable(error)}")


def _overrides(planner_id: str) -> dict[str, str]:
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

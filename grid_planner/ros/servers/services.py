"""The services `~/get_plan`, `~/compare` and `~/cancel`."""

from dataclasses import replace
from threading import Event

from geometry_msgs.msg import Point
from nav_msgs.msg import Path
from nav_msgs.srv import GetPlan
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from std_srvs.srv import Trigger

from grid_planner.attempt import Attempt, compare
from grid_planner.errors import InputError, PlanningError, detached, printable
from grid_planner.render.table import as_text, comparison
from grid_planner.ros.dispatcher import Dispatcher
from grid_planner.ros.servers.pool import BURST_QOS, RequestPool
from grid_planner.ros.servers.requests import RequestPlanner
from grid_planner.ros.support import convert, wire
from grid_planner.saved import SavedRequest
from grid_planner.tracking.events import Compared


class Services:
    """Those that search do so in the pool, so they neither cancel nor wait for the topic's goal."""

    def __init__(
        self, node: Node, planner: RequestPlanner, pool: RequestPool, dispatcher: Dispatcher
    ) -> None:
        self._node, self._planner, self._pool, self._dispatcher = node, planner, pool, dispatcher
        group = ReentrantCallbackGroup()
        for kind, name, serve in (
            (GetPlan, "~/get_plan", self._get_plan),
            (Trigger, "~/compare", self._compare),
            (Trigger, "~/cancel", self._cancel),
        ):
            node.create_service(kind, name, serve, qos_profile=BURST_QOS, callback_group=group)

    async def _get_plan(
        self, call: GetPlan.Request, response: GetPlan.Response
    ) -> GetPlan.Response:
        def work() -> Path:
            attempt = self._planner.plan(request, cancel)
            self._dispatcher.last_request = SavedRequest.of(attempt, request.frame)
            if isinstance(result := attempt.result, PlanningError):
                str(result)  # The explanation is slow, so it is worked out on this thread.
                raise result
            return wire.path_message(convert.header_now(self._node, request.frame), result.poses)

        cancel = Event()
        is_blank = not call.start.header.frame_id and call.start.pose.position == Point()
        start = None if is_blank else call.start
        try:
            request = self._planner.read(start, [call.goal], {"tolerance": call.tolerance})
            response.plan = await self._pool.run(work, cancel)
        except (PlanningError, InputError) as error:
            response.plan.header = convert.header_now(self._node, self._planner.frame)
            self._node.get_logger().error(f"get_plan: {error.code}: {printable(error)}")
            detached(error)  # The attempt has kept it.
        return response

    async def _compare(self, call: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        def work() -> tuple[list[Attempt], str]:
            snapshot, _ = self._planner.snapshot(request, cancel)
            attempts = compare(snapshot, request.query, cancel)
            failures = dict.fromkeys(each.summary for each in attempts if not each.plan)
            return attempts, "\n".join([as_text(comparison(attempts)), *failures])

        status, last = self._dispatcher.last_attempt()
        if last is None or last[1] != self._planner.frame:
            response.message = "there is nothing to compare yet; set a goal first"
            return response
        cancel, (attempt, frame) = Event(), last
        request = self._planner.request(replace(attempt.query, previous=None), frame)
        try:
            attempts, response.message = await self._pool.run(work, cancel)
        except (PlanningError, InputError) as error:
            response.message = f"{error.code}: {printable(error)}"
            return response
        response.success = any(each.plan for each in attempts)
        self._node.get_logger().info(f"\n{response.message}")
        self._dispatcher.dispatch(Compared(status.number, attempts))
        return response

    def _cancel(self, call: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        had_goal = self._dispatcher.cancel("the goal was cancelled")
        response.success, response.message = True, "cancelled" if had_goal else "there was no goal"
        return response

"""Requests that get one answer: the services, and what the actions have in common with them."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any, TypeVar

from geometry_msgs.msg import Point, PoseStamped
from nav_msgs.srv import GetPlan
from rclpy.callback_groups import ReentrantCallbackGroup
from std_srvs.srv import Trigger

from grid_planner.attempt import Attempt, compare
from grid_planner.errors import GoalOccupied, InputError, NoPath, PlanningError, StartOccupied
from grid_planner.query import Plan, Query
from grid_planner.render.table import as_text, comparison
from grid_planner.ros import wire
from grid_planner.ros.convert import Planar, Stamped, planar
from grid_planner.ros.parts import Parts

T = TypeVar("T")
WORKERS = 4
BLOCKED = NoPath, StartOccupied, GoalOccupied


class Requests:
    """Each runs on a worker of its own, so that none cancels or waits for the topic's goal."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._pool = ThreadPoolExecutor(WORKERS, "requests")
        self._running: set[Event] = set()
        self.group = ReentrantCallbackGroup()
        parts.node.create_service(GetPlan, "~/get_plan", self._get_plan, callback_group=self.group)
        parts.node.create_service(Trigger, "~/compare", self._compare, callback_group=self.group)

    def locate(
        self, start: PoseStamped | None, stops: Sequence[PoseStamped]
    ) -> tuple[list[Planar], str]:
        """The start (the robot's, if None) and the stops in the map's frame, and that frame."""
        parts = self._parts
        parts.check_clock()
        frame = parts.maps.frame()

        def read(name: str, message: PoseStamped) -> Planar:
            stamped = Stamped.read(name, message.header, message.pose)
            return planar(parts.frames.convert(stamped, frame).pose)

        poses = [read("goal", stop) for stop in stops]
        return [parts.robot.locate(frame) if start is None else read("start", start), *poses], frame

    def plan(
        self,
        poses: Sequence[Planar],
        frame: str,
        previous: Plan | None,
        cancel: Event,
        **settings: Any,
    ) -> Attempt:
        """For workers. If the way is blocked, this may wait for a newer map and try once more."""
        world = self._parts.world

        def attempt() -> Attempt:
            query = Query(poses[0], poses[1:], previous, settings)
            return Attempt.run(world.planner(frame).snapshot, query, cancel)

        received, wait = world.maps_received, self._parts.options.blocked_wait
        result = attempt()
        if (
            wait
            and isinstance(result.result, BLOCKED)
            and world.wait_for_map(received, wait, cancel)
        ):
            result = attempt()
        return result

    async def run(self, job: Callable[[], T], cancel: Event) -> T:
        self._running.add(cancel)
        try:
            return await self._parts.inbox.run(self._pool, job)
        finally:
            self._running.discard(cancel)

    def close(self) -> None:
        for cancel in self._running:
            cancel.set()
        self._pool.shutdown(cancel_futures=True)

    async def _get_plan(
        self, request: GetPlan.Request, response: GetPlan.Response
    ) -> GetPlan.Response:
        parts, cancel = self._parts, Event()

        def work() -> Any:
            result = self.plan(poses, frame, None, cancel, tolerance=request.tolerance).result
            if isinstance(result, PlanningError):
                str(result)  # Explained here, not on the executor's thread.
                raise result
            return wire.path_message(parts.outlet.header(frame), result.poses)

        left_out = not request.start.header.frame_id and request.start.pose.position == Point()
        try:
            poses, frame = self.locate(None if left_out else request.start, [request.goal])
            response.plan = await self.run(work, cancel)
        except (PlanningError, InputError) as error:
            response.plan.header = parts.outlet.header(parts.world.frame)
            parts.node.get_logger().error(f"get_plan: {error.code}: {error}")
        return response

    async def _compare(
        self, request: Trigger.Request, response: Trigger.Response
    ) -> Trigger.Response:
        parts, shown, cancel = self._parts, self._parts.display.newest, Event()
        frame = parts.world.frame
        if shown is None or parts.display.frame != frame:
            response.message = "there is nothing to compare yet; set a goal first"
            return response

        def work() -> tuple[list[Attempt], str]:
            attempts = compare(parts.world.planner(frame).snapshot, shown.query, cancel)
            failures = dict.fromkeys(each.summary for each in attempts if not each.plan)
            return attempts, "\n".join([as_text(comparison(attempts)), *failures])

        attempts, response.message = await self.run(work, cancel)
        response.success = any(each.plan for each in attempts)
        parts.node.get_logger().info(f"\n{response.message}")
        parts.display.show_comparison(attempts)
        return response

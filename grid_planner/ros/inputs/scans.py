"""Lidar scans, each placed where the robot was at its stamp."""

import time
from collections import deque
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from std_srvs.srv import Trigger

from grid_planner.errors import InputError, NoStart, NoTransform
from grid_planner.layers.obstacles import MOST_LIDARS, ScanSettings
from grid_planner.layers.scan import LEVEL, Scan
from grid_planner.ros.inputs.robot_pose import RobotPose
from grid_planner.ros.inputs.snapshots import SnapshotBuilder
from grid_planner.ros.inputs.transforms import Transforms
from grid_planner.ros.support import convert

POSE_WAIT = 0.15  # Seconds that a scan waits for a pose that is as new as itself.
RETRY = 0.005  # Seconds between two looks for that pose.
SILENCE = 2.0  # Seconds without a scan after which a lidar counts as stopped.
LONGEST_SWEEP = 1.0  # Seconds. A longer one means that the driver's time_increment is wrong.


class ScanSubscriber:
    """Hands scans to the map store, and serves `~/clear_obstacles`. For the executor's thread."""

    def __init__(
        self, node: Node, snapshots: SnapshotBuilder, robot: RobotPose, transforms: Transforms
    ) -> None:
        self._node, self._snapshots = node, snapshots
        self._robot, self._transforms = robot, transforms
        self._topic = node.resolve_topic_name("scan")
        self._subscription: Any = None
        self._waiting: deque[tuple[LaserScan, float]] = deque()  # Each with the end of its wait.
        self._heard: dict[str, float] = {}  # When each lidar's frame was last used.
        self._refusal: tuple[str, float] | None = None
        self._timer = node.create_timer(
            RETRY, self._place, clock=Clock(clock_type=ClockType.STEADY_TIME)
        )
        self._timer.cancel()
        node.create_service(Trigger, "~/clear_obstacles", self._clear)

    def configure(self, settings: ScanSettings, map_type: str) -> None:
        """A Nav2 costmap has the scans in it already."""
        is_used = settings.use_scan and map_type != "costmap"
        if is_used and self._subscription is None:
            # Best effort matches every publisher, and most drivers offer nothing else.
            self._subscription = self._node.create_subscription(
                LaserScan, "scan", self._on_scan, qos_profile_sensor_data
            )
        elif not is_used and self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
            self._subscription, self._heard, self._refusal = None, {}, None
            self.forget()
        with self._snapshots.editing() as store:
            store.set_scan_noise(settings.scan_noise)

    def forget(self) -> int:
        """Drop every mark, and return how many there were."""
        self._waiting.clear()
        with self._snapshots.editing() as store:
            return store.forget_marks()

    def problems(self) -> list[str]:
        now, problems = convert.seconds_now(self._node), []
        if self._refusal and 0 <= now - self._refusal[1] <= SILENCE:
            return [f"a scan on {self._topic} was not used: {self._refusal[0]}"]
        for frame, heard in self._heard.items():
            self._heard[frame] = heard = min(heard or now, now)  # Simulated time starts and resets.
            if now - heard > SILENCE:
                problems.append(
                    f"the scan from '{frame}' on {self._topic} has been silent for over "
                    f"{SILENCE:g} s, so new obstacles go unseen"
                )
        return problems or ([self._last_refusal()] if self._refusal and not self._heard else [])

    def _last_refusal(self) -> str:
        assert self._refusal
        return f"the last scan on {self._topic} was not used: {self._refusal[0]}"

    def _on_scan(self, message: LaserScan) -> None:
        self._waiting.append((message, time.monotonic() + POSE_WAIT))
        self._place()

    def _place(self) -> None:
        """Take the waiting scans in order, as far as their poses have come."""
        while self._waiting:
            message, deadline = self._waiting.popleft()
            try:
                if not self._take(message, can_wait=time.monotonic() < deadline):
                    self._waiting.appendleft((message, deadline))
                    self._timer.reset()
                    return
            except (InputError, NoStart, NoTransform) as error:
                self._refusal = str(error), convert.seconds_now(self._node)
        self._timer.cancel()

    def _take(self, message: LaserScan, can_wait: bool) -> bool:
        """Returns False if the scan is to wait for its pose."""
        frame, robot = self._snapshots.store.frame, self._robot
        if not frame:
            return True  # The lack of a map is reported already.
        first = convert.nanoseconds(message.header.stamp)
        sweep = message.time_increment * (len(message.ranges) - 1)
        last = first + round(sweep * 1e9) if first and 0 < sweep <= LONGEST_SWEEP else first
        poses = robot.locate_at(frame, (first, last), can_wait)
        if poses is None:
            return False
        lidar = convert.frame_name(message.header.frame_id) or robot.base_frame
        mount = LEVEL
        if lidar != robot.base_frame:
            mount = self._transforms.matrix_of(lidar, robot.base_frame)
        angles = message.angle_min, message.angle_increment
        limits = message.range_min, message.range_max
        scan = Scan.of(message.ranges, angles, limits, poses[0], mount, poses[1])
        with self._snapshots.editing() as store:
            store.add_scan(scan, lidar)
        if lidar in self._heard or len(self._heard) < MOST_LIDARS:
            self._heard[lidar] = convert.seconds_now(self._node)
        return True

    def _clear(self, call: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success, response.message = True, f"forgot {self.forget():,} marked cells"
        return response

"""What Nav2's published footprint says: the robot's shape, and when its costmap was updated."""

import math
import time
from collections.abc import Callable
from threading import Event

import numpy as np
from geometry_msgs.msg import PolygonStamped
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

from grid_planner.errors import Cancelled, InputError, NoTransform
from grid_planner.grid import Floats
from grid_planner.outline import Outline, check_footprint
from grid_planner.ros.inputs.maps import MapSubscriber
from grid_planner.ros.inputs.robot_pose import RobotPose
from grid_planner.ros.inputs.snapshots import CANCEL_POLL
from grid_planner.ros.inputs.transforms import Transforms
from grid_planner.ros.support import convert

JITTER = 0.01  # Metres by which a corner may seem to move, as TF is revised, without a change.
SAME_UPDATE = 0.1  # Seconds by which an update's footprint may be read after its costmap.
LONGEST_GAP = 2.5  # Seconds between costmaps. At its stock rates, Nav2 often leaves 2.


class Nav2Costmap:
    """Nav2 publishes the footprint after every update of its costmap, but not always the costmap.

    `footprint` is in the setting's form, and empty until one has been read. `on_footprint` is
    called when it has changed, and may refuse it by raising `InputError`.
    """

    def __init__(
        self,
        node: Node,
        maps: MapSubscriber,
        transforms: Transforms,
        robot: RobotPose,
        on_footprint: Callable[[], None],
    ) -> None:
        self._maps, self._transforms, self._robot = maps, transforms, robot
        self._on_footprint = on_footprint
        self.is_used = False  # Whether the map is a costmap.
        self.footprint = ""
        self.problem: str | None = None
        self._updated = -math.inf
        self._topic = f"{maps.topic.rpartition('/')[0]}/published_footprint"
        newest = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
        node.create_subscription(PolygonStamped, self._topic, self._on_message, newest)

    def catch_up(self, cancel: Event) -> None:
        """If Nav2 holds a newer costmap than ours, wait for the next one that it publishes.

        For workers. Raises `Cancelled`.
        """
        heard = self._maps.arrived
        if self._updated < heard + SAME_UPDATE:
            return
        while self._maps.arrived == heard and time.monotonic() < heard + LONGEST_GAP:
            if cancel.wait(CANCEL_POLL):
                raise Cancelled("the request was cancelled")

    def _on_message(self, message: PolygonStamped) -> None:
        if not self.is_used:
            return
        self._updated = time.monotonic()
        self._maps.note_alive()  # A costmap that sends patches is silent while nothing changes.
        before = self.footprint
        try:
            corners = self._in_robot_frame(message)
            if not _is_same(Outline.of(before), corners):
                self.footprint = check_footprint(corners.round(4))
                self._on_footprint()
            self.problem = None
        except (NoTransform, InputError) as error:
            self.footprint = before
            # TF may lag behind one message, which matters only while no footprint is known.
            if isinstance(error, InputError) or not before:
                self.problem = f"the footprint on {self._topic} cannot be used: {error}"

    def _in_robot_frame(self, message: PolygonStamped) -> Floats:
        """Nav2 gives the corners on the map, where the robot stood at the message's stamp."""
        frame, stamp = convert.frame_name(message.header.frame_id), message.header.stamp
        self._transforms.poll()
        robot = self._transforms.origin_of(self._robot.base_frame, frame, stamp)
        x, y, yaw = convert.planar(robot.pose)
        on_map = np.array([complex(point.x, point.y) for point in message.polygon.points])
        corners = (on_map - complex(x, y)) * np.exp(-1j * yaw)
        return np.column_stack([corners.real, corners.imag])


def _is_same(outline: Outline | None, corners: Floats) -> bool:
    if outline is None or outline.corners.shape != corners.shape:
        return False
    return bool(abs(outline.corners - corners).max() <= JITTER)

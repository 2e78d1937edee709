"""The topic `plan`."""

import numpy as np
from nav_msgs.msg import Path
from rclpy.node import Node
from std_msgs.msg import Header

from grid_planner.query import Plan
from grid_planner.ros.support import wire
from grid_planner.ros.support.topics import LATCHED, advertise

NO_POSES = np.empty((0, 3))


class PathPublisher:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = advertise(node, Path, "plan", LATCHED)
        self._header = Header()  # Reused, since making one would delay every path.

    def publish(self, plan: Plan | None, frame: str) -> None:
        """Publish the plan's path, or an empty one. Any thread may call this, one at a time."""
        header, now = self._header, self._node.get_clock().now().nanoseconds
        header.frame_id = frame or "map"
        header.stamp.sec, header.stamp.nanosec = divmod(now, 10**9)
        self._publisher.publish(wire.path_bytes(header, plan.poses if plan else NO_POSES))

"""The topic `plan`."""

import numpy as np
from nav_msgs.msg import Path
from rclpy.node import Node

from grid_planner.query import Plan
from grid_planner.ros.support import convert, wire
from grid_planner.ros.support.topics import LATCHED

NO_POSES = np.empty((0, 3))


class PathPublisher:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(Path, "plan", LATCHED)

    def publish(self, plan: Plan | None, frame: str) -> None:
        """Publish the plan's path, or an empty one. Any thread may call this."""
        header = convert.header_now(self._node, frame)
        self._publisher.publish(wire.path_bytes(header, plan.poses if plan else NO_POSES))

"""The sandbox's scans, and the picture of the obstacles that its map leaves out."""

import array
import math
import time

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from grid_planner.grid import OCCUPIED, Grid, Mask
from grid_planner.lidar import ANGLES, BEAMS, sweep
from grid_planner.ros.outputs.drawing import shapes
from grid_planner.ros.outputs.drawing.layout import Layout
from grid_planner.ros.outputs.drawing.pen import Pen
from grid_planner.ros.support.topics import LATCHED

PERIOD = 0.1  # Seconds.
SETTLING = 0.3  # Seconds without scans after a new map, so that the old map's are taken in first.
CRATE_COLOUR = 222, 184, 135


class SandboxLidar:
    def __init__(self, node: Node, frame: str) -> None:
        self._frame = frame
        self._scans = node.create_publisher(LaserScan, "scan", 5)  # Reliable suits any subscriber.
        self._markers = node.create_publisher(MarkerArray, "~/unmapped", LATCHED)
        self._planner = node.create_client(Trigger, "grid_planner/clear_obstacles")
        self._world: Grid | None = None
        self._due, self._is_new = 0.0, False

    def set_world(self, grid: Grid, crates: Mask) -> None:
        """Take the map, and the cells that are obstacles although it shows none there."""
        self._world = grid.with_data(np.where(crates, np.int8(OCCUPIED), grid.data))
        pen, cells = Pen(self._frame, Layout.of(grid)), np.argwhere(crates)[:, ::-1]
        if len(cells):
            corners, _ = shapes.merge(cells, np.zeros(len(cells)))
            pen.fill("crates", "crates", grid.to_metres(shapes.boxes(corners)), CRATE_COLOUR)
        self._markers.publish(pen.message())

    def start_over(self) -> None:
        """Have the planner forget what it has seen, which may now lie out of sight for good."""
        self._due, self._is_new = time.monotonic() + SETTLING, self._world is not None

    def tick(self, header: Header, pose: tuple[float, float, float], metres: float) -> None:
        """Call often, with the header and the pose that have just been published."""
        if (now := time.monotonic()) < self._due:
            return
        self._due = max(self._due + PERIOD, now)
        if self._is_new and self._planner.service_is_ready():
            self._planner.call_async(Trigger.Request())
        self._is_new = False
        if self._world and metres and self._scans.get_subscription_count():
            scan = LaserScan(header=header, scan_time=PERIOD, range_max=float(metres))
            scan.angle_min, scan.angle_max = ANGLES[[0, -1]].tolist()
            scan.angle_increment = math.tau / BEAMS
            scan.ranges = array.array("f", sweep(self._world, pose, metres).tolist())
            self._scans.publish(scan)

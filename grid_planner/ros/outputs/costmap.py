"""The topic `~/costmap`: what the search sees."""

from functools import partial

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node

from grid_planner.costmap import CostMap
from grid_planner.grid import Grid
from grid_planner.ros.support import convert
from grid_planner.ros.support.threads import OnError
from grid_planner.ros.support.topics import OnDemand
from grid_planner.tracking.map_store import Revision


class CostmapPublisher:
    def __init__(self, node: Node, on_error: OnError) -> None:
        self._node = node
        self._topic = OnDemand(node, OccupancyGrid, "~/costmap", on_error)
        self._shown: tuple[CostMap, str] | None = None

    def show(self, revision: Revision) -> None:
        if revision.snapshot and self._shown != (
            new := (revision.snapshot.costmap, revision.frame)
        ):
            self._shown = new
            self._topic.update(partial(self._message, *new))

    def tick(self) -> None:
        self._topic.tick()

    def resend(self) -> None:
        self._topic.resend()

    def close(self) -> None:
        self._topic.close()

    def _message(self, costmap: CostMap, frame: str) -> OccupancyGrid:
        grid = Grid(costmap.to_occupancy(), costmap.grid.resolution, costmap.grid.origin)
        return convert.from_grid(convert.header_now(self._node, frame), grid)

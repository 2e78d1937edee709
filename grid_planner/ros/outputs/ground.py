"""The topics `~/backdrop`, `~/ground` and `~/robot`: what RViz shows with or without a search."""

from functools import partial

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from grid_planner.grid import Planar
from grid_planner.outline import Outline
from grid_planner.ros.outputs.drawing.ground import (
    Ground,
    backdrop,
    draw_grid,
    draw_robot,
    draw_walls,
)
from grid_planner.ros.outputs.drawing.vehicle import draw_footprint
from grid_planner.ros.support import convert
from grid_planner.ros.support.threads import OnError
from grid_planner.ros.support.topics import OnDemand
from grid_planner.settings import Settings


class GroundPublisher:
    """They are apart from `~/markers`, so that a replay or a moving robot resends no map."""

    def __init__(self, node: Node, on_error: OnError) -> None:
        self._backdrop = OnDemand(node, OccupancyGrid, "~/backdrop", on_error)
        self._ground = OnDemand(node, MarkerArray, "~/ground", on_error)
        self._robot = OnDemand(node, MarkerArray, "~/robot", on_error)
        self.topics = self._backdrop, self._ground, self._robot
        self._shown: tuple[Ground, Planar | None, Settings] | None = None

    def show(self, ground: Ground, robot: Planar | None, settings: Settings) -> None:
        before, self._shown = self._shown, (ground, robot, settings)
        if before is None or before[0] is not ground:
            self._backdrop.update(partial(_backdrop, ground))
            self._ground.update(partial(_ground, ground))
        if before != self._shown:
            self._robot.update(partial(_robot, *self._shown))


def _backdrop(ground: Ground) -> OccupancyGrid:
    return convert.from_grid(Header(frame_id=ground.frame), backdrop(ground))


def _ground(ground: Ground) -> bytes:
    pen = ground.pen()
    for draw in (draw_grid, draw_walls):
        draw(pen, ground)
    return pen.message()


def _robot(ground: Ground, pose: Planar | None, settings: Settings) -> bytes:
    pen = ground.pen()
    if pose and (outline := Outline.of(settings.footprint)):
        draw_footprint(pen, pose, outline)
    elif pose:
        draw_robot(pen, pose, settings.robot_radius)
    return pen.message()

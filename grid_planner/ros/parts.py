"""The parts of the planner node that requests of every kind use."""

from collections.abc import Callable
from dataclasses import dataclass

from rclpy.node import Node

from grid_planner.ros.display import Display
from grid_planner.ros.frames import Frames
from grid_planner.ros.map_intake import MapIntake
from grid_planner.ros.options import NodeOptions
from grid_planner.ros.outlet import Outlet
from grid_planner.ros.robot_pose import RobotPose
from grid_planner.ros.status import Status
from grid_planner.ros.threads import Inbox
from grid_planner.ros.world import World


@dataclass
class Parts:
    node: Node
    options: NodeOptions
    inbox: Inbox
    status: Status
    world: World
    maps: MapIntake
    frames: Frames
    robot: RobotPose
    display: Display
    outlet: Outlet
    check_clock: Callable[[], None]

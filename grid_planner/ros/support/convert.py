"""Between messages and the library's types."""

import array
import math
from dataclasses import dataclass

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, Quaternion
from nav_msgs.msg import OccupancyGrid
from numpy.typing import NDArray
from rclpy.node import Node
from std_msgs.msg import Header

from grid_planner.errors import InputError, printable
from grid_planner.grid import OCCUPIED, UNKNOWN, Grid, Planar, check_size

MOST_TILT = 1.0  # Degrees. That shifts a cell 100 m from the origin by under 2 cm.


@dataclass(frozen=True)
class Stamped:
    """A checked pose with its frame and time. An empty frame stands for the map's."""

    pose: Pose
    frame: str
    stamp: Time

    @classmethod
    def read(cls, name: str, header: Header, pose: Pose) -> "Stamped":
        check_finite(name, pose)
        return cls(pose, frame_name(header.frame_id), header.stamp)


def frame_name(frame_id: str) -> str:
    """TF forbids the leading slash that bridges from ROS 1 leave in."""
    return printable(frame_id.lstrip("/"))


def nanoseconds(stamp: Time) -> int:
    return int(stamp.sec * 10**9 + stamp.nanosec)


def seconds_now(node: Node) -> float:
    """On the node's clock, which may be simulated."""
    return float(node.get_clock().now().nanoseconds) / 1e9


def header_now(node: Node, frame: str) -> Header:
    """A header with the node's time. Before there is a map, the frame is "map"."""
    return Header(frame_id=frame or "map", stamp=node.get_clock().now().to_msg())


def check_finite(name: str, pose: Pose) -> None:
    p, q = pose.position, pose.orientation
    if not math.isfinite(p.x + p.y + p.z + q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w):
        raise InputError(f"the {name} holds NaN or an infinite number")


def planar(pose: Pose) -> Planar:
    """The quaternion may have any length. All zeros is no rotation."""
    q = pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w * q.w + q.x * q.x - q.y * q.y - q.z * q.z)
    return pose.position.x, pose.position.y, yaw


def to_pose(x: float, y: float, yaw: float = 0.0, z: float = 0.0) -> Pose:
    # A field that holds anything but a Python float fails a C assertion, which ends the process.
    position = Point(x=float(x), y=float(y), z=float(z))
    return Pose(position=position, orientation=Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2)))


def cells(
    data: "array.array[int]", width: int, height: int, warnings: list[str] | None = None
) -> NDArray[np.int8]:
    """A message's data as rows. A value outside -1 to 100 becomes an obstacle, with a warning."""
    check_size(width, height)
    if len(data) != width * height:
        raise InputError(f"{width}×{height} cells need {width * height} values, not {len(data)}")
    values = np.frombuffer(data, np.int8).reshape(height, width)
    if values.min() >= UNKNOWN and values.max() <= OCCUPIED:
        return values
    if warnings is not None:
        warnings.append("the map holds values outside -1 to 100, which are taken as obstacles")
    return np.where((values < UNKNOWN) | (values > OCCUPIED), np.int8(OCCUPIED), values)


def to_grid(message: OccupancyGrid, warnings: list[str] | None = None) -> Grid:
    """Raises `InputError`. The grid shares the message's data, unless that had odd values."""
    info, odd = message.info, list[str]()
    check_finite("origin", info.origin)
    q = info.origin.orientation
    tilt = math.degrees(2 * math.atan2(math.hypot(q.x, q.y), math.hypot(q.z, q.w)))
    if tilt > MOST_TILT:
        raise InputError(f"the origin is tilted by {tilt:.0f}°; a map must lie flat in its frame")
    values, binary = cells(message.data, info.width, info.height, odd), None
    if odd:  # The obstacles that stand in for those must not decide whether the map is binary.
        sent = np.frombuffer(message.data, np.int8)
        binary = bool(sent.max(initial=0, where=sent <= OCCUPIED) == 1)
    if warnings is not None:
        warnings += odd
    return Grid(values, info.resolution, planar(info.origin), binary)


def from_grid(header: Header, grid: Grid) -> OccupancyGrid:
    message = OccupancyGrid(header=header)
    message.info.map_load_time = header.stamp
    message.info.resolution, message.info.origin = grid.resolution, to_pose(*grid.origin)
    message.info.width, message.info.height = grid.width, grid.height
    message.data = array.array("b", grid.data.tobytes())
    return message

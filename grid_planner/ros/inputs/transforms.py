"""Transforms between frames, through tf2_ros where that is installed."""

from collections import OrderedDict
from typing import Any

import numpy as np
from geometry_msgs.msg import Pose
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time

from grid_planner.errors import NoTransform, printable
from grid_planner.grid import Floats
from grid_planner.ros.support.convert import Stamped, nanoseconds, planar, to_pose
from grid_planner.ros.support.topics import Polled

try:
    import tf2_ros
    from tf2_msgs.msg import TFMessage
except ImportError:
    tf2_ros = None

REMEMBERED = 4096  # Stamped poses of requests whose place on the map is kept.
RECENT = 10**9  # Nanoseconds by which a stamp may be older than the latest transform, and use it.


class Transforms:
    """No lookup ever waits, so none can hold up the executor."""

    def __init__(self, node: Node) -> None:
        self._static: dict[str, Any] = {}
        self._parents: dict[str, str] = {}
        self._placed: OrderedDict[object, Stamped] = OrderedDict()
        if tf2_ros:
            latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            self._tf = Polled(node, TFMessage, "/tf", QoSProfile(depth=1000))
            self._tf_static = Polled(node, TFMessage, "/tf_static", latched)
            self._buffer = tf2_ros.Buffer()

    def poll(self) -> None:
        if not tf2_ros:
            return
        for message in self._tf_static.take():
            for transform in message.transforms:
                self._static[transform.child_frame_id] = transform
                self._parents[transform.child_frame_id] = transform.header.frame_id
                self._buffer.set_transform_static(transform, self._tf_static.topic)
        for message in self._tf.take():
            for transform in message.transforms:
                self._parents[transform.child_frame_id] = transform.header.frame_id
                self._buffer.set_transform(transform, self._tf.topic)

    def forget(self) -> None:
        """Drop every transform that has a time."""
        self.poll()
        self._placed.clear()
        if tf2_ros:
            self._buffer.clear()
            for transform in self._static.values():
                self._buffer.set_transform_static(transform, self._tf_static.topic)

    def origin_of(self, source: str, target: str, stamp: Any = None) -> Stamped:
        """The pose of one frame in another: as of exactly this stamp, or else the latest."""
        time = Time(nanoseconds=max(nanoseconds(stamp), 0) if stamp else 0)
        found = self._lookup(source, target, time)
        return Stamped(_transformed(found.transform, Pose()), target, found.header.stamp)

    def matrix_of(self, source: str, target: str) -> Floats:
        """The latest 3×4 transform from one frame to another. Raises `NoTransform`."""
        found = self._lookup(source, target, Time()).transform
        shift = found.translation
        return np.column_stack([_matrix(found.rotation), (shift.x, shift.y, shift.z)])

    def convert(self, stamped: Stamped, target: str, robot_frame: str | None = None) -> Stamped:
        """A pose in another frame: as of its stamp if TF reaches that, or else as of now.

        Given `robot_frame`, a pose in a frame on the robot is refused if its stamp is too old for
        TF, since the robot may have moved. Raises `NoTransform`.
        """
        source, stamp = stamped.frame, max(nanoseconds(stamped.stamp), 0)
        if source in ("", target):
            return Stamped(stamped.pose, target, stamped.stamp)
        self.poll()
        try:
            found = self._lookup(source, target, Time(nanoseconds=stamp))
        except NoTransform:
            found = self._lookup(source, target, Time())
            age = nanoseconds(found.header.stamp) - stamp
            if robot_frame and age > RECENT and self._is_on_robot(source, robot_frame):
                raise NoTransform(
                    f"no transform from '{source}' to '{target}' as of the pose's stamp, "
                    f"{age / 1e9:.0f} s ago; send it in '{target}', or with a new or zero stamp"
                ) from None
        return Stamped(_transformed(found.transform, stamped.pose), target, stamped.stamp)

    def place(self, stamped: Stamped, target: str, robot_frame: str) -> Stamped:
        """`convert` for the pose of a request. Sent again with its stamp, it gets the same place.

        Humble's behaviour tree resends a goal with its first stamp, which TF forgets after 10 s.
        """
        stamp = nanoseconds(stamped.stamp)
        if stamped.frame in ("", target) or stamp <= 0:
            return self.convert(stamped, target)
        key = stamped.frame, stamp, planar(stamped.pose), stamped.pose.position.z, target
        placed = self._placed.pop(key, None) or self.convert(stamped, target, robot_frame)
        self._placed[key] = placed
        if len(self._placed) > REMEMBERED:
            self._placed.popitem(last=False)
        return placed

    def _is_on_robot(self, frame: str, robot_frame: str) -> bool:
        """Whether it is below the robot's frame, or below one that is fixed to that."""
        # base_footprint, for one, is usually the static parent of base_link.
        chain = self._ancestry(robot_frame)
        root = next((each for each in chain if each not in self._static), chain[-1])
        return root in self._ancestry(frame)

    def _ancestry(self, frame: str) -> list[str]:
        """The frame, its parent, and so on."""
        chain = [frame]
        while (parent := self._parents.get(chain[-1])) and parent not in chain:
            chain.append(parent)
        return chain

    def _lookup(self, source: str, target: str, time: Time) -> Any:
        problem = f"no transform from '{source}' to '{target}'"
        if not tf2_ros:
            raise NoTransform(f"{problem}: tf2_ros is not installed")
        try:
            return self._buffer.lookup_transform_core(target, source, time)
        except tf2_ros.ExtrapolationException as error:
            reason = "its parts are too far apart in time; is use_sim_time the same on every node?"
            raise NoTransform(f"{problem}: {reason}") from error
        except tf2_ros.TransformException as error:
            raise NoTransform(f"{problem}: {printable(str(error).strip(' .'))}") from error


def _transformed(transform: Any, pose: Pose) -> Pose:
    at, shift, rotation = pose.position, transform.translation, _matrix(transform.rotation)
    x, y, z = rotation @ (at.x, at.y, at.z) + (shift.x, shift.y, shift.z)
    ahead = rotation @ _matrix(pose.orientation)[:, 0]
    return to_pose(x, y, np.arctan2(ahead[1], ahead[0]), z)


def _matrix(q: Any) -> Floats:
    cross = np.array([[0, -q.z, q.y], [q.z, 0, -q.x], [-q.y, q.x, 0]])
    squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w
    return np.asarray(np.eye(3) + 2 * (q.w * cross + cross @ cross) / (squared or 1))

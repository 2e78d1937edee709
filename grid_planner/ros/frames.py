"""Transforms between frames, through tf2_ros where that is installed."""

from typing import Any

import numpy as np
from geometry_msgs.msg import Pose
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time

from grid_planner.errors import NoTransform, printable
from grid_planner.grid import Floats
from grid_planner.ros.convert import Stamped, to_pose
from grid_planner.ros.topics import Polled

try:
    import tf2_ros
    from tf2_msgs.msg import TFMessage
except ImportError:
    tf2_ros = None


class Frames:
    """No lookup ever waits, so none can hold up the executor."""

    def __init__(self, node: Node) -> None:
        self._static: dict[str, Any] = {}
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
                self._buffer.set_transform_static(transform, self._tf_static.topic)
        for message in self._tf.take():
            for transform in message.transforms:
                self._buffer.set_transform(transform, self._tf.topic)

    def forget(self) -> None:
        """Drop every transform that has a time."""
        self.poll()
        if tf2_ros:
            self._buffer.clear()
            for transform in self._static.values():
                self._buffer.set_transform_static(transform, self._tf_static.topic)

    def origin_of(self, source: str, target: str) -> Stamped:
        """The latest pose of one frame in another."""
        found = self._lookup(source, target, Time())
        return Stamped(_transformed(found.transform, Pose()), target, found.header.stamp)

    def convert(self, stamped: Stamped, target: str) -> Stamped:
        """A pose in another frame: as of its stamp if TF reaches that, or else as of now."""
        pose = stamped.pose
        if stamped.frame not in ("", target):
            self.poll()
            try:
                when = Time(nanoseconds=max(stamped.stamp.sec * 10**9 + stamped.stamp.nanosec, 0))
                found = self._lookup(stamped.frame, target, when)
            except NoTransform:
                found = self._lookup(stamped.frame, target, Time())
            pose = _transformed(found.transform, pose)
        return Stamped(pose, target, stamped.stamp)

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

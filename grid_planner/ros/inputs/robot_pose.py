"""Where the robot is: from TF, odometry or RViz's 2D Pose Estimate."""

from collections.abc import Callable, Sequence

from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy

from grid_planner.errors import InputError, NoStart, NoTransform
from grid_planner.grid import Planar
from grid_planner.ros.inputs.transforms import Transforms
from grid_planner.ros.support.convert import (
    Stamped,
    frame_name,
    nanoseconds,
    planar,
    seconds_now,
    to_pose,
)
from grid_planner.ros.support.topics import Polled
from grid_planner.tracking.errors import StalePose
from grid_planner.tracking.settings import TrackingSettings
from grid_planner.tracking.trail import Trail

SOURCES = "tf", "odom", "initialpose"  # Best first.
CLOCK_SKEW = 60  # Seconds. A pose stamped further from now is on another clock.
SAME_TIME = 5_000_000  # Nanoseconds by which a stamp may be ahead of the pose that stands for it.


class RobotPose:
    """A pose is stale when no new one has come for `pose_timeout`, on the node's own clock.

    Stamps are not compared with that clock, so a pose that is stamped by another one still works.
    """

    def __init__(
        self,
        node: Node,
        transforms: Transforms,
        settings: TrackingSettings,
        on_estimate: Callable[[], None],
        warn: Callable[[str], None],
    ) -> None:
        self._node, self._transforms, self._settings = node, transforms, settings
        self._on_estimate, self._warn = on_estimate, warn
        self.source: str | None = None  # The last one that worked.
        self.clock_problem: str | None = None
        self._odometry: Stamped | None = None
        self._estimate: Stamped | None = None
        self._tf_stamp: Time | None = None
        self._heard = {"tf": 0.0, "odom": 0.0}
        self._trail = Trail()  # Of the odometry. TF keeps its own.
        newest = QoSProfile(depth=20, reliability=ReliabilityPolicy.BEST_EFFORT)
        self._odom = Polled(node, Odometry, "odom", newest)
        node.create_subscription(PoseWithCovarianceStamped, "initialpose", self._set_estimate, 5)

    def configure(self, settings: TrackingSettings) -> None:
        old, self._settings = self._settings, settings
        if (old.start_source, old.robot_base_frame) != (
            settings.start_source,
            settings.robot_base_frame,
        ):
            self.source = None

    @property
    def base_frame(self) -> str:
        return frame_name(self._settings.robot_base_frame)

    @property
    def drives(self) -> bool:
        """Whether the pose is a robot's, rather than one that a user has set."""
        return self.source in ("tf", "odom")

    @property
    def is_live(self) -> bool:
        """Whether the pose is a robot's, or will be when there is one."""
        return self.drives or self._settings.start_source in ("tf", "odom")

    def forget(self) -> None:
        self.poll()
        self._odometry = self._tf_stamp = None
        self._trail = Trail()

    def poll(self) -> None:
        self._transforms.poll()
        for message in self._odom.take():
            try:
                self._odometry = read = Stamped.read("pose", message.header, message.pose.pose)
                self._trail.add(nanoseconds(read.stamp), planar(read.pose), read.frame)
                self._heard["odom"] = seconds_now(self._node)
            except InputError as error:
                self._warn(f"odometry refused: {error}")

    def locate(self, frame: str) -> Planar:
        """The robot's pose in the map's frame. Raises `NoStart`.

        Call this often, even with no goal: a pose's age is counted from when it was first seen.
        """
        return planar(self._latest(frame).pose)

    def locate_at(self, frame: str, stamps: Sequence[int], can_wait: bool) -> list[Planar] | None:
        """The poses at these rising stamps, in nanoseconds. Raises `NoStart` or `NoTransform`.

        If the source has not got so far, the result is None while the caller `can_wait`. After that
        the latest pose stands in, as it does where stamps are zero or on different clocks.
        """
        latest = self._latest(frame)
        newest, pose = nanoseconds(latest.stamp), planar(latest.pose)
        is_timed = self.drives and newest > 0 and stamps[0] > 0
        if not is_timed or abs(stamps[0] - newest) > CLOCK_SKEW * 10**9:
            return [pose] * len(stamps)
        if can_wait and stamps[-1] > newest + SAME_TIME:
            return None
        return [pose if stamp >= newest else self._past(frame, stamp) for stamp in stamps]

    def _past(self, frame: str, stamp: int) -> Planar:
        time = Time(sec=stamp // 10**9, nanosec=stamp % 10**9)
        if self.source == "tf":
            return planar(self._transforms.origin_of(self.base_frame, frame, time).pose)
        assert self._odometry
        if (pose := self._trail.at(stamp)) is None:
            raise NoStart(f"its stamp is older than the poses that are kept of {self._odom.topic}")
        found = Stamped(to_pose(*pose), self._odometry.frame, time)
        return planar(self._transforms.convert(found, frame).pose)

    def _latest(self, frame: str) -> Stamped:
        self.poll()
        sources: tuple[str, ...] = (self._settings.start_source,)
        if sources == ("auto",):
            sources = SOURCES[: SOURCES.index(self.source or SOURCES[-1]) + 1]
        readers = {"tf": self._from_tf, "odom": self._from_odom, "initialpose": self._from_estimate}
        reasons = []
        for source in sources:
            try:
                found = readers[source](frame)
            except (NoStart, NoTransform) as error:
                if source == self.source and self.drives:
                    raise StalePose(f"the robot's pose is stale: {error}") from error
                reasons.append(str(error))
            else:
                self.source = source
                return found
        raise NoStart(f"the robot's pose is not known: {'; '.join(reasons)}")

    def _from_tf(self, frame: str) -> Stamped:
        base = self.base_frame
        found = self._transforms.origin_of(base, frame)
        is_static = not (found.stamp.sec or found.stamp.nanosec)
        if is_static or found.stamp != self._tf_stamp:
            self._tf_stamp, self._heard["tf"] = found.stamp, seconds_now(self._node)
        return self._if_fresh(found, "tf", f"TF from '{base}' to '{frame}'")

    def _from_odom(self, frame: str) -> Stamped:
        if self._odometry is None:
            raise NoStart(f"nothing has arrived on {self._odom.topic}")
        if not self._odometry.frame:
            raise NoStart(f"the odometry on {self._odom.topic} names no frame")
        return self._transforms.convert(
            self._if_fresh(self._odometry, "odom", self._odom.topic), frame
        )

    def _from_estimate(self, frame: str) -> Stamped:
        if self._estimate is None:
            raise NoStart("no 2D Pose Estimate has been set")
        self._estimate = self._transforms.convert(self._estimate, frame)
        return self._estimate

    def _if_fresh(self, found: Stamped, source: str, name: str) -> Stamped:
        now, timeout = seconds_now(self._node), self._settings.pose_timeout
        self._heard[source] = self._heard[source] or now  # Simulated time is 0 until it begins.
        if now - self._heard[source] > timeout:
            raise NoStart(f"{name} has been silent for over {timeout:g} s")
        self.clock_problem = None
        if found.stamp.sec and abs(found.stamp.sec - self._heard[source]) > CLOCK_SKEW:
            self.clock_problem = (
                f"{name} is on another clock than this node; set use_sim_time alike"
            )
        return found

    def _set_estimate(self, message: PoseWithCovarianceStamped) -> None:
        try:
            self._estimate = Stamped.read("pose", message.header, message.pose.pose)
        except InputError as error:
            self._warn(f"2D Pose Estimate refused: {error}")
            return
        if self._settings.start_source in ("auto", "initialpose") and not self.drives:
            self._on_estimate()

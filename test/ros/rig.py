"""The installed planner node in another process, with a client on each of its topics."""

import json
import signal
import sys
from contextlib import contextmanager
from itertools import product

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rcl_interfaces.srv import GetParameters
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from samples import ROOT
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from grid_planner.ros.demo.client import Client, stamped
from grid_planner.ros.support import convert
from grid_planner.ros.support.topics import LATCHED

DEEP = QoSProfile(depth=1000)  # For bursts.
LATE = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Rig(Client):
    def __init__(self, log_file):
        self._log_file = log_file
        self._stream = log_file.open("w")
        super().__init__("test", self._stream)
        self._publishers = {}
        self.paths = self.collect(Path, "plan")
        self.reports = self.collect(DiagnosticArray, "diagnostics")
        self.robot = self.planner = None
        self.troubled = False  # Whether to start troubled_node.py in place of the planner.
        self.node.create_timer(0.03, self._publish_odometry)

    def __exit__(self, *exception):
        super().__exit__(*exception)
        self._stream.close()

    @property
    def log(self):
        return self._log_file.read_text()

    def command(self, executable):
        if self.troubled:
            return [sys.executable, ROOT / "test/ros/troubled_node.py", self._log_file.parent]
        return super().command(executable)

    @contextmanager
    def trouble(self, step, how):
        """Make a step "stall" or "raise". Gives a function that waits until it is reached."""
        switch, reached = (self._log_file.with_name(f"{step}.{end}") for end in (how, "reached"))
        reached.unlink(missing_ok=True)
        switch.touch()
        try:
            yield lambda: self.wait(reached.exists, f"the step {step}")
        finally:
            switch.unlink()

    def census(self):
        """A troubled node's maps in use, its maps that cycles held, and its megabytes in use."""
        file = self._log_file.with_name("census")
        file.unlink(missing_ok=True)
        self.idle(0.3)
        self.planner.send_signal(signal.SIGUSR1)
        self.wait(file.exists, "the census")
        return json.loads(file.read_text())

    def start_planner(self, ros_arguments=(), **parameters):
        self.planner = self.start("planner_node", ros_arguments, **parameters)
        self.wait(lambda: self.node.count_publishers("plan") and self.reports, "the planner")
        return self

    def publisher(self, kind, topic, qos=10):
        if topic not in self._publishers:
            self._publishers[topic] = publisher = self.node.create_publisher(kind, topic, qos)
            self.wait(publisher.get_subscription_count, f"a subscriber to {topic}")
            readers = self.node.get_subscriptions_info_by_topic(publisher.topic_name)
            if all(each.qos_profile.reliability != ReliabilityPolicy.RELIABLE for each in readers):
                self.idle(0.5)  # Nothing tells when they have found us, and nothing is sent again.
        return self._publishers[topic]

    def send_map(self, grid, frame="map", topic="map"):
        message = convert.from_grid(Header(frame_id=frame), grid)
        self.send(message, topic, LATCHED)

    def send(self, message, topic, qos=10):
        """Publish, and let the node take the message before whatever is sent next."""
        is_slow = topic not in self._publishers or len(getattr(message, "data", ())) > 10**6
        publisher = self.publisher(type(message), topic, qos)
        publisher.publish(message)
        if is_slow:  # Not always, since this can take a heartbeat of 3 s.
            self.wait(lambda: publisher.wait_for_all_acked(Duration(seconds=0.01)), "an ack")
        self.idle(0.05)
        if self.planner:
            # The executor takes turns, so after two answers it has seen the message too.
            for _ in range(2):
                self.call(GetParameters, "grid_planner/get_parameters")

    def send_goal(self, *pose, frame="map"):
        self.paths.clear()
        self.publisher(PoseStamped, "goal_pose").publish(stamped(*pose, frame=frame))

    def estimate(self, *pose, frame="map"):
        message = PoseWithCovarianceStamped(header=Header(frame_id=frame))
        message.pose.pose = convert.to_pose(*pose)
        self.send(message, "initialpose")

    def place_robot(self, x, y, frame="map"):
        """From now on, odometry says that it is here."""
        self.publisher(Odometry, "odom")
        self.robot = Odometry(header=Header(frame_id=frame))
        self.robot.pose.pose = convert.to_pose(x, y)
        self.idle(0.15)

    def plan_to(self, *pose, frame="map"):
        self.idle(0.02)
        self.send_goal(*pose, frame=frame)
        return self.next_path()

    def next_path(self):
        return poses_of(self.wait(lambda: self.paths, "a path").pop(0))

    def emptied(self):
        """Wait until the newest path is empty."""
        self.wait(lambda: self.paths and not self.paths[-1].poses, "an empty path")
        self.paths.clear()

    def latched(self, kind, topic):
        """The first message that a late subscriber gets."""
        messages = []
        subscription = self.node.create_subscription(kind, topic, messages.append, LATE)
        self.wait(lambda: messages, f"a message on {topic}")
        self.node.destroy_subscription(subscription)
        return messages[0]

    def report(self, text="", **expected):
        """The newest diagnostics, once they have these values and this text."""

        def newest():
            status = self.reports[-1].status[0]
            values = {pair.key: pair.value for pair in status.values}
            return expected.items() <= values.items() and text in status.message and values

        return self.wait(newest, f"diagnostics with {text!r} and {expected}")

    def logged(self, text):
        return self.wait(lambda: text in self.log, f"{text!r} in the log")

    def watch_markers(self):
        self.markers = self.collect(MarkerArray, "grid_planner/markers")

    def layers(self, condition=lambda layers: "closed" in layers):
        """The newest markers by namespace, once they meet the condition."""

        def newest():
            layers = {}
            for marker in self.markers[-1].markers if self.markers else ():
                layers.setdefault(marker.ns, []).append(marker)
            return condition(layers) and layers

        return self.wait(newest, "markers")

    def trigger(self, service):
        return self.call(Trigger, service)

    def _publish_odometry(self):
        if self.robot:
            self._publishers["odom"].publish(self.robot)


@contextmanager
def paused(process):
    """Keep a process from reading its messages, so that it finds them all at once."""
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


def status(text):
    """A condition for `Rig.layers`: the status line has this text."""
    return lambda layers: "status" in layers and text in layers["status"][0].text


def poses_of(path):
    return np.reshape([convert.planar(each.pose) for each in path.poses], (-1, 3))


def cells_of(layers, name):
    """The cells of a layer, on a map of 1 m cells."""
    cells = set()
    for marker in layers.get(name, ()):
        points = points_of(marker)
        if marker.type != marker.TRIANGLE_LIST:
            cells |= {(int(x), int(y)) for x, y in points}
            continue
        for corners in points.round().astype(int).reshape(-1, 6, 2):
            cells |= set(product(*map(range, corners.min(axis=0), corners.max(axis=0))))
    return cells


def points_of(marker):
    return np.reshape([(point.x, point.y) for point in marker.points], (-1, 2))


def occupancy(width, height, data, resolution=1.0):
    """A map message that need not be valid."""
    message = OccupancyGrid(header=Header(frame_id="map"), data=data)
    message.info.width, message.info.height, message.info.resolution = width, height, resolution
    return message

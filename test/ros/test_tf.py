"""Poses through tf2_ros. These need a ROS install."""

import math

import pytest
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from nav_msgs.srv import GetPlan
from rclpy.qos import DurabilityPolicy, QoSProfile
from rig import poses_of
from samples import grid_with

from grid_planner.ros.demo.client import stamped
from grid_planner.ros.support.convert import to_pose

pytest.importorskip("tf2_ros")
TFMessage = pytest.importorskip("tf2_msgs.msg").TFMessage


def transform(parent, child, x, y, yaw=0.0):
    message, pose = TransformStamped(child_frame_id=child), to_pose(x, y, yaw)
    message.header.frame_id = parent
    message.transform.translation.x, message.transform.translation.y = float(x), float(y)
    message.transform.rotation = pose.orientation
    return message


def broadcast(ros, *transforms, offset=0):
    """Keep sending these, stamped `offset` seconds from now."""

    def send():
        for each in transforms:
            each.header.stamp = ros.node.get_clock().now().to_msg()
            each.header.stamp.sec += offset
        publisher.publish(TFMessage(transforms=list(transforms)))

    publisher = ros.publisher(TFMessage, "tf")
    timer = ros.node.create_timer(0.02, send)
    ros.idle(0.3)
    return timer


def test_the_start_and_a_goal_come_through_tf(ros):
    ros.send_map(grid_with(10, 10))
    ros.estimate(9.5, 9.5)
    odom = transform("map", "odom", 2, 0)
    timer = broadcast(ros, odom, transform("odom", "base_link", -1.5, 0.5, 1.0))
    goal = stamped(1.5, 1.5, frame="odom")
    goal.header.stamp = ros.node.get_clock().now().to_msg()
    goal.header.stamp.sec -= 30
    ros.send(goal, "goal_pose")
    assert ros.next_path()[[0, -1]].ravel() == pytest.approx([0.5, 0.5, 1.0, 3.5, 1.5, 0])

    # The goal stays where it was put on the map, however odom drifts.
    odom.transform.translation.y = 3.0
    assert ros.next_path()[[0, -1], :2].ravel() == pytest.approx([0.5, 3.5, 3.5, 1.5])

    assert not len(ros.plan_to(1, 1, frame="attic"))
    ros.report("attic", code="no_transform")

    ros.set(pose_timeout=0.3)
    ros.plan_to(8.5, 8.5)
    timer.cancel()
    assert not len(ros.next_path())
    ros.report("stale", code="no_start")


def test_odometry_in_a_rotated_static_frame(ros):
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    ros.send(
        TFMessage(transforms=[transform("map", "odom", 5, 5, math.pi / 2)]), "tf_static", latched
    )
    ros.send_map(grid_with(10, 10))
    ros.place_robot(2.5, 0.5, frame="odom")
    assert ros.plan_to(0.5, 0.5)[0] == pytest.approx([4.5, 7.5, math.pi / 2])


def test_mixed_clocks(ros):
    ros.send_map(grid_with(10, 10))
    simulated = 100 - ros.node.get_clock().now().to_msg().sec
    broadcast(
        ros,
        transform("map", "odom", 2, 0),
        transform("odom", "base_link", 0.5, 0.5),
        offset=simulated,
    )
    for frame, x in (("map", 5.5), ("odom", 7.5)):
        goal = stamped(5.5, 5.5, frame=frame)
        goal.header.stamp = ros.node.get_clock().now().to_msg()
        ros.send(goal, "goal_pose")
        assert ros.next_path()[-1, 0] == x
    ros.report("use_sim_time")


def test_a_missing_frame_is_named(ros):
    ros.set(start_source="tf", robot_base_frame="chassis")
    ros.send_map(grid_with(3, 3))
    ros.report("no transform from 'chassis' to 'map'")


@pytest.mark.parametrize("interface", ["topic", "service", "action"])
def test_a_goal_on_the_robot_that_is_resent_with_its_first_stamp_stays_put(ros, interface):
    def ask(x, stamp, frame="base_link"):
        """Where the path ends, if there is one."""
        goal = stamped(x, 0, frame=frame)
        goal.header.stamp = stamp
        if interface == "topic":
            ros.paths.clear()
            ros.send(goal, "goal_pose")
            path = ros.next_path()
        elif interface == "service":
            request = GetPlan.Request(goal=goal)
            path = poses_of(ros.call(GetPlan, "grid_planner/get_plan", request).plan)
        else:
            handle = nav.send((x, 0), frame=frame, stamp=stamp)
            path = poses_of(nav.result(handle).result.path)
        return path[-1, 0] if len(path) else None

    nav = pytest.importorskip("navigator").Navigator(ros) if interface == "action" else None
    ros.set(replan="never")
    ros.send_map(grid_with(20, 1))
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    fixed = [transform("base_footprint", name, 0, 0) for name in ("base_link", "camera")]
    ros.send(TFMessage(transforms=fixed), "tf_static", latched)
    timer = broadcast(ros, transform("map", "base_footprint", 0.5, 0.5))
    first = ros.node.get_clock().now().to_msg()
    assert ask(8, first) == 8.5

    # Fifteen seconds later by TF's stamps, the robot is 3 m further on.
    timer.cancel()
    broadcast(ros, transform("map", "base_footprint", 3.5, 0.5), offset=15)
    assert ask(8, first) == 8.5
    assert ask(9, first) is None
    assert ask(9, first, "camera") is None
    ros.logged("as of the pose's stamp")
    assert ask(8, Time()) == 11.5

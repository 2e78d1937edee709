"""The actions on Nav2's published costmap, which lags behind Nav2's own and may fall silent."""

import math
import time

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Point32, PolygonStamped
from navigator import Navigator
from rig import poses_of
from samples import BARE, grid_with

from grid_planner.ros.inputs.nav2_costmap import LONGEST_GAP
from grid_planner.ros.servers.nav2 import REASON_PENDING

ALL = slice(None)
WALL = grid_with(9, 9, [(4, slice(0, 8))])
ACROSS = {"start": (0.5, 0.5)}


def footprint(corners=((1, 0), (0, 1), (-1, -1))):
    message = PolygonStamped()
    message.header.frame_id = "map"
    message.polygon.points = [Point32(x=float(x), y=float(y)) for x, y in corners]
    return message


def test_a_path_that_a_map_blocks_during_the_search_is_replaced(troubled):
    nav = Navigator(troubled)
    troubled.send_map(grid_with(9, 9))
    with troubled.trouble("plan", "stall") as reached:
        handle = nav.send((8.5, 0.5), **ACROSS)
        reached()
        troubled.send_map(WALL)
    assert poses_of(nav.result(handle).result.path)[:, 1].max() == 8.5


def test_a_path_waits_for_an_update_that_nav2_has_not_published_yet(rig):
    nav = Navigator(rig.start_planner(**BARE, map_type="costmap"))
    rig.publisher(PolygonStamped, "published_footprint")
    rig.send_map(grid_with(9, 9))

    def path_if_in_time():
        """False if the machine was so slow that the node had to stop waiting."""
        began = time.monotonic()
        rig.send_map(grid_with(9, 9))
        rig.idle(0.2)
        rig.send(footprint(), "published_footprint")
        handle = nav.send((8.5, 0.5), **ACROSS)
        rig.idle(0.2)
        rig.send_map(WALL)
        in_time = time.monotonic() - began < LONGEST_GAP
        return in_time and nav.result(handle).result.path

    assert poses_of(rig.wait(path_if_in_time, "a quick enough turn"))[:, 1].max() == 8.5

    # A costmap that sends only patches has nothing to send while nothing changes.
    rig.idle(0.2)
    rig.send(footprint(), "published_footprint")
    assert len(nav.path((8.5, 0.5), **ACROSS))


def test_a_silent_costmap_is_not_answered_from(rig):
    nav = Navigator(rig.start_planner(**BARE, map_type="costmap"))
    rig.send_map(grid_with(9, 9))
    nav.path((8.5, 0.5), **ACROSS)
    rig.set(map_timeout=1.5)
    rig.report("silent for over 1.5 s")
    nav.fails(200, "silent", (8.5, 0.5), **ACROSS)

    publisher = rig.publisher(PolygonStamped, "published_footprint")
    rig.node.create_timer(0.05, lambda: publisher.publish(footprint()))
    rig.send(footprint(), "published_footprint")
    assert len(nav.path((8.5, 0.5), **ACROSS))


def test_a_slow_reason_does_not_hold_back_the_failure(troubled):
    nav = Navigator(troubled)
    troubled.send_map(grid_with(9, 9, [(4, ALL)]))
    with troubled.trouble("explain", "stall"):
        response = nav.result(nav.send((8.5, 0.5), **ACROSS))
    assert response.status == GoalStatus.STATUS_ABORTED
    assert getattr(response.result, "error_msg", REASON_PENDING) == REASON_PENDING
    troubled.logged("walled in")


def test_the_published_footprint_is_taken_back_into_the_robots_frame(rig):
    pytest.importorskip("tf2_ros")
    from test_tf import broadcast, transform

    def publish(half):
        # Nav2 publishes it at the pose that the robot had at its stamp.
        body = [complex(x, y) for x, y in ((0.6, half), (-0.6, half), (-0.6, -half), (0.6, -half))]
        placed = (3 + 2j + corner * complex(math.cos(1), math.sin(1)) for corner in body)
        message = footprint((each.real, each.imag) for each in placed)
        message.header.stamp = then
        rig.send(message, "published_footprint")

    nav = Navigator(rig.start_planner(map_type="costmap"))
    rig.send_map(grid_with(40, 30, [(20, slice(0, 13)), (20, slice(18, 30))], 0.1))
    robot = transform("map", "base_link", 3, 2, 1.0)
    broadcast(rig, robot)
    then = type(robot.header.stamp)(sec=robot.header.stamp.sec, nanosec=robot.header.stamp.nanosec)
    robot.transform.translation.x = 1.0
    rig.idle(0.1)
    publish(0.3)
    nav.fails(208, "too wide", (3.45, 1.55), start=(0.55, 1.55))
    publish(0.2)
    assert len(nav.path((3.45, 1.55), start=(0.55, 1.55)))

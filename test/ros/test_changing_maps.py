"""Maps of every quality of service, bad maps, patches, and replanning."""

import math
import time

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from nav_msgs.msg import OccupancyGrid
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rig import occupancy, paused
from samples import BARE, grid_with
from std_msgs.msg import Header

from grid_planner import Grid
from grid_planner.ros.support import convert
from grid_planner.ros.support.topics import LATCHED

ALL = slice(None)
PROFILES = {
    "latched": LATCHED,
    "volatile": QoSProfile(depth=1),
    "best effort": QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT),
}


@pytest.mark.parametrize("profile", PROFILES)
def test_map_qos(rig, profile):
    publisher = rig.node.create_publisher(OccupancyGrid, "map", PROFILES[profile])
    message = occupancy(5, 1, [0] * 5)
    publisher.publish(message)
    if profile != "latched":
        rig.node.create_timer(1.0, lambda: publisher.publish(message))
    rig.start_planner(**BARE).estimate(0.5, 0.5)
    assert len(rig.plan_to(4.5, 0.5)) == 5
    rig.wait(lambda: publisher.get_subscription_count() == 1, "the spare subscriptions to go")


def test_an_empty_map_and_then_a_good_one(ros):
    ros.estimate(0.5, 0.5)
    ros.send(occupancy(0, 0, []), "map", LATCHED)
    assert not len(ros.plan_to(4.5, 0.5))
    ros.report("empty", code="no_map")
    ros.send_map(grid_with(10, 10))
    assert len(ros.next_path()) == 5


def test_bad_maps_leave_the_last_good_one(ros):
    ros.send_map(grid_with(5, 1))
    ros.estimate(0.5, 0.5)
    adrift = occupancy(1, 1, [0])
    adrift.info.origin.position.x = math.inf
    upside_down = occupancy(1, 1, [0])
    upside_down.info.origin.orientation.x, upside_down.info.origin.orientation.w = 1.0, 0.0
    for message, cause in [
        (occupancy(3, 3, [0] * 8), "need 9 values, not 8"),
        (occupancy(1, 1, [0], 0.0), "not 0.0"),
        (occupancy(1, 1, [0], -1.0), "not -1.0"),
        (occupancy(1, 1, [0], math.nan), "not nan"),
        (occupancy(100_000, 100_000, [0]), "100 million"),
        (upside_down, "tilted by 180°"),
        (adrift, "the origin holds NaN or an infinite"),
    ]:
        ros.send(message, "map")
        ros.report(cause)
        assert cause in ros.log
        assert len(ros.plan_to(4.5, 0.5)) == 5


@pytest.mark.parametrize("odd", [101, -2])
@pytest.mark.parametrize("wall", [100, 1])
def test_an_odd_value_is_an_obstacle_and_the_rest_of_its_map_counts(ros, odd, wall):
    ros.send_map(grid_with(5, 2))
    ros.estimate(0.5, 0.5)
    ros.plan_to(4.5, 0.5)
    ros.send(occupancy(5, 2, [0, 0, wall, 0, 0, 0, 0, odd, 0, 0]), "map")
    ros.report(code="no_path")
    assert ros.log.count("values outside -1 to 100") == 1


def test_patches_follow_their_map_in_being_binary_or_not(ros):
    update = pytest.importorskip("map_msgs.msg").OccupancyGridUpdate
    ros.estimate(0.5, 0.5)
    ros.send(occupancy(5, 1, [0, 0, 1, 0, 0]), "map", LATCHED)
    ros.send(update(x=4, width=1, height=1, data=[100]), "map_updates")
    assert not len(ros.plan_to(3.5, 0.5))
    ros.send(occupancy(5, 1, [0, 0, 1, 0, 100]), "map")
    ros.send(update(x=4, width=1, height=1, data=[0]), "map_updates")
    ros.next_path()
    assert len(ros.plan_to(4.5, 0.5)) == 5
    ros.send(update(x=3, width=1, height=1, data=[120]), "map_updates")
    ros.report(code="no_path")


def test_patches(ros):
    update = pytest.importorskip("map_msgs.msg").OccupancyGridUpdate
    ros.send_map(grid_with(9, 3))
    ros.estimate(0.5, 0.5)
    ros.plan_to(8.5, 0.5)
    ros.send(update(x=4, y=0, width=1, height=2, data=[100, 100]), "map_updates")
    assert ros.next_path()[:, 1].max() == 2.5
    for patch, cause in [
        (update(x=8, y=0, width=2, height=1, data=[100, 100]), "reach outside"),
        (update(x=-1, y=2, width=2, height=1, data=[100, 100]), "(-1, 2)"),
        (update(x=4, y=2, width=2, height=1, data=[100]), "need 2 values"),
    ]:
        ros.send(patch, "map_updates")
        ros.logged(cause)
    assert not ros.paths
    ros.send(update(x=4, y=0, width=1, height=1, data=[0]), "map_updates")
    assert ros.next_path()[:, 1].max() == 0.5


def test_stamps_settle_the_order_of_patches_and_maps(ros):
    update = pytest.importorskip("map_msgs.msg").OccupancyGridUpdate

    def at(second, message):
        message.header.stamp.sec = second
        ros.send(message, "map" if isinstance(message, OccupancyGrid) else "map_updates", LATCHED)

    ros.estimate(0.5, 0.5)
    at(100, occupancy(3, 1, [0, 100, 0]))
    at(99, update(x=1, width=1, height=1, data=[0]))
    assert not len(ros.plan_to(2.5, 0.5))
    at(102, update(x=1, width=1, height=1, data=[100]))
    at(101, occupancy(3, 1, [0, 0, 0]))
    assert not len(ros.plan_to(2.5, 0.5))
    at(103, occupancy(3, 1, [0, 0, 0]))
    assert len(ros.next_path()) == 3


def test_a_failure_follows_the_pose_and_the_map(ros):
    ros.set(robot_radius=0.1)
    ros.send_map(grid_with(20, 9, [(2, ALL), (10, ALL)], 0.1))
    ros.place_robot(0.25, 0.45)
    assert not len(ros.plan_to(1.85, 0.45))
    ros.report(code="start_occupied")
    ros.place_robot(0.45, 0.45)
    ros.report("walled in")
    for speck in (0, 1):
        ros.send_map(
            grid_with(20, 9, [(2, ALL), (10, slice(0, 4)), (10, slice(5, 9)), (0, speck)], 0.1)
        )
        ros.report("too wide")
    assert ros.log.count("too wide") == 1


def test_a_growing_map_keeps_the_route_until_it_is_blocked(ros):
    def slam(*walls):
        grid = grid_with(30, 25, [(slice(14, 17), slice(8, 17)), *walls])
        ros.send_map(Grid(grid.data, 1.0, (-5, -2, 0)))

    ros.send_map(grid_with(21, 21, [(slice(9, 12), slice(6, 15))]))
    ros.place_robot(0.5, 9.5)
    assert ros.plan_to(20.5, 10.5)[:, 1].max() < 15
    slam()
    ros.idle(0.2)
    assert not ros.paths
    for y in (11.5, 8.5, 11.5):
        ros.place_robot(0.5, y)
        path = ros.next_path()
        assert path[0, 1] == y
        assert path[:, 1].max() < 15
    slam((15, slice(0, 9)))
    assert ros.next_path()[:, 1].max() > 15
    slam((15, ALL))
    assert not len(ros.next_path())
    slam((15, ALL), (0, 0))
    slam()
    assert ros.next_path()[-1, :2].tolist() == [20.5, 10.5]

    ros.place_robot(20.4, 10.5)
    ros.report(state="arrived")
    slam((0, 0))
    ros.place_robot(0.5, 0.5)
    assert not ros.paths


def test_replan_always_and_never(ros):
    ros.send_map(grid_with(9, 9))
    ros.place_robot(0.5, 0.5)
    ros.set(replan="always")
    ros.plan_to(8.5, 0.5)
    ros.send_map(grid_with(9, 9, [(8, 8)]))
    assert len(ros.next_path()) == 9
    ros.set(robot_radius=1)
    ros.idle(0.3)
    assert len(ros.paths) == 1
    ros.paths.clear()
    ros.set(replan="never")
    ros.next_path()
    ros.send_map(grid_with(9, 9, [(4, 8)]))
    ros.place_robot(0.5, 5.5)
    assert not ros.paths
    ros.send_map(grid_with(9, 9, [(4, 0)]))
    assert not len(ros.next_path())
    ros.report(state="failed", code="path_blocked")
    ros.send_map(grid_with(9, 9))
    ros.idle(0.2)
    assert not ros.paths


def test_a_flood_of_maps_starves_no_goal_and_ends_on_the_last(ros):
    ros.set(inflation_radius=20)
    ros.estimate(0.5, 0.5)
    rng = np.random.default_rng(0)
    grids = [
        Grid((rng.random((1500, 1500)) < 0.01) * np.arange(1500).clip(0, 1)[:, None] * 100)
        for _ in range(2)
    ]
    messages = [convert.from_grid(Header(frame_id="map"), grid) for grid in grids]
    ros.send(messages[0], "map", LATCHED)
    maps = ros.publisher(OccupancyGrid, "map")
    flood = ros.node.create_timer(
        0.01, lambda: maps.publish(messages[time.monotonic_ns() // 10**7 % 2])
    )
    for x in (5.5, 6.5, 7.5):
        ros.send_goal(x, 0.5)
        ros.wait(
            lambda x=x: any(path.poses[-1].pose.position.x == x for path in ros.paths),
            "the goal's path",
        )
    flood.cancel()
    ros.send_map(grid_with(9, 1, [(3, 0)]))
    ros.report(code="no_path")


def test_tables_arrive_in_the_background(ros):
    ros.send_map(grid_with(300, 300, [(150, slice(0, 290))]))
    ros.estimate(140.5, 5.5)
    ros.set(heuristic="octile")
    ros.plan_to(160.5, 5.5)
    plain = ros.report(code="ok")
    ros.set(heuristic="auto")
    for _ in range(100):
        ros.idle(0.1)
        ros.plan_to(160.5, 5.5)
        if int((latest := ros.report(code="ok"))["expanded"]) < int(plain["expanded"]) / 4:
            break
    assert int(latest["expanded"]) < int(plain["expanded"]) / 4
    assert latest["cost"] == plain["cost"]


def test_a_patch_in_the_wrong_frame_before_the_first_map_is_not_applied(ros):
    update = pytest.importorskip("map_msgs.msg").OccupancyGridUpdate
    for column, frame in ((1, "attic"), (3, "map")):
        header = Header(frame_id=frame, stamp=Time(sec=101))
        ros.send(update(header=header, x=column, width=1, height=1, data=[100]), "map_updates")
    message = occupancy(5, 1, [0] * 5)
    message.header.stamp.sec = 100
    ros.send(message, "map", LATCHED)
    ros.logged("map update refused: it is in 'attic'")
    assert list(ros.latched(OccupancyGrid, "grid_planner/costmap").data) == [0, 0, 0, 100, 0]


def test_a_burst_of_patches_is_all_applied(troubled):
    ros, update = troubled, pytest.importorskip("map_msgs.msg").OccupancyGridUpdate
    patches = ros.publisher(update, "map_updates", QoSProfile(depth=2000))
    costmaps = ros.collect(OccupancyGrid, "grid_planner/costmap")
    with ros.trouble("read_map", "stall") as reached:  # The node reads nothing meanwhile.
        ros.publisher(OccupancyGrid, "map", LATCHED).publish(occupancy(1500, 1, [0] * 1500))
        reached()
        for column in range(1500):
            patches.publish(update(x=column, width=1, height=1, data=[100]))
        ros.idle(0.3)
    ros.wait(lambda: costmaps and min(costmaps[-1].data) == 100, "every patch")
    assert "lost" not in ros.log


def test_patches_that_dds_drops_are_reported_until_the_next_map(ros):
    update = pytest.importorskip("map_msgs.msg").OccupancyGridUpdate
    ros.send_map(grid_with(100, 100))
    patch = update(width=100, height=100, data=[0] * 10_000)
    ros.send(patch, "map_updates", 1)
    with paused(ros.planner):  # The sender's queue of one overflows.
        for _ in range(3000):
            ros.publisher(update, "map_updates").publish(patch)
    ros.send(patch, "map_updates")
    ros.report("map updates were lost")
    ros.send_map(grid_with(100, 100))
    ros.wait(lambda: "lost" not in ros.reports[-1].status[0].message, "the problem to go")

"""Scans and keepout masks, through the node."""

import math

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PointStamped
from lidar import clearance, drawn, ranges, walls_around
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.qos import qos_profile_sensor_data
from rig import occupancy, poses_of
from scanner import ANGLES, Scanner, scan_message
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from grid_planner import Grid
from grid_planner.ros.support import convert
from grid_planner.ros.support.topics import LATCHED

WALLS = walls_around(10, 6)
ROOM = drawn(WALLS, 10, 6)
PALLET, FACE = (4, 2.5, 5, 3.5), (4, 2.5, 4, 3.5)
RADIUS = 0.22 - 1e-6


@pytest.fixture
def ros(rig):
    rig.start_planner()
    rig.costmaps = rig.collect(OccupancyGrid, "grid_planner/costmap", LATCHED)
    return rig


def marks(ros, condition, grid=ROOM):
    """The centres of the obstacles that the map lacks, once they meet the condition."""

    def newest():
        if ros.costmaps:
            shown = convert.to_grid(ros.costmaps[-1])
            points = grid.centres(np.argwhere((shown.data == 100) & (grid.data != 100))[:, ::-1])
            return condition(points) and [points]

    return ros.wait(newest, "marks")[0]


def show(box):
    return lambda points: len(points) > 15 and max(clearance([box], [at]) for at in points) < 0.04


def none(points):
    return not len(points)


def path_that(ros, condition):
    return ros.wait(lambda: ros.paths and condition(poses_of(ros.paths[-1])), "such a path")


def test_a_pallet_that_only_the_lidar_sees(ros):
    ros.send_map(ROOM)
    robot = Scanner(ros, WALLS, (2, 3, 0.5))
    ros.idle(0.2)
    assert clearance([FACE], ros.plan_to(8, 3)) == 0
    robot.boxes.append(PALLET)
    path_that(ros, lambda path: len(path) and clearance([FACE], path) >= RADIUS)
    robot.boxes.pop()
    marks(ros, none)

    robot.boxes.append(PALLET)
    marks(ros, show(PALLET))
    robot.sends_scans = False
    ros.report("the scan from 'base_link'", state="following")
    assert ros.trigger("grid_planner/clear_obstacles").message == "forgot 20 marked cells"
    marks(ros, none)

    for off, on in (
        ({"use_scan": False}, {"use_scan": True}),
        ({"map_type": "costmap"}, {"map_type": "occupancy"}),
    ):
        robot.sends_scans = True
        marks(ros, show(PALLET))
        ros.report(problems="")
        assert ros.set(**off).successful
        marks(ros, none)
        ros.wait(lambda: not robot.scans.get_subscription_count(), "the subscription to end")
        assert ros.set(**on).successful


def test_a_scan_is_placed_by_the_pose_at_its_stamp(ros):
    ros.send_map(ROOM)
    robot = Scanner(ros, [*WALLS, PALLET], (2, 3, 0))
    robot.timer.cancel()
    robot.send_pose((1, 3, -1), Time(sec=100))
    robot.send_pose((3, 3, 1), Time(sec=102))
    ros.idle(0.3)
    robot.send_scan((1.5, 3, -0.5), Time(sec=100, nanosec=500_000_000))
    marks(ros, show(PALLET))

    robot.send_pose((3, 3, 1), Time(sec=103))
    robot.send_scan((2, 3, 0), Time(sec=90))
    ros.report("its stamp is older than the poses")


def test_scans_that_cannot_be_used_say_why(ros):
    ros.send_map(ROOM)
    robot = Scanner(ros, [*WALLS, PALLET], (2, 3, 0))
    robot.frame = "laser"
    ros.report("no transform from 'laser' to 'base_link'")
    robot.sends_scans = False
    robot.scans.publish(scan_message([1.0, 1.0], Header(), range_max=0.0))
    ros.report("range_max 0")
    marks(ros, none)


def test_an_estimate_places_scans_until_the_next_one(ros):
    ros.send_map(ROOM)
    ros.estimate(2, 3, 1.0)
    message = scan_message(
        ranges([*WALLS, PALLET], 2, 3, 1.0 + ANGLES), Header(frame_id="/base_link")
    )
    ros.send(message, "scan", 10)
    marks(ros, show(PALLET))
    ros.estimate(2, 2, 0)
    marks(ros, none)


def test_marks_out_of_sight_are_forgotten_once_for_each_goal(ros):
    walls = [*WALLS, (5, 0, 5.2, 1), (5, 2, 5.2, 4), (5, 5, 5.2, 6)]
    south, north, grid = (4, 1.5, 0), (4, 4.5, 0), drawn(walls, 10, 6)
    ros.send_map(grid)
    robot = Scanner(ros, [*walls, (5, 1, 5.2, 2), (5, 4, 5.2, 5)], south, range_max=2.0)
    marks(ros, len, grid)
    assert len(ros.plan_to(8, 3))

    def only_through(y):
        return lambda path: len(path) and abs(path[abs(path[:, 0] - 5.1).argmin(), 1] - y) < 0.5

    robot.pose = north
    ros.report("out of sight were forgotten", state="following")
    path_that(ros, only_through(1.5))
    robot.pose = south
    ros.report("scanned obstacles close the way", code="no_path")
    assert only_through(4.5)(ros.plan_to(8, 3))
    assert "forgotten" in ros.report(state="following")["notes"]


def test_masks(ros):
    zone, mask = (4, 0, 6, 4), Grid(np.full((8, 4), 100), 0.5, (4, 0))
    ros.send_map(mask, topic="keepout_filter_mask")
    ros.send_map(ROOM)
    ros.place_robot(1, 1)
    assert clearance([zone], ros.plan_to(9, 1)) >= RADIUS

    ros.send(occupancy(2, 2, [100]), "keepout_filter_mask")
    ros.report("keepout mask refused: 2×2 cells need 4 values")
    ros.send_map(Grid([[0]]), "attic", "keepout_filter_mask")
    ros.report("the keepout mask is not in force")
    assert not len(ros.plan_to(5, 2))
    ros.report("is in a keepout zone", code="goal_occupied")

    ros.place_robot(4.8, 2)
    assert ros.plan_to(9, 1)[:, 0].min() < 4
    assert "the start is in a keepout zone" in ros.report(state="following")["notes"]
    ros.place_robot(1, 1)
    ros.send(occupancy(5, 2, [0, 0, 1, 0, 0, 0, 0, 120, 0, 0], 2.0), "keepout_filter_mask")
    ros.report("the keepout mask holds values outside")
    assert clearance([zone], ros.plan_to(9, 1)) >= RADIUS
    ros.send_map(Grid([[0]]), topic="keepout_filter_mask")
    path_that(ros, lambda path: len(path) and clearance([zone], path) == 0)


def test_a_robot_drives_through_what_its_growing_map_lacks(rig):
    """The robot follows each path blindly, by a pose that is off by up to 4 cm and 0.6°.

    Its body has a radius of 0.22 m. `robot_radius` allows for that error.
    """
    walls = [*walls_around(16, 8), (5, 0, 5.2, 3.4), (5, 4.6, 5.2, 8), (11, 2, 11.2, 8)]
    unmapped = [(2.6, 3.2, 3.4, 4.6), (7, 2.6, 7.8, 4.4), (9, 1.9, 9.15, 2.05), (12.6, 2, 14, 2.8)]
    sudden, goal = (12.6, 4.2, 14.6, 4.6), (14, 6.5)
    rng, world = np.random.default_rng(0), drawn(walls, 16, 8)
    known = np.zeros(world.data.shape, bool)
    y, x = (np.indices(known.shape) + 0.5) * 0.05

    def map_what_is_near():
        known[np.hypot(x - robot.pose[0], y - robot.pose[1]) < 3] = True
        rows, columns = (np.flatnonzero(known.any(axis=axis)) for axis in (1, 0))
        data = np.where(known, world.data, -1)[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        grid = Grid(data, 0.05, (0.05 * columns[0], 0.05 * rows[0]))
        rig.send_map(grid)
        shapes.add(data.shape)

    rig.start_planner(unknown_margin=11, unknown_cost=2, robot_radius=0.28)
    robot, shapes = Scanner(rig, walls + unmapped, (1, 4, 0), range_max=6.0), set()
    robot.timer.cancel()
    map_what_is_near()
    robot.send()
    rig.send_goal(*goal)
    rig.wait(lambda: rig.paths, "a path")

    error, track = np.zeros(3), [robot.pose]
    for step in range(1500):
        if step % 25 == 24:
            map_what_is_near()
        if robot.pose[0] > 12 and sudden not in robot.boxes:
            robot.boxes.append(sudden)
        error = np.clip(
            error + rng.normal(0, (0.008, 0.008, 0.003)), *np.outer((-1, 1), (0.028, 0.028, 0.01))
        )
        robot.send(error, rng.normal(0, 0.01, len(ANGLES)))
        rig.idle(0.015)
        rig.trigger("grid_planner/replay/restart")  # The robot waits for a node on a busy machine.
        if "reached its goal" in rig.log:
            break
        if rig.paths and len(path := poses_of(rig.paths[-1])[:, :2] @ (1, 1j)):
            believed = complex(*np.add(robot.pose, error)[:2])
            ahead = path[min(abs(path - believed).argmin() + 3, len(path) - 1)] - believed
            move = ahead * min(0.06 / abs(ahead), 1)
            robot.pose = robot.pose[0] + move.real, robot.pose[1] + move.imag, np.angle(move)
            track.append(robot.pose)
        del rig.paths[:-1]
    assert math.dist(robot.pose[:2], goal) < 0.3
    assert clearance(robot.boxes, track) > 0.22
    assert len(shapes) > 3


def test_a_lidar_upside_down_on_a_turning_robot_through_tf(ros):
    pytest.importorskip("tf2_ros")
    from test_tf import TFMessage, transform

    mount = transform("base_link", "laser", 0.3, 0.1)
    mount.transform.rotation.x, mount.transform.rotation.w = 1.0, 0.0
    ros.send(TFMessage(transforms=[mount, transform("map", "odom", 1, 1)]), "tf_static", LATCHED)
    ros.send_map(ROOM)
    ros.publisher(type(scan_message([], Header())), "scan", qos_profile_sensor_data)
    for second, yaw in ((100, 0.0), (101, 1.0)):
        moved = transform("odom", "base_link", 1, 2, yaw)
        moved.header.stamp.sec = second
        ros.send(TFMessage(transforms=[moved]), "tf")

    yaws = 0.4 + 0.1 * np.linspace(0, 1, len(ANGLES))
    lidar = 2 + 3j + (0.3 + 0.1j) * np.exp(1j * yaws)
    header = Header(frame_id="laser", stamp=Time(sec=100, nanosec=400_000_000))
    message = scan_message(ranges([*WALLS, PALLET], lidar.real, lidar.imag, yaws - ANGLES), header)
    message.time_increment = 0.1 / (len(ANGLES) - 1)
    ros.send(message, "scan")
    marks(ros, show(PALLET))

    ros.trigger("grid_planner/clear_obstacles")
    ros.send_map(Grid([[100]], 1.0, (5, 1)), "odom", "keepout_filter_mask")
    marks(ros, show((6, 2, 7, 3)))


def test_the_sandboxs_robot_drives_round_a_crate_that_is_not_on_its_map(ros, tmp_path):
    (tmp_path / "hall.txt").write_text("........\n" * 2 + "S.......\n" + "........\n" * 2)
    hall, crate = Grid(np.zeros((5, 8))), (4, 2, 5, 3)
    maps, track = ros.collect(OccupancyGrid, "map", LATCHED), ros.collect(Odometry, "odom")
    ros.start("sandbox_node", map=tmp_path / "hall.txt", brush="crate", speed=3)
    ros.send(PointStamped(point=Point(x=4.5, y=2.5)), "clicked_point")
    assert marks(ros, len, hall).tolist() == [[4.5, 2.5]]
    assert ros.latched(MarkerArray, "sandbox/unmapped").markers[-1].ns == "crates"
    ros.send_goal(7.5, 2.5)
    ros.report(state="arrived")
    assert clearance([crate], [convert.planar(each.pose.pose) for each in track]) > 0.2
    assert not any(any(each.data) for each in maps)

    ros.set("sandbox", lidar_range=0)  # So nothing is seen clear.
    ros.trigger("sandbox/undo_edits")
    marks(ros, none, hall)

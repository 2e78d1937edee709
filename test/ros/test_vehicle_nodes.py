"""A vehicle, through the nodes."""

import numpy as np
import pytest
import vehicle_oracle as oracle
from lidar import drawn, walls_around
from nav_msgs.msg import Odometry
from rig import poses_of
from scanner import Scanner
from vehicles import BODY

from grid_planner.maps import generate
from grid_planner.ros.support.convert import planar

CAR = {"algorithm": "hybrid_astar", "minimum_turning_radius": 0.8, "allow_reverse": True}


def test_the_sandbox_parks_a_car(rig):
    rig.start_planner(**CAR)
    assert rig.set(footprint=str([list(corner) for corner in BODY])).successful
    assert "crosses" in rig.set(footprint="[[1, 1], [-1, -1], [1, -1], [-1, 1]]").reason
    rig.watch_markers()
    odometry = rig.collect(Odometry, "odom")
    rig.start("sandbox_node", map="car_park", keeps_heading=True, speed=3.0)
    rig.wait(lambda: odometry, "the robot")
    goal = 5.35, 0.6, 0.0
    path = rig.plan_to(*goal)
    assert oracle.reversals(path) > 0
    assert {"tree", "body"} <= rig.layers(lambda layers: "reverse" in layers).keys()
    rig.report(state="arrived")
    rig.wait(lambda: planar(odometry[-1].pose.pose) == pytest.approx(goal), "the car to park")
    grid, passed = generate.car_park(), np.array([planar(each.pose.pose) for each in odometry])
    walls = oracle.Walls(grid.data == 100, np.divide(BODY, grid.resolution))
    assert not walls.overlaps(oracle.in_cells(grid, passed)).any()


def test_a_scanned_post_under_a_corner_of_the_body_moves_the_path(rig):
    boxes, post = walls_around(10, 6), (5, 3.25, 5.2, 3.45)
    grid = drawn(boxes, 10, 6)
    rig.start_planner(**CAR, inflation_radius=0.0)
    rig.set(footprint=str([list(corner) for corner in BODY]))
    rig.send_map(grid)
    robot = Scanner(rig, boxes, (2, 3, 0.0))
    rig.idle(0.2)
    assert rig.plan_to(8, 3, 0)[:, 1] == pytest.approx(3)
    robot.boxes.append(post)
    solid = np.zeros(grid.data.shape, bool)
    solid[65:69, 100] = True  # The post's near face.
    walls = oracle.Walls(solid, np.divide(BODY, grid.resolution))

    def is_clear():
        path = poses_of(rig.paths[-1]) if rig.paths else []
        return len(path) and walls.is_clear(oracle.in_cells(grid, path))

    rig.wait(is_clear, "a path past the post")

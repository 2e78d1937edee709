"""A simulated car and cart follow their paths, and the pictures show them."""

import json
import math
import shutil
import subprocess
import sys

import numpy as np
import pytest
import vehicle_oracle as oracle
import yaml
from samples import ROOT
from vehicles import BODY, CAR, REVERSING_CAR, VEHICLES, check, driven, kerb, room, walls_of

from grid_planner import Grid, Planner
from grid_planner.attempt import Attempt
from grid_planner.errors import GoalOccupied, NoPath
from grid_planner.maps import generate
from grid_planner.query import Query
from grid_planner.render import palette
from grid_planner.render.image import Sheet
from grid_planner.render.playback import Playback
from grid_planner.render.scene import Scene
from grid_planner.render.vehicle import arcs
from grid_planner.sandbox import Vehicle
from grid_planner.settings import Settings

START = (*generate.ENTRANCE, 0)
# Into a gap at the kerb, into a bay, out of the dead end backwards, and through the shed's door.
TOUR = [(5.1, 0.6, 0), (4.8, 4.55, math.pi / 2), (14, 8.7, math.pi), (14, 5.4, math.pi / 2)]


def preset(name):
    values = yaml.safe_load((ROOT / "config" / f"{name}.yaml").read_text())["/**"][
        "ros__parameters"
    ]
    return {key: value for key, value in values.items() if key in Settings.options()}


def steer(poses, pose, tightest, rng):
    """Follow a path by feedback, with wheels that slip. Returns every pose that was passed."""
    passed = [np.array(pose)]
    for target, length, _, turn in zip(poses[1:], *oracle.moves(poses), strict=True):
        for _ in range(40):
            x, y, yaw = passed[-1]
            error = complex(x - target[0], y - target[1]) * np.exp(-1j * target[2])
            askew = oracle.wrapped(yaw - target[2])
            if abs(length) < 1e-9:
                left, move = abs(askew), (0, np.clip(-askew, -0.03, 0.03))
            else:
                gear = np.sign(length)
                left, curve = -gear * error.real, turn / length
                askew += curve * gear * left
                curve = np.clip(curve - 16 * error.imag - 8 * gear * askew, -tightest, tightest)
                move = gear * min(left, 0.01) * np.array([1, curve])
            if left < 1e-3:
                break
            passed.append(driven(passed[-1], [move * rng.normal(1, 0.03, 2)])[-1])
    return np.array(passed)


@pytest.mark.parametrize("name", ["car", "cart"])
def test_a_controller_follows_the_paths_with_no_contact(name):
    settings, grid, rng = preset(name), generate.car_park(), np.random.default_rng(0)
    walls = walls_of(Planner(grid, **settings))
    # As the manual advises: a margin of 3 cm on the body, and a tenth more lock than is planned.
    corners = np.array(json.loads(settings["footprint"]))
    planner = Planner(grid, **settings | {"footprint": corners + 0.03 * np.sign(corners)})
    tightest = 1.1 / (planner.settings.minimum_turning_radius or 0.1)
    pose = START
    for goal in TOUR:
        passed = steer(planner.plan(pose, goal).poses, pose, tightest, rng)
        pose = tuple(passed[-1].tolist())
        assert not walls.overlaps(oracle.in_cells(grid, passed)).any()
        assert math.dist(pose[:2], goal[:2]) < 0.03
        assert abs(oracle.wrapped(pose[2] - goal[2])) < 0.05


@pytest.mark.parametrize("name", ["car", "cart"])
def test_the_sandbox_drives_as_a_vehicle_through_replans(name):
    planner, robot = Planner(generate.car_park(), **preset(name)), Vehicle(*generate.ENTRANCE)
    passed = [robot.pose]
    for goal in TOUR:
        plan = None
        for tick in range(1000):
            if tick % 25 == 0:
                plan = planner.plan(robot.pose, goal, previous=plan)
                robot.follow(plan.poses, lag=0.5)
            robot.drive(0.04)
            if robot.pose == passed[-1]:
                break
            passed.append(robot.pose)
        assert robot.pose == pytest.approx(goal, abs=0.01)
    poses = oracle.in_cells(planner.grid, np.array(passed))
    assert not walls_of(planner).overlaps(poses).any()
    assert abs(oracle.moves(poses)[1]).max() < 0.1


@pytest.mark.parametrize("vehicle", VEHICLES.values(), ids=VEHICLES)
def test_keepout_zones_are_solid_and_are_named(vehicle):
    zone = np.zeros((40, 60), np.int8)
    zone[:25, 22:38] = 100
    planner = Planner(room(12, 8), keepout=Grid(zone, 0.2), **vehicle)
    start, goal = (2, 2, 0), (10, 2, 0)
    assert check(planner, planner.plan(start, goal), start, goal).poses[:, 1].max() > 5.3
    with pytest.raises(GoalOccupied, match="overlaps a keepout zone"):
        planner.plan(start, (6, 2, 0))
    inside = planner.plan((6.8, 2, 0), goal)
    assert "keepout zone" in check(planner, inside, (6.8, 2, 0), goal, leaves=True).notes[0]
    zone[:, 22:38] = 100
    planner.update(keepout=Grid(zone, 0.2))
    with pytest.raises(NoPath, match="keepout zones close the way"):
        planner.plan(start, goal)


def test_pictures_show_the_tree_the_body_and_where_it_reverses():
    grid, start, goal = kerb()
    attempt = Attempt.run(Planner(grid, **REVERSING_CAR).snapshot, Query(start, [goal]))
    scene, trace = Scene.of(attempt), attempt.trace()
    assert trace.steps == attempt.plan.search.expanded
    backwards = oracle.moves(attempt.plan.poses)[0] < 0
    assert sum(len(stretch) - 1 for stretch in scene.drive.reverse) == backwards.sum() > 0
    assert grid.to_metres(scene.drive.bodies[0][:-1]) == pytest.approx(np.add(BODY, start[:2]))
    assert arcs(trace.tree, slice(None))[:, -1] == pytest.approx(trace.tree.poses[:, :2])

    def count(step, colour):
        return Sheet([scene]).svg([Playback(trace).frame(step)]).count(f'"{palette.css(colour)}" s')

    assert count(50, palette.TREE) == 50 + 1  # One is in the legend.
    assert count(trace.steps, palette.REVERSE) == len(scene.drive.reverse) + 1
    assert count(trace.steps, palette.BODY) == len(scene.drive.bodies) + 1


def test_a_picture_marks_where_the_search_got_stuck():
    grid, start, goal = kerb()
    scene = Scene.of(Attempt.run(Planner(grid, **CAR).snapshot, Query(start, [goal])))
    assert grid.to_metres(scene.gap) == pytest.approx(goal[:2])


def test_the_command_line_takes_yaws(tmp_path):
    shutil.copy(ROOT / "examples" / "rooms.txt", tmp_path)
    words = "plan --start 3.5 3.5 -1.5 rooms.txt --goal 36.5 21.5 --goal-yaw 3 --json"
    more = "--algorithm hybrid_astar --image car.html"
    command = [sys.executable, "-m", "grid_planner", *words.split(), *more.split()]
    poses = json.loads(subprocess.check_output(command, cwd=tmp_path))["poses"]
    assert (poses[0], poses[-1]) == ([3.5, 3.5, -1.5], [36.5, 21.5, 3])

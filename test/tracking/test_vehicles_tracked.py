"""For a vehicle, arriving and straying count the heading."""

import math

import pytest
from stage import Stage
from vehicles import CART, REVERSING_CAR, kerb, room

from grid_planner.settings import Settings


def following(grid, start, goal, vehicle, **tracking):
    stage = Stage(**tracking)
    stage.settings = Settings(**vehicle)
    stage.set_map(grid)
    stage.place_robot(*start[:2], yaw=start[2])
    stage.set_goal(*goal[:2], yaw=goal[2])
    stage.settle()
    return stage


@pytest.mark.parametrize(("vehicle", "state"), [(CART, "following"), ({}, "arrived")])
def test_on_the_goal_but_facing_away(vehicle, state):
    stage = following(room(8, 8), (4, 4, 0), (4, 4, 2), vehicle)
    assert stage.state == (state, "ok")
    stage.place_robot(4, 4, yaw=1.9 - math.tau)
    assert (stage.state, len(stage.published)) == (("arrived", "ok"), 1)


@pytest.mark.parametrize(("vehicle", "paths"), [(CART, 2), ({}, 1)])
def test_on_the_path_but_facing_away(vehicle, paths):
    stage = following(room(8, 8), (2, 4, 0), (6, 4, 0), vehicle)
    for yaw in (0.5, 2.0):
        stage.place_robot(2, 4, yaw=yaw)
        stage.settle()
    assert len(stage.published) == paths
    assert stage.plan.poses[0, 2] == (2.0 if vehicle else 0)


@pytest.mark.parametrize("replan", ["when_needed", "always"])
def test_changing_maps_do_not_interrupt_parking(replan):
    grid, start, goal = kerb(1.45)
    stage = following(grid, start, goal, REVERSING_CAR, replan=replan)
    first = stage.plan
    for number, (x, y, yaw) in enumerate(first.poses[::3].tolist()):
        stage.place_robot(x, y, yaw=yaw)
        grid.data[50, 150] = 100 * (number % 2)
        stage.set_map(grid)
        stage.settle()
    stage.place_robot(*goal[:2])
    assert stage.state == ("arrived", "ok")
    assert all(plan.kept for plan in stage.published[1:])

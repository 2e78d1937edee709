"""Replanning for a vehicle: manoeuvres get finished, and sides are kept."""

import math

import numpy as np
import pytest
import vehicle_oracle as oracle
from vehicles import CAR, CART, REVERSING_CAR, check, driven, kerb, room

from grid_planner import Planner

TRIPS = {
    "parking": (*kerb(), REVERSING_CAR),
    "three-point turn": (room(8, 2.1), (4, 0.55, 0), (2, 1.5, math.pi), REVERSING_CAR),
    "u-turn": (room(8, 6), (3, 2, 0), (3, 3.6, math.pi), CAR),
    "cart": (room(8, 6, (4, 0, 4.1, 3), (4, 3.9, 4.1, 6)), (2, 1, 3), (6, 1, 0), CART),
}


@pytest.mark.parametrize("noise", [0, 0.002])
@pytest.mark.parametrize("trip", TRIPS.values(), ids=TRIPS)
def test_a_robot_that_replans_all_the_way_finishes_its_manoeuvre(trip, noise):
    grid, pose, goal, vehicle = trip
    planner, rng = Planner(grid, **vehicle), np.random.default_rng(0)
    first = plan = planner.plan(pose, goal)
    lengths = []
    while len(plan.poses) > 4 and len(lengths) < 600:
        steps, _, turns = oracle.moves(plan.poses[:4])
        lengths += steps.tolist()
        end = driven(pose, np.column_stack([steps, turns]))[-1]
        pose = tuple((end + rng.normal(0, noise, 3)).tolist())
        plan = planner.plan(pose, goal, previous=plan)
        check(planner, plan, pose, None if noise else goal, leaves=True)
        assert noise or plan.kept
    lengths = np.array(lengths)
    gears = np.sign(lengths[abs(lengths) > 1e-6])
    assert np.count_nonzero(np.diff(gears)) <= oracle.reversals(first.poses)
    assert abs(lengths).sum() < first.length + 0.3
    assert math.dist(plan.poses[-1, :2], goal[:2]) < 0.05


@pytest.mark.parametrize("inflation", [0.7, 0])
def test_a_box_that_shifts_does_not_flip_the_side(inflation):
    planner = Planner(room(10, 6), **CAR, inflation_radius=inflation)
    start, goal, plan, sides = (1, 3, 0), (9, 3, 0), None, set()
    for shift in (0.15, -0.15, 0.15, -0.15):
        planner.update(room(10, 6, (4.5, 2.6 + shift, 5.5, 3.4 + shift)))
        plan = check(planner, planner.plan(start, goal, previous=plan), start, goal)
        sides.add(plan.poses[len(plan.poses) // 2, 1] > 3)
    assert len(sides) == 1
    assert plan.kept
    assert (planner.plan(start, goal).poses[len(plan.poses) // 2, 1] > 3) not in sides


def test_a_route_gives_way_to_a_much_better_one_or_to_a_wall():
    start, goal = (1, 1.5, 0), (9, 1.5, 0)
    planner = Planner(room(10, 8, (4.5, 0, 5.5, 6)), **CAR)
    round_about = planner.plan(start, goal)
    planner.update(room(10, 8, (4.5, 3, 5.5, 6)))
    direct = planner.plan(start, goal, previous=round_about)
    assert (direct.kept, direct.unchanged, round(direct.length)) == (False, False, 8)
    planner.update(room(10, 8, (4.5, 0, 5.5, 6)))
    assert not check(planner, planner.plan(start, goal, previous=direct), start, goal).kept


def test_a_route_that_a_new_box_grazes_gains_room():
    start, goal, planner = (1, 3, 0), (29, 3, 0), Planner(room(30, 6), **CAR)
    old = planner.plan(start, goal)
    planner.update(room(30, 6, (14, 3.35, 16, 4)))
    new = check(planner, planner.plan(start, goal, previous=old), start, goal)
    assert not new.unchanged
    assert new.poses[abs(new.poses[:, 0] - 15).argmin(), 1] < 2.8


def test_a_path_for_another_vehicle_is_not_kept():
    grid, start, goal = room(12, 8), (7, 4, 0), (5, 4, 0)
    backwards = Planner(grid, **REVERSING_CAR).plan(start, goal)
    for settings in (CAR, {}):
        assert not Planner(grid, **settings).plan(start, goal, previous=backwards).kept

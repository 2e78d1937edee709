"""A map's memory comes back as soon as nothing uses it, however its last request ended."""

import gc
from contextlib import suppress
from threading import Event

import numpy as np
import pytest
from census import count_maps
from lidar import drawn

from grid_planner import Grid, InputError, Planner, PlanningError
from grid_planner.algorithms import ALGORITHMS
from grid_planner.attempt import Attempt
from grid_planner.query import Query

ROOM = drawn([(8, 0, 8.5, 6), (0, 4, 6, 4.2), (0, 5, 6, 5.2)], 10, 6)
ZONE = Grid(np.full((2, 2), 100), 1.0, (3, 1))
CAR = {"algorithm": "hybrid_astar", "minimum_turning_radius": 1.0}
CASES = {  # Settings, start, goal and the error's code.
    "a path": ({}, (1, 1), (7, 1), None),
    "out of a zone": ({"keepout": ZONE}, (4, 2), (7, 1), None),
    "start off the map": ({}, (-1, 1), (7, 1), "start_outside_map"),
    "goal off the map": ({}, (1, 1), (11, 1), "goal_outside_map"),
    "start in a wall": ({"tolerance": 0}, (8.25, 1), (7, 1), "start_occupied"),
    "goal in a wall": ({"tolerance": 0}, (1, 1), (8.25, 1), "goal_occupied"),
    "goal in a zone": ({"keepout": ZONE}, (1, 1), (4, 2), "goal_occupied"),
    "walled in": ({}, (1, 1), (9.5, 1), "no_path"),
    "walled in, from a zone": ({"keepout": ZONE}, (4, 2), (9.5, 1), "no_path"),
    "no room to turn": (CAR, (1, 1, 0), (0.5, 4.6, 0), "no_path"),
    "too slow": ({"max_planning_time": 1e-6}, (1, 1), (7, 1), "timeout"),
}


@pytest.fixture(autouse=True)
def nothing_is_left():
    gc.collect()
    gc.disable()
    try:
        before = count_maps()
        yield
        assert count_maps() == before
    finally:
        gc.enable()


@pytest.mark.parametrize("case", CASES)
def test_after_a_plan(case):
    settings, start, goal, _ = CASES[case]
    with suppress(PlanningError):
        Planner(ROOM, **settings).plan(start, goal)


@pytest.mark.parametrize("case", CASES)
def test_after_an_attempt_that_was_kept(case):
    settings, start, goal, code = CASES[case]
    attempt = Attempt.run(Planner(ROOM, **settings).snapshot, Query(start, [goal]))
    assert attempt.summary
    assert getattr(attempt.result, "code", None) == code


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_after_a_drive(algorithm):
    planner, plan = Planner(drawn([(14, 2, 15, 28)], 30, 30), algorithm=algorithm), None
    planner.prepare()
    for step in range(6):
        planner.patch(60 + 9 * step, 280, np.full((6, 6), 100))
        plan = planner.plan((1 + step / 2, 15), (28, 15), previous=plan)
    assert planner.snapshot.retrace(plan).cost > 0


def test_after_a_cancel():
    (cancel := Event()).set()
    attempt = Attempt.run(Planner(ROOM).snapshot, Query((1, 1), [(7, 1)]), cancel)
    assert attempt.result.code == "cancelled"


@pytest.mark.parametrize("call", ["plan", "check_heuristic"])
def test_after_a_heuristic_has_failed(call):
    planner = Planner(ROOM, heuristic=lambda cell, goal: "far")
    with pytest.raises(InputError, match="must return a number"):
        planner.plan((1, 1), (7, 1)) if call == "plan" else planner.check_heuristic((20, 20))

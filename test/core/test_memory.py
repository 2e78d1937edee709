"""Old maps are freed however their last request ended, and guides keep to `table_memory`."""

import gc
import tracemalloc
from contextlib import suppress
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest
from census import count_maps
from lidar import drawn

from grid_planner import Grid, InputError, Planner, PlanningError
from grid_planner.algorithms import ALGORITHMS
from grid_planner.attempt import Attempt
from grid_planner.graph.goal_tree import GoalTree
from grid_planner.query import Query
from grid_planner.saved import SavedRequest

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


def winding():
    """A map on which a search without a guide closes most cells."""
    return drawn([(5, 0, 5.2, 27), (15, 3, 15.2, 30), (25, 0, 25.2, 27), (8, 8, 9, 9)], 30, 30)


def trees_after_replans(planner):
    for goal in (28, 1), (28, 5), (28, 9):
        plan = None
        for _ in range(12):
            plan = planner.plan((1, 1), goal, previous=plan)
    return sum(type(each) is GoalTree for each in gc.get_objects())


def test_new_tables_take_the_place_of_stale_ones():
    planner = Planner(winding(), table_memory=20)
    tracemalloc.start()
    planner.prepare()
    planner.patch(160, 160, np.zeros((20, 20)))
    tracemalloc.reset_peak()
    planner.prepare()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not planner.lacks_tables
    assert peak < 24e6  # With the patched copy of the map.


@pytest.mark.parametrize(
    ("megabytes", "prepared", "trees"), [(3, False, 0), (4, False, 1), (7, False, 2), (8, True, 1)]
)
def test_goal_trees_share_the_budget_with_tables(megabytes, prepared, trees):
    planner = Planner(winding(), table_memory=megabytes, replan_margin=0)
    if prepared:
        planner.prepare()
        planner.patch(160, 160, np.zeros((20, 20)))
    assert trees_after_replans(planner) == trees


def test_there_are_no_goal_trees_while_tables_are_built():
    planner, counts = Planner(winding(), table_memory=7, replan_margin=0), []

    def meanwhile():
        counts[:] = counts or [trees_after_replans(planner)]

    assert trees_after_replans(planner) == 2
    planner.prepare(cancel=SimpleNamespace(is_set=meanwhile))
    assert counts == [0]


@pytest.mark.parametrize("algorithm", ["astar", "jps"])
@pytest.mark.parametrize("is_stale", [False, True])
def test_a_plan_is_drawn_and_replayed_after_its_tables_have_gone(algorithm, is_stale, tmp_path):
    planner = Planner(winding(), algorithm=algorithm, table_memory=20, replan_margin=0)
    tracemalloc.start()
    planner.prepare()
    previous = planner.plan((1, 1), (28, 1))
    if is_stale:
        planner.patch(160, 160, np.zeros((20, 20)))
    attempt = Attempt.run(planner.snapshot, Query((1, 2), [(28, 1)], previous))
    request = SavedRequest.of(attempt)
    before = tracemalloc.get_traced_memory()[0]
    for table in planner.tables:
        table.release()
    freed = before - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert freed > 0.9 * planner.tables.nbytes
    assert attempt.trace().cost == pytest.approx(attempt.plan.cost, rel=1e-4)
    loaded = SavedRequest.load(request.save(tmp_path))
    assert loaded.snapshot.plan(loaded.query).expanded == attempt.plan.expanded

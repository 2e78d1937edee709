"""The planner as an object: threads, pickling, queries and floods."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import bare, cluttered, grid_with, passable_pair

from grid_planner import Grid, Planner, PlanningError
from grid_planner.query import Query
from grid_planner.settings import CostSettings, PathSettings, Settings
from grid_planner.snapshot import Snapshot

ALL = slice(None)


def hold_first_call(monkeypatch, method):
    """Events for when the first call of a snapshot's method has its result, and to let it go on."""
    entered, release, original = threading.Event(), threading.Event(), getattr(Snapshot, method)

    def held(*arguments):
        result = original(*arguments)
        if not entered.is_set():
            entered.set()
            assert release.wait(30)
        return result

    monkeypatch.setattr(Snapshot, method, held)
    return entered, release


@pytest.mark.parametrize(
    ("method", "change"),
    [
        ("build_tables", lambda planner: planner.prepare()),
        ("with_tables", lambda planner: planner.prepare()),
        ("with_tables", lambda planner: planner.drop_stale_tables()),
        ("updated", lambda planner: planner.update(tolerance=0.5)),
    ],
)
def test_a_wall_is_not_lost_to_another_threads_change(monkeypatch, method, change):
    planner = bare(grid_with(9, 9))
    entered, release = hold_first_call(monkeypatch, method)
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(change, planner)
        assert entered.wait(30)
        second = pool.submit(planner.update, grid_with(9, 9, [(4, ALL)]))
        threading.Timer(0.1, release.set).start()
    first.result(), second.result()
    with pytest.raises(PlanningError, match="walled in"):
        planner.search((0, 0), (8, 0))
    assert planner.settings.tolerance == (0.5 if method == "updated" else 0)


@pytest.mark.parametrize("algorithm", ["astar", "jps"])
def test_a_planner_and_its_plans_can_be_pickled(algorithm):
    planner = Planner(grid_with(60, 60, [(30, slice(0, 50))], 0.1), algorithm=algorithm)
    planner.prepare()
    plan = planner.plan((1, 1), (5, 1))
    twin, previous = pickle.loads(pickle.dumps((planner, plan)))
    assert (twin.settings, twin.lacks_tables) == (planner.settings, False)
    assert np.array_equal(twin.plan((1, 1), (5, 1)).poses, plan.poses)
    assert twin.plan((1, 1), (5, 1), previous=previous).kept
    twin.update(grid_with(60, 60, resolution=0.1))
    assert twin.plan((1, 1), (5, 1)).length < 4.1 < planner.plan((1, 1), (5, 1)).length


def test_a_snapshot_outlives_updates_and_overrides():
    planner = bare(grid_with(9, 1))
    snapshot = planner.snapshot
    planner.update(grid_with(9, 1, [(8, 0)]))
    assert snapshot.plan(Query((0.5, 0.5), [(8.5, 0.5)])).length == 8
    moved = Query((0.5, 0.5), [(8.5, 0.5)], overrides={"tolerance": 1})
    assert planner.snapshot.plan(moved).length == 7
    assert planner.settings.tolerance == 0


def test_a_setting_redoes_only_what_its_group_feeds():
    planner = Planner(grid_with(9, 9))
    snapshot = planner.snapshot
    planner.update(grid_with(9, 9), smooth=True)
    assert planner.snapshot is snapshot
    planner.update(smooth=False, algorithm="bfs")
    assert planner.costmap is snapshot.costmap
    assert planner.settings.part(CostSettings) == Settings().part(CostSettings)
    assert planner.settings.part(PathSettings) != Settings().part(PathSettings)


@given(
    seed=st.integers(0, 2**32),
    shape=st.sampled_from([(1, 9), (24, 31), (140, 150)]),
    connectivity=st.sampled_from([4, 8]),
    multiplier=st.sampled_from([0, 0.01, 2, 100]),
)
def test_a_flood_matches_scipy(seed, shape, connectivity, multiplier):
    rng = np.random.default_rng(seed)
    planner = Planner(
        Grid(cluttered(rng, *shape), 0.1),
        connectivity=connectivity,
        cost_travel_multiplier=multiplier,
        robot_radius=0.1,
        inflation_radius=rng.choice([0, 0.3]),
    )
    assume(pair := passable_pair(rng, planner))
    expected = oracle.distances(oracle.weights(planner), pair[0], connectivity)
    np.testing.assert_allclose(planner.flood(pair[0]), expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("start", "code"),
    [((3, 0), "start_outside_map"), ((1, 1), "start_occupied"), ((0, 0), "cancelled")],
)
def test_a_flood_that_cannot_run(start, code):
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(PlanningError) as failure:
        bare(grid_with(3, 3, [(1, 1)])).flood(start, cancel=cancel)
    assert failure.value.code == code

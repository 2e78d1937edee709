"""Every algorithm keeps its guarantee, by scipy's judgement and by published optima."""

import math
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import OVER_CELLS, bare, cluttered, grid_with, passable_pair, public_maps

from grid_planner import Grid, InputError, Planner, PlanningError, load_map
from grid_planner.algorithms import ALGORITHMS
from grid_planner.graph.deadline import Deadline

seeds = st.integers(0, 2**32)
# Searches change their pace above 128×128 cells, so both sides of that are tried.
shapes = st.sampled_from([(1, 9), (7, 5), (24, 31), (140, 150), (90, 260)])


@pytest.mark.parametrize("algorithm", OVER_CELLS)
@given(
    seed=seeds,
    shape=shapes,
    connectivity=st.sampled_from([4, 8]),
    multiplier=st.sampled_from([0, 0.01, 1, 2, 7.3, 100]),
    heuristic=st.sampled_from(["auto", "auto", "octile", "euclidean"]),
    weight=st.sampled_from([1, 1, 1, 0.5, 1.5, 4]),
    prepare=st.booleans(),
)
def test_guarantee(algorithm, seed, shape, connectivity, multiplier, heuristic, weight, prepare):
    rng = np.random.default_rng(seed)
    planner = Planner(
        Grid(cluttered(rng, *shape), 0.1),
        algorithm=algorithm,
        connectivity=connectivity,
        cost_travel_multiplier=multiplier,
        heuristic=heuristic,
        heuristic_weight=weight,
        robot_radius=rng.choice([0, 0.1]),
        inflation_radius=rng.choice([0, 0.3]),
        allow_unknown=rng.random() < 0.5,
        unknown_cost=rng.choice([1, 20, 1000]),
        table_memory=1,
    )
    if prepare:
        planner.prepare()
    assume(pair := passable_pair(rng, planner))
    start, costs, entry = pair[0], planner.costmap.costs, ALGORITHMS[algorithm]
    connectivity = 8 if entry.needs_diagonals else connectivity
    ground, seen = oracle.weights(planner), oracle.weights(planner, entry.sees_cost)
    best = oracle.distances(seen, start, connectivity, entry.guarantee == "fewest steps")
    bound = max(weight, 1) if entry.informed else 1

    for _ in range(6):
        goal = passable_pair(rng, planner)[0]
        least = best[goal[::-1]]
        if math.isinf(least):
            with pytest.raises(PlanningError) as failure:
                planner.search(start, goal)
            assert failure.value.code == "no_path"
            continue
        search = planner.search(start, goal)
        assert (tuple(search.cells[0]), tuple(search.cells[-1])) == (start, goal)
        if entry.any_angle:
            assert not oracle.touches(search.cells + 0.5, costs > 252)
            cost = oracle.line_integral(search.cells + 0.5, ground)
            assert cost <= least * bound * 1.03
        else:
            cost = oracle.walk_cost(ground, search.cells, connectivity)
        assert search.cost == pytest.approx(cost)
        if entry.guarantee == "fewest steps":
            assert len(search.cells) - 1 == least
        elif entry.guarantee in ("least cost", "shortest length"):
            found = oracle.walk_cost(seen, search.cells, connectivity)
            assert least - 1e-9 <= found <= least * bound * 1.0001


@given(
    seed=seeds,
    multiplier=st.sampled_from([0.5, 2, 5, 30]),
    lowest=st.sampled_from([0, 0, 20]),
    steepness=st.floats(0.5, 4),
)
def test_pruning_loses_no_route_on_ground_that_is_only_just_gentle(
    seed, multiplier, lowest, steepness
):
    # With a steepness of 1, one weight is 1.83 times the other, where a sharp turn begins to pay.
    higher = min(lowest + round(83 * steepness / multiplier), 99)
    data = np.random.default_rng(seed).choice([lowest, higher], (30, 30))
    planner = bare(
        Grid(data, binary=False), cost_travel_multiplier=multiplier, occupied_threshold=100
    )
    best = oracle.distances(oracle.weights(planner), (15, 15))
    assert np.allclose(planner.flood((15, 15)), best, rtol=3e-5, atol=0)


@pytest.mark.parametrize("length", [61, 62, 63, 64, 127, 513, 600, 1300])
@pytest.mark.parametrize("turns", range(4))
def test_a_jump_finds_a_door_at_any_distance_in_each_direction(length, turns):
    data = np.zeros((30, 1400), np.int8)
    data[1], data[1, length], data[0, 0], data[5, 0] = 100, 0, 1, 2
    data = np.rot90(data, turns)
    start, goal = (tuple(np.argwhere(data == mark)[0, ::-1].tolist()) for mark in (1, 2))
    planner = bare(Grid(np.where(data == 100, 100, 0)), algorithm="jps")
    best = oracle.distances(oracle.weights(planner), start)[goal[::-1]]
    assert planner.search(start, goal).cost == pytest.approx(best)


@pytest.mark.parametrize("file", public_maps("movingai/*.map"))
@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "jps"])
def test_published_optima(file, algorithm):
    planner = bare(load_map(file), algorithm=algorithm, table_memory=40)
    top = planner.grid.height - 1
    lines = file.with_suffix(".map.scen").read_text().splitlines()[1:]
    for prepared in (False, True):
        for line in lines[prepared :: len(lines) // 40]:
            x0, y0, x1, y1, optimum = line.split()[4:]
            search = planner.search((int(x0), top - int(y0)), (int(x1), top - int(y1)))
            assert search.cost == pytest.approx(float(optimum), rel=1e-4)
        planner.prepare()


@pytest.mark.parametrize("size", [60, 700])
@pytest.mark.parametrize("connectivity", [4, 8])
@given(seed=seeds)
def test_astar_keeps_to_the_straight_line_on_open_ground(size, connectivity, seed):
    start, goal = np.random.default_rng(seed).integers(size, size=(2, 2))
    search = bare(grid_with(size, size), connectivity=connectivity).search(start, goal)
    (dx, dy), (x, y) = goal - start, (search.cells - start).T
    assert abs(x * dy - y * dx).max() <= math.hypot(dx, dy)
    assert search.expanded == len(search.cells)


def test_theta_star_crosses_open_ground_in_one_segment():
    search = bare(grid_with(300, 300), algorithm="theta_star").search((2, 5), (290, 107))
    assert search.cells.tolist() == [[2, 5], [290, 107]]


@pytest.mark.parametrize("multiplier", [0.001, 0.05, 2])
def test_nearly_tied_cells_are_not_closed_over_and_over(multiplier):
    data = np.random.default_rng(0).integers(0, 4, (600, 600))
    planner = bare(Grid(data), cost_travel_multiplier=multiplier)
    for _ in range(2):
        assert planner.search((0, 0), (599, 250)).expanded < 2 * data.size
        planner.prepare()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("weight", [0.8, 1, 3])
def test_an_overestimate_does_not_reopen_cells(algorithm, weight):
    ramp = np.broadcast_to(np.arange(400) * 64 // 400, (400, 400))
    planner = Planner(
        Grid(ramp, 0.05),
        algorithm=algorithm,
        occupied_threshold=65,
        heuristic="manhattan",
        heuristic_weight=weight,
    )
    for ends in (((0, 0), (399, 399)), ((399, 399), (0, 0))):
        assert planner.search(*ends).expanded <= 1.01 * ramp.size


def test_costs_do_not_overflow_on_a_long_dear_path():
    data = np.full((1999, 2000), -1, np.int8)
    data[1::4, :-1] = data[3::4, 1:] = 100
    planner = bare(Grid(data), unknown_cost=1000, table_memory=40)
    for _ in range(2):
        assert planner.search((0, 0), (0, 1998)).cost == 1000 * (1000 * 1999 + 1998)
        planner.prepare()


def test_labels_of_old_searches_never_show_through():
    # At this size and multiplier, the labels' range runs out every 3,000 searches or so.
    planner = bare(grid_with(1500, 1500), cost_travel_multiplier=100)
    assert {planner.search((1, 1), (4, 1)).cost for _ in range(10_000)} == {3}


def test_a_search_needs_at_most_24_bytes_per_cell():
    grid = Grid(cluttered(np.random.default_rng(1), 1000, 1000, graded=False).clip(0, 50))
    tracemalloc.start()
    Planner(grid, algorithm="dijkstra").search((0, 0), (999, 999))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= 24 * grid.data.size


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_another_region_fails_without_a_search(algorithm):
    # Any search would first see that it has been cancelled.
    cancel = threading.Event()
    cancel.set()
    planner = bare(grid_with(9, 9, [(4, slice(None))]), algorithm=algorithm)
    for goal, code in [((8, 8), "no_path"), ((3, 3), "cancelled")]:
        with pytest.raises(PlanningError) as failure:
            planner.search((0, 0), goal, cancel=cancel)
        assert failure.value.code == code


def test_a_running_search_can_be_cancelled(monkeypatch):
    cancel, checks, check = threading.Event(), [], Deadline.check

    def cancel_on_the_third(deadline):
        checks.append(deadline)
        if len(checks) == 3:
            cancel.set()
        check(deadline)

    monkeypatch.setattr(Deadline, "check", cancel_on_the_third)
    with pytest.raises(PlanningError) as failure:
        bare(grid_with(900, 900), algorithm="bfs").search((0, 0), (899, 899), cancel=cancel)
    assert (failure.value.code, len(checks)) == ("cancelled", 3)


def test_threads_share_a_planner():
    planner = bare(grid_with(400, 400), algorithm="dijkstra")
    with ThreadPoolExecutor(4) as pool:
        costs = pool.map(lambda x: planner.search((0, 0), (x, 0)).cost, range(360, 400))
    assert list(costs) == list(range(360, 400))


@pytest.mark.parametrize(
    ("start", "goal", "code"),
    [
        ((-1, 0), (0, 0), "start_outside_map"),
        ((0, 0), (0, 2**70), "goal_outside_map"),
        ((1, 1), (0, 0), "start_occupied"),
        ((0, 0), (1, 1), "goal_occupied"),
    ],
)
def test_bad_cells(start, goal, code):
    with pytest.raises(PlanningError) as failure:
        bare(grid_with(3, 3, [(1, 1)])).search(start, goal)
    assert failure.value.code == code


def test_cells_are_integers():
    with pytest.raises(InputError, match="two integers"):
        bare(grid_with(3, 3)).search((0.5, 0), (1, 1))

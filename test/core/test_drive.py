"""A map that changes all the time: patches, reused memory, and replans that a tree guides."""

import gc
import math
import tracemalloc

import numpy as np
import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from samples import bare, cluttered, grid_with, passable_pair

from grid_planner import Grid, InputError, Planner, PlanningError
from grid_planner.attempt import Attempt
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.flood import Flood
from grid_planner.graph.goal_tree import GoalTree
from grid_planner.kernels import Heuristic, Metric, Workspace
from grid_planner.query import Query
from grid_planner.search.pose_searcher import PoseProblem

seeds = st.integers(0, 2**32)
CAR = {
    "algorithm": "hybrid_astar",
    "footprint": "[[0.3, 0.2], [-0.2, 0.2], [-0.2, -0.2], [0.3, -0.2]]",
    "minimum_turning_radius": 0.4,
    "allow_reverse": True,
}


def random_patch(rng, data, largest=12):
    tall, wide = np.minimum(rng.integers(1, largest, 2), data.shape)
    row, column = rng.integers(np.subtract(data.shape, (tall, wide)) + 1)
    values = np.full((tall, wide), rng.choice([0, 0, 100, 100, 30, -1]), np.int8)
    data[row : row + tall, column : column + wide] = values
    return column, row, values


def outcome(snapshot, pair):
    try:
        return round(snapshot.search(*pair).cost, 2)
    except PlanningError as error:
        return error.code


@settings(max_examples=settings().max_examples // 3)
@given(seed=seeds, allow_unknown=st.booleans(), steps=st.sampled_from([8, 30, 300]))
def test_every_snapshot_that_is_held_stays_as_a_new_one_would_be(seed, allow_unknown, steps):
    rng = np.random.default_rng(seed)
    data = cluttered(rng, 30, 40, specks=0.003)
    chosen = {"allow_unknown": allow_unknown, "inflation_radius": 0.3, "robot_radius": 0.12}
    planner, held = Planner(Grid(data, 0.1, binary=False), **chosen), []
    for _ in range(steps):
        patch = random_patch(rng, data)
        if rng.random() < 0.7:
            planner.patch(*patch)
        else:
            random_patch(rng, data)
            planner.update(Grid(data, 0.1, binary=False))
        if rng.random() < 5 / steps:  # Some are held whole, and some only by a view of one array.
            view = planner.costmap.ground[3:, 2:]
            held.append((data.copy(), planner.snapshot if rng.random() < 0.6 else None, view))
    held.append((data, planner.snapshot, planner.costmap.ground[3:, 2:]))
    for data, snapshot, view in held:
        new = Planner(Grid(data, 0.1, binary=False), **chosen)
        assert np.array_equal(view, new.costmap.ground[3:, 2:])
        if snapshot and (pair := passable_pair(rng, new)):
            assert np.array_equal(snapshot.grid.data, data)
            assert outcome(snapshot, pair) == outcome(new.snapshot, pair)
            assert np.array_equal(snapshot.flood(pair[0]), new.flood(pair[0]))
            assert np.array_equal(snapshot.costmap.regions.edges, new.costmap.regions.edges)


@pytest.mark.parametrize("chosen", [{}, CAR], ids=["disc", "car"])
def test_a_cycle_with_a_patch_allocates_nothing_of_the_maps_size(chosen):
    planner = Planner(grid_with(3000, 3000, resolution=0.05), table_memory=0, **chosen)
    plan = None

    def cycle(number):
        planner.patch(40, 30, np.full((6, 6), 100 * (number % 2)))
        return planner.plan((1, 1.6), (4, 1.6), previous=plan)

    for number in range(6):
        plan = cycle(number)
    gc.disable()  # Memory must come back without the collector's help.
    tracemalloc.start()
    for number in range(6):
        plan = cycle(number)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    gc.enable()
    assert peak < 1_000_000


def test_large_changes_do_not_pile_up():
    grids = [grid_with(500, 500, fill=fill) for fill in (10, 20)]
    planner = bare(grids[0])
    tracemalloc.start()
    for number in range(100):
        planner.update(grids[1 - number % 2])
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 20 * grids[0].data.size


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        ((4, 0, [[0, 0]]), "reach outside"),
        ((0, -1, [[0]]), "reach outside"),
        ((0, 0, [[101]]), "101"),
    ],
)
def test_a_bad_patch_changes_nothing(patch, message):
    planner = bare(grid_with(5, 1))
    snapshot = planner.snapshot
    with pytest.raises(InputError, match=message):
        planner.patch(*patch)
    planner.patch(1, 0, [[0, 0]])
    assert planner.snapshot is snapshot


@pytest.mark.parametrize("size", [20, 400])
def test_a_patch_that_walls_off_the_goal_is_explained(size):
    planner = bare(grid_with(size, size), algorithm="dijkstra")
    planner.patch(size - 2, size - 2, [[100, 100], [100, 0]])
    with pytest.raises(PlanningError, match="the goal is walled in"):
        planner.plan((0.5, 0.5), (size - 0.5, size - 0.5))


@settings(max_examples=settings().max_examples // 3)
@given(
    seed=seeds,
    margin=st.sampled_from([0, 0.1]),
    connectivity=st.sampled_from([4, 8, 8]),
    prepare=st.booleans(),
)
def test_replans_keep_their_guarantee_as_obstacles_come_and_go(seed, margin, connectivity, prepare):
    rng = np.random.default_rng(seed)
    data = np.kron(cluttered(rng, 45, 50, specks=0.01), np.ones((3, 3), np.int8))
    planner = Planner(
        Grid(data, 0.1, binary=False),
        robot_radius=0.1,
        inflation_radius=rng.choice([0, 0.4]),
        connectivity=connectivity,
        replan_margin=margin,
        table_memory=1,
    )
    assume(pair := passable_pair(rng, planner))
    if prepare:
        planner.prepare()
    (start, goal), plan = planner.grid.centres(pair), None
    for _ in range(8):
        attempt = Attempt.run(planner.snapshot, Query(start, [goal], plan))
        if plan := attempt.plan:
            ground, (first, last) = oracle.weights(planner), plan.search.cells[[0, -1]]
            least = oracle.distances(ground, first, connectivity)[tuple(last[::-1])]
            assert oracle.walk_cost(ground, plan.search.cells) == pytest.approx(plan.cost)
            assert plan.cost * (1 - margin * plan.kept) <= least * 1.0001 + 1e-9
            assert attempt.trace().steps == plan.search.expanded
            start = plan.poses[len(plan.poses) // 10, :2]
        for _ in range(rng.choice([1, 3, 20])):
            planner.patch(*random_patch(rng, data, 25))


def test_a_replan_closes_few_cells_after_a_box_has_left_and_takes_a_door_that_opens():
    walls = [(150, slice(0, 280)), (slice(40, 46), slice(30, 36))]
    planner = Planner(grid_with(300, 300, walls, 0.05))
    first = planner.plan((1, 1), (14, 1))
    second = planner.plan((1.2, 1.2), (14, 1), previous=first)
    planner.patch(40, 30, np.zeros((6, 6)))
    third = planner.plan((1.4, 1.4), (14, 1), previous=second)
    assert third.expanded < first.expanded / 5
    planner.patch(150, 10, np.zeros((30, 1)))
    fourth = planner.plan((1.4, 1.4), (14, 1), previous=third)
    assert fourth.length == pytest.approx(math.dist((1.4, 1.4), (14, 1)), abs=0.1)


@settings(max_examples=settings().max_examples // 3)
@given(
    seed=seeds,
    allow_unknown=st.booleans(),
    kind=st.sampled_from(["occupancy", "costmap"]),
    shape=st.sampled_from([(46, 62), (61, 70)]),
)
def test_a_vehicle_sees_a_patched_map_as_it_would_a_new_one(seed, allow_unknown, kind, shape):
    rng, data = np.random.default_rng(seed), np.zeros(shape, np.int8)
    chosen = {**CAR, "allow_unknown": allow_unknown, "map_type": kind}
    chosen["footprint"] = CAR["footprint"] * int(rng.integers(2))
    planner, held = Planner(Grid(data, 0.05, binary=False), **chosen), []
    poses = rng.uniform((0, 0, 0), (*shape[::-1], 7), (1500, 3)).tolist()
    problem = PoseProblem(np.array([[12.0, 12, 0, 0, 0]]), np.array([[50.0, 34, 0, 0, 0]]))

    def seen(snapshot):
        searcher = snapshot._searcher.poses
        coarse, cells = searcher._map_for(problem, 0)
        costs = Flood(coarse.graph, cells[0], Deadline()).costs().tolist() if cells else None
        return [searcher.body.fits(*pose) for pose in poses], coarse.graph.bordered.tolist(), costs

    for _ in range(8):
        for _ in range(rng.choice([1, 3])):
            planner.patch(*random_patch(rng, data))
        seen(planner.snapshot)
        held = [*held[-1:], (planner.snapshot, data.copy())]
    for snapshot, then in held:
        assert seen(snapshot) == seen(Planner(Grid(then, 0.05, binary=False), **chosen).snapshot)


@given(seed=seeds, connectivity=st.sampled_from([4, 8]))
def test_an_old_guide_never_overestimates(seed, connectivity):
    rng = np.random.default_rng(seed)
    data = cluttered(rng, 30, 40)
    planner = bare(Grid(data, binary=False), connectivity=connectivity, cost_travel_multiplier=9)
    assume(pair := passable_pair(rng, planner))
    assume(np.isfinite(planner.flood(pair[0])[pair[1][::-1]]))
    start, goal = (planner.costmap.index(*cell) for cell in pair)
    tree = GoalTree(planner.snapshot._searcher.graph, start, goal, Deadline(), Workspace())
    for _ in range(rng.choice([1, 4, 30])):
        planner.patch(*random_patch(rng, data, 20))
    assume(planner.costmap.costs[pair[1][::-1]] <= 252)

    graph = planner.snapshot._searcher.graph
    heuristic = Heuristic(Metric.ZERO, guide=tree.cost_to_go, cheaper=tree.shortcuts(graph))
    least = oracle.distances(oracle.weights(planner), pair[1], connectivity)
    rows, columns = np.nonzero(np.isfinite(least))
    estimates = heuristic.estimates(graph, goal, planner.costmap.index(columns, rows))
    assert (estimates <= least[rows, columns] * 1.00003).all()

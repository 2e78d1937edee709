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
from grid_planner.query import Query

seeds = st.integers(0, 2**32)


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


def test_a_cycle_with_a_patch_allocates_nothing_of_the_maps_size():
    planner = Planner(grid_with(3000, 3000, resolution=0.05), table_memory=0)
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

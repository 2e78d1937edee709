"""The cost model, map updates, and tables that outlive them."""

import tracemalloc

import numpy as np
import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import bare, cluttered, grid_with, passable_pair
from scipy import ndimage

from grid_planner import Grid, InputError, Planner, PlanningError
from grid_planner.attempt import Attempt
from grid_planner.query import Query

seeds = st.integers(0, 2**32)


@given(
    seed=seeds,
    shape=st.sampled_from([(1, 1), (1, 40), (40, 1), (30, 45), (300, 2100)]),
    resolution=st.sampled_from([0.03, 0.05, 0.1, 1.0]),
    robot_radius=st.sampled_from([0, 0.1, 0.22, 0.25, 0.3, 1.0]),
    inflation_radius=st.sampled_from([0, 0.25, 0.7, 2.0]),
    cost_scaling_factor=st.sampled_from([0, 3, 10]),
    occupied_threshold=st.sampled_from([1, 30, 65, 100]),
    allow_unknown=st.booleans(),
)
def test_costs_follow_the_model_through_updates(seed, shape, resolution, **settings):
    rng = np.random.default_rng(seed)
    grid = Grid(cluttered(rng, *shape), float(np.float32(resolution)))
    planner = Planner(grid, **settings)
    for _ in range(2):
        expected = oracle.model_costs(grid.data, resolution, planner.settings)
        assert np.array_equal(planner.costmap.costs.clip(0, 253), expected)
        y, x = rng.integers(shape)
        grid.data[y : y + 30, x : x + 30] = rng.choice([0, 100, -1])
        planner.update(grid)


@given(seed=seeds)
def test_an_updated_planner_searches_as_a_new_one_does(seed):
    # So wide that each few rows are a strip of their own.
    rng, grid = np.random.default_rng(seed), grid_with(70_000, 12)
    planner = bare(grid)
    for _ in range(3):
        row = rng.integers(12)
        grid.data[row : row + rng.integers(1, 4), :12] = rng.choice([0, 0, 30, 100], 12)
        planner.update(grid)
        outcomes = [
            Attempt.run(each.snapshot, Query((3.5, 0.5), [(3.5, 11.5)]))
            for each in (planner, bare(grid))
        ]
        assert (
            outcomes[0].summary.split(" expanded")[0] == outcomes[1].summary.split(" expanded")[0]
        )


@given(seed=seeds, share=st.floats(0, 1))
def test_regions_match_scipy(seed, share):
    walls = np.random.default_rng(seed).random((23, 31)) < share
    costmap = bare(Grid(walls * 100)).costmap
    rows, columns = np.nonzero(~walls)
    ours = [costmap.regions.of(int(index)) for index in costmap.index(columns, rows)]
    theirs = ndimage.label(~walls)[0][rows, columns]
    assert len(set(ours)) == len(set(theirs)) == len(set(zip(ours, theirs, strict=True)))


def test_a_nav2_costmap_is_read_back_and_not_inflated_again():
    values = np.arange(-1, 101).reshape(1, -1)
    costmap = Planner(Grid(values, 0.05), map_type="costmap", allow_unknown=False).costmap
    assert costmap.costs[0, [0, 1, 2, 99, 100, 101]].tolist() == [255, 0, 1, 252, 253, 254]
    assert np.array_equal(costmap.to_occupancy(), values)


def test_editing_a_grid_changes_nothing_until_update():
    grid = grid_with(5, 1)
    planner = bare(grid)
    grid.data[0, 2] = 100
    assert planner.search((0, 0), (4, 0)).cost == 4
    planner.update(grid)
    with pytest.raises(PlanningError):
        planner.search((0, 0), (4, 0))


def test_a_bad_update_leaves_the_planner_as_it_was():
    grid = grid_with(3000, 2, resolution=0.01)
    planner = bare(grid)
    with pytest.raises(InputError, match="the limit is 2000"):
        planner.update(inflation_radius=25)
    grid.data[0, 2] = 101
    with pytest.raises(InputError, match="101"):
        planner.update(grid)
    assert planner.settings.inflation_radius == 0
    assert planner.search((0, 0), (4, 0)).cost == 4


@pytest.mark.parametrize("algorithm", ["astar", "jps"])
@given(seed=seeds, size=st.sampled_from([30, 135]))
def test_tables_never_change_a_cost(algorithm, seed, size):
    rng = np.random.default_rng(seed)
    first = cluttered(rng, size, size)
    data, settings = first.copy(), {"algorithm": algorithm, "robot_radius": 0.1, "table_memory": 1}
    planner = Planner(Grid(data, 0.1), **settings)
    planner.prepare()
    for _ in range(8):
        y, x, tall, wide = rng.integers((size, size, 20, 20))
        change = rng.integers(8)
        if change < 4:
            data[y : y + tall, x : x + wide] = [100, -1, 0, 30][change]
        elif change == 4:
            data = first.copy()
        elif change == 5:
            data = np.roll(data, 1, axis=0)[:, : size - rng.integers(2)]
        elif change == 6:
            settings |= {
                "cost_travel_multiplier": rng.choice([0, 2, 5]),
                "connectivity": rng.choice([4, 8]),
                "allow_unknown": rng.random() < 0.7,
                "unknown_cost": rng.choice([1, 20]),
            }
        else:
            planner.prepare()
        planner.update(Grid(data, 0.1), **settings)
        plain = Planner(Grid(data, 0.1), **settings)
        assume(pair := passable_pair(rng, plain))
        results = []
        for each in (planner, plain):
            try:
                cells = each.search(*pair).cells
            except PlanningError:
                cells = np.array(pair[:1])
            results.append(oracle.walk_cost(oracle.weights(plain, algorithm == "astar"), cells))
        assert results[0] == pytest.approx(results[1], rel=1e-4)


def test_landmarks_survive_an_obstacle_and_its_removal_but_not_an_opening():
    grid = grid_with(60, 60, [(30, slice(0, 55))])
    planner = bare(grid)
    plain = planner.search((25, 2), (35, 2)).expanded
    assert planner.lacks_tables
    planner.prepare()
    for cell, value, holds in [
        ((5, 5), 100, True),
        ((5, 5), 0, True),
        ((2, 30), 0, False),
        ((2, 30), 100, True),
    ]:
        grid.data[cell] = value
        planner.update(grid)
        assert planner.lacks_tables != holds
        search = planner.search((25, 2), (35, 2))
        assert search.expanded < plain / 3 if holds else search.cost == 10
    planner.update(heuristic="octile")
    assert planner.search((25, 2), (35, 2)).expanded == plain


@pytest.mark.parametrize("algorithm", ["astar", "jps"])
@pytest.mark.parametrize("megabytes", [0, 1, 3, 8, 20])
def test_tables_keep_to_their_budget_even_while_they_are_built(algorithm, megabytes):
    planner = bare(grid_with(400, 400, [(200, slice(0, 390))]), algorithm=algorithm)
    planner.prepare()
    planner.update(table_memory=megabytes)
    tracemalloc.start()
    planner.prepare()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert megabytes * 1e6 - 2.4e6 < planner.tables.nbytes <= megabytes * 1e6
    assert peak <= megabytes * 1e6 + 100_000  # For the new snapshot.

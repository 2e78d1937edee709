"""A digit in a maze is the cost of that ground, exactly, in every search and every picture."""

import pickle

import numpy as np
import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from rich.console import Console
from samples import ROOT, bare, cluttered, passable_pair, plan_cells

from grid_planner import Grid, InputError, Planner, load_map
from grid_planner.maps import generate
from grid_planner.maps.text import read_maze, write_maze
from grid_planner.render import palette
from grid_planner.render.image import Sheet, save_gif
from grid_planner.render.playback import Playback
from grid_planner.render.scene import Scene
from grid_planner.render.terminal import Screen
from grid_planner.sandbox import SandboxOptions, make_map

FOREST = ROOT / "examples" / "forest.txt"


def weights(planner):
    return oracle.weights(planner) + planner.grid.terrain - 1


@pytest.mark.parametrize(
    "settings",
    [{}, {"cost_travel_multiplier": 0}, {"occupied_threshold": 1}, {"map_type": "costmap"}],
    ids=str,
)
@pytest.mark.parametrize("digit", range(1, 10))
def test_a_digit_is_the_cost_of_walking_over_its_cell(digit, settings):
    grid, start, goal = read_maze(f"S{digit}G")
    planner = Planner(grid, **settings)
    plan = plan_cells(planner, start, goal)
    assert (plan.cost, plan.notes) == (1 + digit, [])
    assert planner.trace(start, goal).closed.g[-1] == planner.flood(start)[0, 2] == 1 + digit
    assert not planner.costmap.costs.any()


@given(
    seed=st.integers(0, 2**32),
    size=st.sampled_from([9, 30, 140]),  # The last is searched in batches, with pruning.
    connectivity=st.sampled_from([4, 8]),
    algorithm=st.sampled_from(["astar", "dijkstra", "bfs", "greedy", "jps"]),
    prepared=st.booleans(),
)
def test_searches_agree_with_scipy(seed, size, connectivity, algorithm, prepared):
    rng = np.random.default_rng(seed)
    terrain = generate.forest(size, seed).terrain
    terrain[rng.random(terrain.shape) < 0.02] = rng.integers(1, 10)
    connectivity = 8 if algorithm == "jps" else connectivity
    grid = Grid(cluttered(rng, size, size), terrain=terrain)
    planner = bare(grid, algorithm=algorithm, connectivity=connectivity, table_memory=1)
    assume(pair := passable_pair(rng, planner))
    ground = weights(planner)
    best = oracle.distances(ground, pair[0], connectivity)
    assert np.allclose(planner.flood(pair[0]), best, rtol=1e-4)
    assume(np.isfinite(least := best[pair[1][::-1]]))
    if prepared:
        planner.prepare()
    search = planner.search(*pair)
    assert search.cost == pytest.approx(oracle.walk_cost(ground, search.cells, connectivity))
    if algorithm in ("astar", "dijkstra"):
        assert search.cost == pytest.approx(least, rel=1e-4)


@given(seed=st.integers(0, 2**32), algorithm=st.sampled_from(["astar", "theta_star"]))
def test_no_short_cut_through_the_woods_costs_more_than_it_saves(seed, algorithm):
    planner = Planner(generate.forest(24, seed), algorithm=algorithm)
    plan = plan_cells(planner, (0, 0), (23, 23))
    assert oracle.line_integral(plan.poses[:, :2], weights(planner)) <= plan.cost + 1e-6


def test_changed_terrain_counts_in_replans_and_voids_the_landmarks():
    grid, ends = generate.forest(140, 1), ((0, 0), (139, 139))
    planner = Planner(grid, table_memory=2)
    plan = plan_cells(planner, *ends, previous=plan_cells(planner, *ends))
    planner.prepare()
    planner.update(grid.copy())
    assert not planner.lacks_tables
    grid.terrain[20] = 9
    assert planner.search(*ends).cost == pytest.approx(plan.cost)  # It has a copy.
    for changed in (grid, Grid(grid.data), generate.forest(140, 2)):
        planner.update(changed)
        assert planner.lacks_tables
        cost = plan_cells(planner, *ends, previous=plan).cost
        assert cost == pytest.approx(Planner(changed).search(*ends).cost, rel=1e-4)
        assert cost != pytest.approx(plan.cost)


def test_terrain_survives_a_pickle_a_new_wall_and_a_saved_maze():
    text = FOREST.read_text()
    grid, start, goal = read_maze(text)
    assert write_maze(grid, start, goal) == text
    planner = pickle.loads(pickle.dumps(Planner(grid)))
    grid.data[14, 12] = 100
    for _ in range(2):
        least = oracle.distances(weights(planner), start)[goal[::-1]]
        assert planner.search(start, goal).cost == pytest.approx(least)
        assert least > 25
        planner.update(grid)


@pytest.mark.parametrize(
    ("terrain", "cause"),
    [
        ([[1, 0]], "from 1 to 9"),
        ([[1, 10]], "from 1 to 9"),
        ([[1, 2.5]], "whole numbers"),
        ([[1, np.nan]], "whole numbers"),
        ([["1", "2"]], "whole numbers"),
        ([[1], [2]], r"shape \(2, 1\), but the map has \(1, 2\)"),
    ],
)
def test_bad_terrain(terrain, cause):
    with pytest.raises(InputError, match=cause):
        Grid([[0, 0]], terrain=terrain)


def test_zero_is_no_cost():
    with pytest.raises(InputError, match=r"'0' in column 2.*a cost from 1 to 9"):
        read_maze("S0G")


def test_the_sandbox_sends_terrain_as_occupancy_and_says_so():
    made, terrain = make_map(SandboxOptions(map=str(FOREST))), load_map(FOREST).terrain
    assert "cost_travel_multiplier 20" in made.warning
    ground = oracle.weights(Planner(made.grid, cost_travel_multiplier=20))
    assert np.array_equal(np.isinf(ground), load_map(FOREST).data == 100)
    assert np.allclose(ground[np.isfinite(ground)], terrain[np.isfinite(ground)], rtol=0.03)


def test_every_picture_keeps_terrain_visible_under_the_search(tmp_path):
    from PIL import Image

    grid, start, goal = read_maze("S.9.9G")
    trace = Planner(grid).trace(start, goal)
    scene, frame = Scene.of_trace(trace), Playback(trace).frame(trace.steps)
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        console.print(Screen(console, scene).draw(frame))
    assert capture.get().splitlines()[1] == " S  *  *9 *  *9 G"
    assert "terrain, cost 2 to 9" in capture.get()

    sheet = Sheet([scene])
    assert sheet.svg([frame]).count(">9</text>") == 2
    assert "terrain, cost 2 to 9" in sheet.svg([frame])
    save_gif(tmp_path / "a.gif", [sheet.draw([frame])], 1)
    washed = palette.washed(palette.closed(3 / 6), 9).astype(int)
    with Image.open(tmp_path / "a.gif") as gif:
        for picture in (sheet.draw([frame]), gif.convert("RGB")):
            assert (abs(np.asarray(picture) - washed).max(axis=2) < 8).sum() > 5000

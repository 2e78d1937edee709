"""A heuristic written in Python, its check, and what a notebook shows."""

import gc
import io
import math
import pickle
import sys
import time
import weakref

import numpy as np
import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image
from samples import ROOT, bare, cluttered, grid_with, passable_pair

from grid_planner import Grid, InputError, Planner, PlanningError
from grid_planner.maps import generate, read_map
from grid_planner.maps.text import read_maze
from grid_planner.render import palette

INFORMED = ["astar", "greedy", "jps", "theta_star"]


def manhattan(cell, goal):
    return abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])


def share(png, colour):
    return (np.asarray(Image.open(io.BytesIO(png)).convert("RGB")) == colour).all(axis=2).mean()


def test_a_function_searches_as_the_built_in_heuristic_does():
    rooms = read_map(ROOT / "examples" / "rooms.txt")
    own, built_in = (
        Planner(rooms.grid, connectivity=4, heuristic=each).trace(rooms.start, rooms.goal)
        for each in (manhattan, "manhattan")
    )
    assert np.array_equal(own.closed.cells, built_in.closed.cells)
    assert np.array_equal(own.opened.h, built_in.opened.h)


@pytest.mark.parametrize("algorithm", INFORMED)
def test_it_gets_cells_and_is_weighted_and_pickled(algorithm):
    planner = Planner(grid_with(9, 5), algorithm=algorithm, heuristic=math.dist, heuristic_weight=2)
    opened = pickle.loads(pickle.dumps(planner)).trace((0, 1), (8, 3)).opened
    assert np.allclose(opened.h, 2 * np.hypot(*(opened.cells - (8, 3)).T))


@given(seed=st.integers(0, 2**32), size=st.sampled_from([12, 12, 12, 130]))
def test_an_admissible_heuristic_finds_the_least_cost_though_it_is_not_consistent(seed, size):
    rng = np.random.default_rng(seed)
    planner = bare(Grid(cluttered(rng, size, size)))
    assume(pair := passable_pair(rng, planner))
    to_goal = oracle.distances(oracle.weights(planner), pair[1])
    assume(np.isfinite(least := to_goal[pair[0][::-1]]))
    h = to_goal * rng.choice([0.8, 1], to_goal.shape)
    planner.update(heuristic=lambda cell, goal: h[cell[::-1]], max_planning_time=600)
    planner.prepare()
    assert planner.search(*pair).cost == pytest.approx(least, rel=1e-4)


@given(
    seed=st.integers(0, 2**32),
    connectivity=st.sampled_from([4, 8]),
    factors=st.sampled_from([[1], [0.5], [0.3, 1], [1, 1.01], [1.5]]),
)
def test_the_check_agrees_with_the_definitions(seed, connectivity, factors):
    rng = np.random.default_rng(seed)
    terrain = generate.forest(8, seed).terrain[:7]
    planner = bare(Grid(cluttered(rng, 7, 8), terrain=terrain), connectivity=connectivity)
    assume(pair := passable_pair(rng, planner))
    ground = oracle.weights(planner) + terrain - 1
    to_goal = oracle.distances(ground, pair[1], connectivity)
    h = to_goal * rng.choice(factors, to_goal.shape)
    planner.update(heuristic=lambda cell, goal: h[cell[::-1]])
    check = planner.check_heuristic(pair[1])

    cells, steep = [(x, y) for y, x in np.argwhere(np.isfinite(to_goal)).tolist()], {}
    for a in cells:
        for b in cells:
            legal = np.isfinite(ground[a[1], b[0]] + ground[b[1], a[0]])
            if legal and 0 < math.dist(a, b) < (1.5 if connectivity == 8 else 1.1):
                cost = oracle.walk_cost(ground, np.array([a, b]))
                if h[a[::-1]] - h[b[::-1]] > cost * (1 + 1e-4):
                    steep[a, b] = h[a[::-1]], h[b[::-1]], cost
    assert (check.admissible, check.consistent) == (not (h > to_goal).any(), not steep)
    if over := check.overestimate:
        assert np.array_equal(check.faulty, h > to_goal)
        assert over[1:] == pytest.approx((h[over.cell[::-1]], to_goal[over.cell[::-1]]), rel=1e-4)
    if step := check.inconsistency:
        assert step[2:] == pytest.approx(steep[step[:2]], rel=1e-4)
        worst = max(before - after - cost for before, after, cost in steep.values())
        assert step.h - step.next_h - step.cost == pytest.approx(worst, abs=1e-3)
    if check.admissible:
        assert {(x, y) for y, x in np.argwhere(check.faulty)} == {cell for cell, _ in steep}


def test_the_check_names_a_cell_and_shows_it():
    grid, _, goal = read_maze("...\n...\n..G")
    check = Planner(grid, heuristic="manhattan").check_heuristic(goal)
    first, second = str(check).splitlines()
    assert first == "Not admissible: at (0, 2), h is 4, but the least cost to the goal is 2.8284."
    assert "costs 1.4142, but h falls from" in second
    assert share(check._repr_png_(), palette.FAULTY) > 0.1
    for settings in ({}, {"heuristic": math.dist}, {"heuristic": manhattan, "connectivity": 4}):
        check = Planner(grid, **settings).check_heuristic(goal)
        assert check.consistent
        assert not share(check._repr_png_(), palette.FAULTY)
    check = Planner(grid, heuristic=lambda cell, goal: 1).check_heuristic(goal)
    assert (check.overestimate, check.consistent) == ((goal, 1, 0), False)


@pytest.mark.parametrize("algorithm", INFORMED)
@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (lambda cell, goal: 1 / (cell[0] - 3), ZeroDivisionError, "division"),
        (lambda cell: 0, TypeError, "argument"),
        (lambda cell, goal: None, InputError, r"must return a number, but gave None at \(0, 0\)"),
        (lambda cell, goal: math.nan, InputError, "gave nan"),
    ],
)
def test_a_mistake_in_the_function_comes_out_and_harms_nothing(algorithm, function, error, message):
    planner = Planner(grid_with(4, 4), algorithm=algorithm, heuristic=function)
    for call in (lambda: planner.search((0, 0), (3, 3)), lambda: planner.check_heuristic((3, 3))):
        with pytest.raises(error, match=message):
            call()
    planner.update(heuristic=lambda cell, goal: math.inf if cell == (1, 0) else -1)
    assert planner.search((0, 0), (3, 3)).cells[-1].tolist() == [3, 3]


def test_a_slow_function_meets_the_deadline():
    calls = []

    def slow(cell, goal):
        calls.append(time.sleep(0.001))
        return 0

    with pytest.raises(PlanningError, match="max_planning_time"):
        Planner(grid_with(99, 99), heuristic=slow, max_planning_time=0.05).search((0, 0), (98, 98))
    assert len(calls) < 300


def test_a_plan_is_drawn_on_its_map_but_does_not_keep_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "IPython", raising=False)
    planner = Planner(generate.floor_plan())
    plan, costmap = planner.plan(generate.LOBBY, generate.OFFICE), weakref.ref(planner.costmap)
    assert share(plan._repr_png_(), palette.PATH) > 0
    assert share(planner.grid._repr_png_(), palette.INK) > 0.03
    assert len(pickle.dumps(plan)) < planner.grid.data.size / 2
    del planner
    gc.collect()
    assert (costmap(), plan._repr_png_()) == (None, None)


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(ROOT / "examples" / "heuristics.ipynb", as_version=4)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))  # So that the kernel is this Python.
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    nbclient.execute(notebook, cwd=ROOT / "examples", timeout=120)
    grid, plan, trace, check, both, _ = (
        cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"
    )
    assert all("image/png" in each for each in (grid, plan, check))
    assert all(each["text/html"].startswith("<iframe") for each in (trace, both))
    assert check["text/plain"].startswith("Not admissible")

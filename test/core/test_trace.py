"""A trace agrees, step for step, with the textbook played through in plain Python."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import MAZES, OVER_CELLS, bare, cluttered, grid_with, passable_pair

from grid_planner import Grid, Planner, PlanningError
from grid_planner.maps.text import read_maze
from grid_planner.render.playback import ROUTE_POINTS, Playback


def rows(events):
    cells, parents = map(tuple, events.cells.tolist()), map(tuple, events.parents.tolist())
    return list(
        zip(events.step.tolist(), cells, parents, events.g.tolist(), events.h.tolist(), strict=True)
    )


def play(trace):
    """Check each step, and yield it with the open and the closed cells."""
    algorithm, openings = trace.algorithm, rows(trace.opened)[::-1]
    rank = {"f": lambda g, h: g + h, "g": lambda g, h: g, "h": lambda g, h: h}[algorithm.ranks_by]
    _, start, _, g, h = openings.pop()
    waiting, done = {start: (g, h)}, {}
    for number, (step, cell, parent, g, h) in enumerate(rows(trace.closed), 1):
        assert step == number
        assert rank(*waiting[cell]) <= min(rank(*values) for values in waiting.values()) + 1e-3
        assert g == waiting[cell][0] or algorithm.any_angle
        assert cell == start or parent in done
        del waiting[cell]
        done[cell] = g
        while openings and openings[-1][0] == step:
            _, new, parent, g, h = openings.pop()
            assert parent == cell
            assert g <= waiting.get(new, [done.get(new, math.inf)])[0]
            waiting[new] = g, h
            done.pop(new, None)
        yield step, waiting, done
    assert not openings
    assert cell == tuple(trace.path[-1])


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "bfs"])
@pytest.mark.parametrize(("text", "steps"), MAZES.items())
def test_teaching_mazes(algorithm, text, steps):
    grid, start, goal = read_maze(text)
    trace = Planner(grid, algorithm=algorithm, connectivity=4).trace(start, goal)
    assert len(trace.path) - 1 == steps
    for _, waiting, done in play(trace):
        beside = {
            (x + dx, y + dy)
            for x, y in done.keys() - {goal}
            for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]
        }
        free = {cell for cell in beside if grid.contains(cell) and not grid.data[cell[::-1]]}
        assert waiting.keys() == free - done.keys()
    assert done[goal] == steps


@pytest.mark.parametrize("algorithm", OVER_CELLS)
@given(seed=st.integers(0, 2**32), connectivity=st.sampled_from([4, 8]))
def test_frames_show_the_sets_as_they_were(algorithm, seed, connectivity):
    rng = np.random.default_rng(seed)
    planner = bare(Grid(cluttered(rng, 12, 14)), algorithm=algorithm, connectivity=connectivity)
    assume(pair := passable_pair(rng, planner))
    try:
        trace, search = planner.trace(*pair), planner.search(*pair)
    except PlanningError:
        assume(False)
    assert np.array_equal(trace.path, search.cells)
    assert trace.steps == search.expanded
    playback = Playback(trace)
    for step, waiting, done in play(trace):
        frame = playback.frame(step)
        assert set(map(tuple, frame.open.tolist())) == waiting.keys()
        assert set(map(tuple, frame.closed.tolist())) == done.keys()
        assert frame.route[[0, -1]].tolist() == [
            trace.closed.cells[step - 1].tolist(),
            list(pair[0]),
        ]
    if algorithm == "bfs":
        assert (np.diff(trace.closed.g) >= 0).all()


@pytest.mark.parametrize(("algorithm", "bucket"), [("astar", 1 / 8), ("dijkstra", 1)])
def test_a_large_search_is_in_order_to_within_a_bucket(algorithm, bucket):
    planner = Planner(grid_with(140, 140, [(70, slice(50, 90))], 0.1), algorithm=algorithm)
    trace = planner.trace((60, 70), (80, 70))
    assert (np.maximum.accumulate(trace.closed.f) - trace.closed.f).max() <= bucket
    assert trace.steps == planner.search((60, 70), (80, 70)).expanded > 1000
    last = Playback(trace).frame(trace.steps)
    assert set(map(tuple, last.closed.tolist())) == set(
        map(tuple, trace.closed_at(trace.steps).cells.tolist())
    )


def test_frames_of_a_long_search_stay_small_and_lose_nothing():
    grid = grid_with(301, 301)
    grid.data[1::4, :-1] = grid.data[3::4, 1:] = 100
    trace = bare(grid).trace((0, 0), (0, 300))
    playback = Playback.within(trace, 500)
    frame = playback.frame(trace.steps)
    covered = set(map(tuple, np.vstack([frame.open, frame.closed]).tolist()))
    assert covered == set(map(tuple, (trace.opened.cells // frame.block).tolist()))
    assert len(covered) <= 500
    assert len(frame.route) <= ROUTE_POINTS + 1
    assert frame.route[-1].tolist() == [0, 0]

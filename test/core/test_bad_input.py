"""Poses, settings and grids that cannot be used are refused with the cause."""

import math

import numpy as np
import pytest
from samples import bare, grid_with

from grid_planner import Grid, InputError, Planner


@pytest.mark.parametrize("pose", [(math.nan, 0), (0, math.inf), (0, 0, math.nan), (1,), "12", None])
def test_bad_poses(pose):
    with pytest.raises(InputError, match="the goal must be finite"):
        bare(grid_with(3, 3)).plan((0, 0), pose)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"algorithm": "a*"}, "one of astar, dijkstra, bfs"),
        ({"connectivity": 6}, "one of 4, 8"),
        ({"robot_radius": -1}, "from 0 to 100"),
        ({"robot_radius": math.nan}, "from 0 to 100"),
        ({"robot_radius": True}, "a number"),
        ({"occupied_threshold": 50.5}, "a whole number"),
        ({"smooth": "no"}, "true or false"),
        ({"radius": 1}, "robot_radius"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        Planner(grid_with(3, 3), **settings)


def test_settings_take_any_letter_case_and_whole_numbers():
    settings = Planner(grid_with(3, 3), algorithm="BFS", robot_radius=1, connectivity=4.0).settings
    assert (
        repr((settings.algorithm, settings.robot_radius, settings.connectivity))
        == "('bfs', 1.0, 4)"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0]], 0), "resolution"),
        (([[0]], -1), "resolution"),
        (([[0]], math.nan), "resolution"),
        (([[0]], 1, (0, math.inf, 0)), "origin"),
        (([[0, 255]],), "255"),
        (([[-2]],), "-2"),
        (([[0.5]],), "fractions"),
        (([[math.nan]],), "nan"),
        (([0, 0],), "2-D"),
        ((np.zeros((0, 0)),), "empty"),
        ((np.broadcast_to(0, (10_001, 10_000)),), "100 million"),
    ],
)
def test_bad_grids(arguments, message):
    with pytest.raises(InputError, match=message):
        Grid(*arguments)


@pytest.mark.parametrize("wrong", [np.zeros((3, 3)), [[0]], "map.yaml"])
def test_a_map_that_is_not_a_grid(wrong):
    for use in (Planner, Planner(grid_with(3, 3)).update):
        with pytest.raises(InputError, match=r"Grid\(array, resolution\)"):
            use(wrong)

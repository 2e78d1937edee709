"""Scenes side by side."""

from dataclasses import replace

import numpy as np

from grid_planner import Grid, Planner
from grid_planner.render import palette
from grid_planner.render.image import Sheet
from grid_planner.render.scene import Scene


def test_maps_stay_level_when_one_caption_takes_two_lines():
    costmap = Planner(Grid(np.zeros((5, 5), np.int8))).costmap
    short = Scene(costmap, "A*", "short", np.array([0.5, 0.5]), np.array([4.5, 4.5]))
    picture = np.array(Sheet([short, replace(short, caption="long " * 20)]).draw([None, None]))
    halves = np.array_split((picture[..., :3] == palette.GOAL).all(axis=2), 2, axis=1)
    left, right = (np.flatnonzero(half.any(axis=1))[0] for half in halves)
    assert left == right

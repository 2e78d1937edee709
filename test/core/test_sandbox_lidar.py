"""The sandbox's lidar, against exact geometry."""

import numpy as np
import pytest
from lidar import drawn, ranges

from grid_planner import Grid
from grid_planner.lidar import ANGLES, scatter_crates, sweep


@pytest.mark.parametrize("seed", range(10))
def test_ranges_are_exact(seed):
    rng = np.random.default_rng(seed)
    data = (rng.random((20, 30)) < 0.05) * 100
    data[10, 15] = 0
    boxes = [(x, y, x + 1, y + 1) for y, x in np.argwhere(data)]
    grid, point = Grid(data, 0.2, rng.uniform(-3, 3, 3)), rng.uniform((15, 10), (16, 11))
    expected = 0.2 * ranges(boxes, *point, ANGLES + 1 - grid.origin[2], range_max=12)
    assert sweep(grid, (*grid.to_metres(point), 1), 2.4) == pytest.approx(expected, abs=1e-6)


def test_crates_stand_on_free_ground_away_from_the_robot():
    grid = drawn([(4, 0, 6, 6)], 10, 6)
    crates = scatter_crates(grid, 12, 0, (2, 3))
    assert 11 * 100 < crates.sum() <= 12 * 11**2
    assert not grid.data[crates].any()
    assert np.hypot(*(grid.centres(np.argwhere(crates)[:, ::-1]) - (2, 3)).T).min() > 1.1

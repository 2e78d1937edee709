"""The sandbox's lidar, and crates that only it can see."""

import math

import numpy as np

from grid_planner.grid import FREE, OCCUPIED, Floats, Grid, Mask

BEAMS = 360
ANGLES = np.linspace(-math.pi, math.pi, BEAMS, endpoint=False)
CRATE = 0.5  # Metres along a side.
CLEAR_OF_ROBOT = 1.5  # Metres.
TRIES = 50  # Places for each crate.


def sweep(
    world: Grid, pose: tuple[float, float, float], metres: float, angles: Floats = ANGLES
) -> Floats:
    """The exact range at each angle to a cell of 100, or +inf if there is none within reach."""
    start = world.to_cells(pose[:2])
    reach = min(metres / world.resolution, math.hypot(world.width, world.height))
    turned = angles + pose[2] - world.origin[2]
    # The small term keeps every beam from being parallel to an axis, which would divide by 0.
    ways = np.stack([np.cos(turned), np.sin(turned)])[:, :, None] + 1e-12
    nearest = np.full(len(angles), np.inf)
    for axis in (0, 1):  # A beam enters each cell across a line between two columns, or two rows.
        first = np.where(ways[axis] > 0, 1 - start[axis] % 1, start[axis] % 1)
        lengths = (first + np.arange(math.ceil(reach))) / abs(ways[axis])
        x, y = start[:, None, None] + ways * (np.minimum(lengths, reach) + 1e-6)
        seen = (lengths < reach) & (x >= 0) & (x < world.width) & (y >= 0) & (y < world.height)
        seen[seen] = world.data[y[seen].astype(np.intp), x[seen].astype(np.intp)] == OCCUPIED
        np.minimum(nearest, lengths.min(axis=1, where=seen, initial=np.inf), out=nearest)
    return np.asarray(nearest * world.resolution)


def scatter_crates(grid: Grid, count: int, seed: int, robot: tuple[float, float]) -> Mask:
    """The cells of up to `count` crates, which stand on free ground and away from the robot."""
    crates, rng = np.zeros(grid.data.shape, bool), np.random.default_rng(seed)
    half = int(CRATE / grid.resolution / 2)
    for column, row in rng.integers((grid.width, grid.height), size=(TRIES * count, 2)).tolist():
        window = grid.window((column, row), half)
        is_free = (grid.data[window] == FREE).all() and not crates[window].any()
        if count and is_free and math.dist(grid.centres((column, row)), robot) > CLEAR_OF_ROBOT:
            crates[window], count = True, count - 1
    return crates

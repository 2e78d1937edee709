"""Vehicles and places for the tests, and the check that every one of their plans must pass."""

import json

import numpy as np
import vehicle_oracle as oracle
from samples import grid_with

from grid_planner import Planner

BODY = [(0.5, 0.3), (-0.5, 0.3), (-0.5, -0.3), (0.5, -0.3)]
CART = {"algorithm": "hybrid_astar", "footprint": BODY, "max_planning_time": 600}
CAR = CART | {"minimum_turning_radius": 0.8}
REVERSING_CAR = CAR | {"allow_reverse": True}
VEHICLES = {
    "cart": CART,
    "reversing cart": CART | {"allow_reverse": True},
    "car": CAR,
    "reversing car": REVERSING_CAR,
}


def room(width, height, *boxes):
    """A walled room of 5 cm cells. Its size and each box (x0, y0, x1, y1) are in metres."""
    walls = [(0, slice(None)), (-1, slice(None)), (slice(None), 0), (slice(None), -1)]
    for box in boxes:
        x0, y0, x1, y1 = (round(metres * 20) for metres in box)
        walls.append((slice(x0, x1), slice(y0, y1)))
    return grid_with(round(width * 20), round(height * 20), walls, 0.05)


def kerb(gap=1.6):
    """A street with a gap between two parked cars; a start beside them, and the goal in the gap."""
    grid = room(8, 3, (0, 0, 4 - gap / 2, 0.8), (4 + gap / 2, 0, 8, 0.8))
    return grid, (1.5, 1.6, 0), (4, 0.47, 0)


def random_polygon(rng, size):
    """A simple polygon that is often concave, and may lie off its origin or even beside it."""
    count = rng.integers(4, 9)
    angles = (np.arange(count) + rng.uniform(0, 0.9, count)) * 2 * np.pi / count
    corners = size * rng.uniform(0.3, 1, count) * np.exp(1j * angles)
    corners += size * rng.choice([0, 0.2, 0.7]) * np.exp(1j * rng.uniform(0, 7))
    return np.column_stack([corners.real, corners.imag])[:: rng.choice([1, -1])].copy()


def driven(start, moves, count=1):
    """The poses along (length, turn) moves, `count` for each."""
    poses = [np.array(start, float)]
    for length, turn in np.repeat(np.divide(moves, count).reshape(-1, 2), count, axis=0):
        chord, heading = length * np.sinc(turn / (2 * np.pi)), poses[-1][2] + turn / 2
        poses.append(poses[-1] + (chord * np.cos(heading), chord * np.sin(heading), turn))
    return np.array(poses)


def walls_of(planner: Planner):
    grid, settings = planner.grid, planner.settings
    body = np.array(json.loads(settings.footprint)) if settings.footprint else settings.robot_radius
    solid = grid.data >= (100 if settings.map_type == "costmap" else settings.occupied_threshold)
    solid |= (grid.data < 0) & (not settings.allow_unknown)
    return oracle.Walls(solid, body / grid.resolution, edge=not settings.allow_unknown)


def check(planner, plan, start, goal=None, leaves=False):
    """Assert that a plan is drivable, and safe: throughout or, if it `leaves`, once it is clear."""
    grid, settings = planner.grid, planner.settings
    assert plan.poses[0, : len(start)].tolist() == list(start)
    assert goal is None or plan.poses[-1, : len(goal)].tolist() == list(goal)
    poses, walls = oracle.in_cells(grid, plan.poses), walls_of(planner)
    radius = settings.minimum_turning_radius / grid.resolution
    assert not oracle.faults(poses, radius, settings.allow_reverse)
    assert walls.is_clear(poses[walls.overlaps(poses).argmin() if leaves else 0 :], 4)
    assert planner.snapshot.is_clear(plan)
    return plan


def planned(grid, start, goal, settings, **more):
    """A checked plan that ends exactly at the goal."""
    planner = Planner(grid, **settings | more)
    return check(planner, planner.plan(start, goal), start, goal)

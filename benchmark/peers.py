"""The peers that pip can install, each as a function of two (column, row) cells."""

import math

import numpy as np
import pyastar2d
from w9_pathfinding import envs, pf


def weights(planner, blocked):
    costs = planner.costmap.costs
    return np.where(
        costs > 252, blocked, 1 + planner.settings.cost_travel_multiplier * (costs / 252)
    )


def pyastar(planner):
    grid = weights(planner, np.inf).astype(np.float32)
    return lambda start, goal: pyastar2d.astar_path(
        grid, start[::-1], goal[::-1], allow_diagonal=True
    )


def w9(planner):
    grid = envs.Grid(
        weights(planner, -1).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=math.sqrt(2),
    )
    return pf.AStar(grid).find_path


PEERS = {"pyastar2d": pyastar, "w9-pathfinding A*": w9}

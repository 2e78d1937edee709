"""The way out for a robot that stands too close to an obstacle, or on forbidden unknown ground."""

import math

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.costmap.inflation import MAX_REACH
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.flood import Flood
from grid_planner.graph.regions import bordered
from grid_planner.grid import Cell, Ints
from grid_planner.kernels import (
    MAX_COST,
    NO_INFORMATION,
    OBSTACLE,
    GridGraph,
    squared_clearance,
)

# A way that costs more than this times the best would slide along the wall, or squeeze through.
DETOUR = 1.5
# Beyond the band, a way is no longer than the greater of these: it crosses forbidden ground.
LONGEST_METRES, LONGEST_CELLS = 5.0, 32


def ways_out(costmap: CostMap, start: Cell, deadline: Deadline) -> list[Ints]:
    """The cells from a blocked start to passable ground: one short way per region, best first.

    The clearance never falls along a way. Only out of a pocket may it dip, and then never below
    the start's.
    """
    longest = costmap.inflation.reach + max(LONGEST_METRES / costmap.grid.resolution, LONGEST_CELLS)
    for may_dip in (False, True):
        reach = 2 * costmap.inflation.reach + 16
        while (
            ways := _ways_within(costmap, start, reach, may_dip, deadline)
        ) is None and reach < 4 * longest:
            reach *= 2
        if short := [way for way in ways or () if len(way) <= longest + 1]:
            return short
    return []


def _ways_within(
    costmap: CostMap, start: Cell, reach: int, may_dip: bool, deadline: Deadline
) -> list[Ints] | None:
    """The ways out, or None if the window is too small to tell."""
    rows, columns = costmap.grid.window(start, reach)
    costs = costmap.costs[rows, columns]
    corner = np.array([columns.start, rows.start])
    x, y = start - corner

    # Search a map of its own, on which a cell costs more the tighter it is.
    depth: float = min(reach, MAX_REACH)
    if not costmap.inflation.inflated:
        depth = min(costmap.inflation.robot_radius / costmap.grid.resolution, depth)
    clearance = np.sqrt(squared_clearance(costs == OBSTACLE, math.ceil(depth)))
    tightness = np.clip(2 + 250 * (1 - clearance / (depth + 1e-6)), 1, MAX_COST).astype(np.uint8)
    if costmap.inflation.inflated:  # Nav2 marks all of the band, so the unknown lies outside it.
        tightness[costs == NO_INFORMATION] = 1
    tightness[costs <= MAX_COST] = 0
    tightness[(costs == OBSTACLE) | (tightness > tightness[y, x])] = OBSTACLE
    if costs[y, x] != NO_INFORMATION:
        tightness[costs == NO_INFORMATION] = OBSTACLE
    tightness = bordered(tightness, OBSTACLE)

    graph = GridGraph(tightness, 2, 8)
    if not may_dip:
        graph.forbid_climbing(0)
    flood = Flood(graph, graph.cell(x, y), deadline)
    distances = flood.costs()
    to_exit = np.where(costs <= MAX_COST, distances, np.inf)
    limit = DETOUR * to_exit.min() + 1
    reached = np.argwhere(distances < limit)
    if costs.size < costmap.costs.size and abs(reached - (y, x)).max() >= reach // 2:
        return None

    exits = np.argwhere(to_exit < limit)
    exits = exits[np.argsort(to_exit[tuple(exits.T)], kind="stable"), ::-1]
    regions = costmap.regions.of_each(costmap.index(*(exits + corner).T))
    firsts = np.sort(np.unique(regions, return_index=True)[1])
    return [flood.path_to(graph.cell(*cell)) + corner for cell in exits[firsts]]

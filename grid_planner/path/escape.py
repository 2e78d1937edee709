"""The way out for a robot that overlaps an obstacle or forbidden unknown ground."""

import math

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap import CostMap
from grid_planner.costmap.model import MAX_REACH
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.flood import Flood
from grid_planner.graph.regions import Regions, bordered
from grid_planner.grid import Cell, Floats, Ints, Mask, cell_of
from grid_planner.kernels import (
    INSCRIBED,
    MAX_COST,
    NO_INFORMATION,
    OBSTACLE,
    Disc,
    GridGraph,
    cells_along,
    squared_clearance,
)

# A way that costs more than this times the best would slide along the wall, or squeeze through.
DETOUR = 1.5
# A way out may be this much longer than the inflation is wide: whichever of the two is more.
LONGEST_METRES, LONGEST_CELLS = 5.0, 32
# How far below the start's the clearance may fall, in cell lengths, in the order of trying. With
# the first it never falls. The last allows for a gap whose middle runs between the centres.
DIPS = -math.inf, 0.0, 0.5


def step_off(costmap: CostMap, start: Floats, radius: float) -> Cell | None:
    """The nearest cell beside the obstacle on which the start lies.

    It is None unless the other cells under the robot form one piece. If there are none, the start
    is deep inside. If there are several, it is in a wall and its true side is not known.
    """
    rows, columns = costmap.grid.window(cell_of(start), math.ceil(radius))
    y, x = np.ogrid[rows, columns]
    dx, dy = abs(x + 0.5 - start[0]), abs(y + 0.5 - start[1])
    ground = costmap.ground[rows, columns]
    others = (np.hypot((dx - 0.5).clip(0), (dy - 0.5).clip(0)) < radius) & (ground != OBSTACLE)
    if np.count_nonzero(Regions(bordered(others, False)).sizes()) != 1:
        return None
    if (known := others & (ground != NO_INFORMATION)).any():
        others = known
    row, column = np.unravel_index(
        np.where(others, np.hypot(dx, dy), np.inf).argmin(), others.shape
    )
    return int(column + columns.start), int(row + rows.start)


def ways_out(costmap: CostMap, start: Cell, deadline: Deadline) -> list[Ints]:
    """The cells from a start that is no obstacle to passable ground.

    There is one short way per region, best first. The clearance falls along a way only if no way
    does without that.
    """
    if costmap.regions.of(costmap.index(*start)) >= 0:
        return [np.array([start])]
    longest = costmap.model.reach + max(LONGEST_METRES / costmap.grid.resolution, LONGEST_CELLS)
    for dip in DIPS:
        reach = 2 * costmap.model.reach + 16
        ways = _ways_within(costmap, start, reach, dip, deadline)
        while ways is None and reach < 4 * longest:
            reach *= 2
            ways = _ways_within(costmap, start, reach, dip, deadline)
        if short := [way for way in ways or () if len(way) <= longest + 1]:
            return short
    return []


def intrusion(disc: Disc, points: Floats) -> int:
    """A measure of what a way out overlaps, which rises if an obstacle is added in its way."""
    costs = disc.graph.bordered.take(cells_along(disc.graph, points))
    under_centre = np.count_nonzero(costs == INSCRIBED) + 2 * np.count_nonzero(costs == OBSTACLE)
    return disc.overlaps(points) + int(under_centre)


def _ways_within(
    costmap: CostMap, start: Cell, reach: int, dip: float, deadline: Deadline
) -> list[Ints] | None:
    """The ways out, or None if the window is too small to tell."""
    rows, columns = costmap.grid.window(start, reach)
    corner = np.array([columns.start, rows.start])
    x, y = start - corner
    tightness, per_cell = _tightness(costmap, rows, columns, start)
    graph = GridGraph(bordered(tightness, OBSTACLE), 2, 8)
    graph.forbid_climbing(int(np.clip(int(tightness[y, x]) + dip * per_cell, 0, MAX_COST)))
    flood = Flood(graph, graph.cell(x, y), deadline)

    distances = flood.costs()
    to_exit = np.where(costmap.passable(rows, columns), distances, np.inf)
    limit = DETOUR * to_exit.min() + 1
    reached = np.argwhere(distances < limit)
    if tightness.size < costmap.ground.size and abs(reached - (y, x)).max() >= reach // 2:
        return None

    exits = np.argwhere(to_exit < limit)
    exits = exits[np.argsort(to_exit[tuple(exits.T)], kind="stable"), ::-1]
    regions = costmap.regions.of_each(costmap.index(*(exits + corner).T))
    firsts = np.sort(np.unique(regions, return_index=True)[1])
    return [flood.path_to(graph.cell(*cell)) + corner for cell in exits[firsts]]


def _tightness(
    costmap: CostMap, rows: slice, columns: slice, start: Cell
) -> tuple[NDArray[np.uint8], float]:
    """Costs for a window that rise as the clearance falls, and their rise per cell length."""
    model, ground = costmap.model, costmap.ground[rows, columns]
    unknown = ground == NO_INFORMATION
    shuns_unknown = not model.allow_unknown and costmap.ground[start[::-1]] != NO_INFORMATION
    # The bordered map has obstacles all around, which stand in for the unknown beyond its edge.
    around = costmap.bordered[rows.start : rows.stop + 2, columns.start : columns.stop + 2]
    if shuns_unknown and not model.inflated:
        solid = around >= OBSTACLE
    else:
        solid = bordered(ground == OBSTACLE, False)

    depth = min(max(ground.shape) // 2 + 1, MAX_REACH, math.inf if model.inflated else model.radius)
    per_cell = (MAX_COST - 1) / max(depth, 0.5)
    shortfall = (depth - _clearance(solid, depth)[1:-1, 1:-1]).clip(0)
    tightness = (1 + np.ceil(shortfall * per_cell)).clip(1, MAX_COST).astype(np.uint8)
    if model.inflated:  # Nav2 marks all of the band, so the unknown lies outside it.
        tightness[unknown] = 1
    tightness[costmap.passable(rows, columns)] = 0
    tightness[(ground == OBSTACLE) | (unknown & shuns_unknown)] = OBSTACLE
    return tightness, per_cell


def _clearance(solid: Mask, reach: float) -> Floats:
    """The distance from each centre to the nearest solid square, or more than `reach`."""
    # A square's nearest point is a corner or the middle of a side, so half cells are exact.
    height, width = solid.shape
    halves = np.zeros((2 * height + 1, 2 * width + 1), bool)
    for dy, dx in np.ndindex(3, 3):
        halves[dy : dy + 2 * height : 2, dx : dx + 2 * width : 2] |= solid
    return np.asarray(np.sqrt(squared_clearance(halves, math.ceil(2 * reach))[1::2, 1::2]) / 2)

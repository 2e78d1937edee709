"""Moving a goal at which the robot does not fit, but never across a wall."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.regions import bordered
from grid_planner.grid import Floats, Ints, Mask, cell_of, centred
from grid_planner.kernels import OBSTACLE, Disc, GridGraph, cells_along, segment_costs
from grid_planner.search.searcher import Searcher

BATCH = 256  # Cells whose line of sight is tested at a time.
BISECTIONS = 20


def move_goal(
    searcher: Searcher,
    goal: Floats,
    reach: float,
    regions: list[int],
    deadline: Deadline,
    old_end: Floats | None = None,
) -> Floats | None:
    """The nearest place within `reach` where the robot fits: in one of `regions`, if there is one.

    That is a cell's centre or, if none is within reach, a point on the way to one.

    Given `old_end`, the centre nearest to that is taken. A lidar sees only the near side of a
    crate, so the place nearest to the goal is always behind it, and the robot would circle it.
    """
    costmap, disc = searcher.costmap, searcher.disc
    for cell in in_sight(costmap, goal, reach, reach, regions, deadline, old_end):
        return centred(cell)
    if disc.radius and reach:
        for cell in islice(in_sight(costmap, goal, reach + 1.5, reach, regions, deadline), 8):
            point = _nearest_fit(disc, centred(cell), goal)
            if math.dist(point, goal) <= reach:
                return point
    return None


def in_sight(
    costmap: CostMap,
    goal: Floats,
    reach: float,
    tolerance: float,
    regions: list[int],
    deadline: Deadline,
    near: Floats | None = None,
) -> Iterator[Ints]:
    """The passable cells within reach that no wall hides: those of `regions` first, by distance."""
    cells = costmap.nearest_passable(goal, reach)
    if not len(cells):
        return
    if near is not None:
        cells = cells[np.argsort(np.hypot(*(cells + 0.5 - near).T), kind="stable")]
    cut_off = ~np.isin(costmap.regions.of_each(costmap.index(*cells.T)), regions)
    rows, columns = costmap.grid.window(cell_of(goal), math.ceil(reach) + 1)
    corner = np.array([columns.start, rows.start])
    cells, goal = cells[np.argsort(cut_off, kind="stable")] - corner, goal - corner

    walls, own = _walls(costmap.ground[rows, columns] == OBSTACLE, goal, tolerance)
    graph = GridGraph(bordered(walls * np.uint8(OBSTACLE), OBSTACLE), 0, 8)
    own = bordered(own, False)
    for first in range(0, len(cells), BATCH):
        deadline.check()
        batch = cells[first : first + BATCH]
        spokes = np.stack([np.broadcast_to(goal, batch.shape), batch + 0.5], axis=1)
        clear = np.isfinite(segment_costs(graph, spokes.reshape(-1, 2))[::2])
        for cell, spoke in zip(batch[clear], spokes[clear], strict=True):
            # The goal's own obstacle may be joined to a wall, so it may be left only once.
            inside = own.take(cells_along(graph, spoke))
            if not (inside[1:] > inside[:-1]).any():
                yield cell + corner


def _walls(obstacles: Mask, goal: Floats, tolerance: float) -> tuple[Mask, Mask]:
    """The walls around a goal, and apart from them the one on which it lies.

    An obstacle that lies wholly within the tolerance, such as a crate, is no wall.
    """
    from scipy import ndimage  # Slow to import, and seldom needed.

    labels = ndimage.label(obstacles, np.ones((3, 3)))[0]
    y, x = np.nonzero(obstacles)
    beyond = np.hypot(x + 0.5 - goal[0], y + 0.5 - goal[1]) > tolerance + 1e-9
    walls = np.isin(labels, labels[y[beyond], x[beyond]])
    own = walls & (labels == labels[cell_of(goal)[::-1]])
    return walls & ~own, own


def _nearest_fit(disc: Disc, centre: Floats, goal: Floats) -> Floats:
    """How far the robot can go in a straight line from a passable centre towards the goal."""
    fits, overlaps = centre, goal
    for _ in range(BISECTIONS):
        middle = (fits + overlaps) / 2
        if cell_of(middle) == cell_of(centre) and disc.is_clear([centre, middle]):
            fits = middle
        else:
            overlaps = middle
    return fits

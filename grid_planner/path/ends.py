"""Where a path begins and ends when the poses asked for are not both on passable ground."""

import math

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.errors import GoalOccupied, StartOccupied
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.regions import bordered
from grid_planner.grid import Cell, Floats, Ints, cell_of, place
from grid_planner.kernels import (
    INSCRIBED,
    MAX_COST,
    NO_INFORMATION,
    OBSTACLE,
    GridGraph,
    segment_costs,
)
from grid_planner.path.escape import ways_out
from grid_planner.search.explain import Disconnected

TROUBLE = {
    INSCRIBED: "too close to an obstacle",
    OBSTACLE: "on an obstacle",
    NO_INFORMATION: "on unknown ground",
}
BATCH = 256  # Candidates for a moved goal that are tested at a time, nearest first.


def resolve_ends(
    costmap: CostMap, start: Floats, goal: Floats, name: str, tolerance: float, deadline: Deadline
) -> tuple[Ints, Floats, list[str]]:
    """The cells from the start's to passable ground, the point to end at, and notes on both.

    The points are on the map. `name` is what to call the goal, and `tolerance` is in metres.
    """
    grid = costmap.grid
    start_trouble, goal_trouble = (
        TROUBLE.get(int(costmap.costs[cell_of(point)[::-1]])) for point in (start, goal)
    )
    if start_trouble == TROUBLE[OBSTACLE]:
        raise StartOccupied(f"the start {place(grid.to_metres(start))} is on an obstacle")
    ways = [np.array([cell_of(start)])]
    if start_trouble and not (ways := ways_out(costmap, cell_of(start), deadline)):
        raise StartOccupied(
            f"the start {place(grid.to_metres(start))} is {start_trouble}, "
            "with no short, safe way out"
        )

    regions = [costmap.regions.of(costmap.index(*way[-1].tolist())) for way in ways]
    end = goal
    if goal_trouble:
        cell = _move_goal(costmap, goal, tolerance / grid.resolution, regions, deadline)
        if cell is None:
            raise GoalOccupied(
                f"{name} {place(grid.to_metres(goal))} is {goal_trouble}, with no room for the "
                f"robot within the tolerance of {tolerance:g} m"
            )
        end = np.add(cell, 0.5)
    region = costmap.regions.of(costmap.index(*cell_of(end)))
    if region not in regions:
        raise Disconnected(costmap, cell_of(ways[0][-1]), cell_of(end))
    way = ways[regions.index(region)]

    notes = []
    if start_trouble:
        metres = np.hypot(*np.diff(way, axis=0).T).sum() * grid.resolution
        notes.append(f"the start is {start_trouble}; the path leaves in its first {metres:.2f} m")
    if goal_trouble:
        notes.append(
            f"{name} is {goal_trouble}; it moved {math.dist(goal, end) * grid.resolution:.2f} m "
            f"to {place(grid.to_metres(end))}"
        )
    return way, end, notes


def _move_goal(
    costmap: CostMap, goal: Floats, reach: float, regions: list[int], deadline: Deadline
) -> Cell | None:
    """The nearest passable cell in sight of the goal: in one of `regions`, if there is one."""
    rows, columns = costmap.grid.window(cell_of(goal), math.ceil(reach))
    costs = costmap.costs[rows, columns]
    corner = np.array([columns.start, rows.start])
    goal = goal - corner

    walls = costs == OBSTACLE
    if walls[cell_of(goal)[::-1]]:
        from scipy import ndimage  # Slow to import, and seldom needed.

        labels = ndimage.label(walls, np.ones((3, 3)))[0]
        walls &= labels != labels[cell_of(goal)[::-1]]
    graph = GridGraph(bordered(walls * np.uint8(OBSTACLE), OBSTACLE), 0, 8)

    cells = np.argwhere(costs <= MAX_COST)[:, ::-1]
    distances = np.hypot(*(cells + 0.5 - goal).T)
    near = distances <= reach + 1e-9
    cells, distances = cells[near], distances[near]
    cut_off = ~np.isin(costmap.regions.of_each(costmap.index(*(cells + corner).T)), regions)
    cells = cells[np.lexsort((distances, cut_off))]
    for first in range(0, len(cells), BATCH):
        deadline.check()
        batch = cells[first : first + BATCH]
        spokes = np.stack([np.broadcast_to(goal, batch.shape), batch + 0.5], axis=1)
        in_sight = np.isfinite(segment_costs(graph, spokes.reshape(-1, 2))[::2])
        if in_sight.any():
            return cell_of(batch[np.argmax(in_sight)] + corner)
    return None

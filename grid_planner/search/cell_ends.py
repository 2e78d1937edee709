"""The start and the goal of a search between two cells, checked and in the form that it takes."""

import math

from grid_planner.errors import (
    GoalOccupied,
    GoalOutsideMap,
    PlanningError,
    StartOccupied,
    StartOutsideMap,
)
from grid_planner.grid import Cell
from grid_planner.kernels import GridGraph
from grid_planner.search.pose_searcher import PoseProblem, PoseSearcher, all_round

END_ERRORS: dict[str, tuple[type[PlanningError], type[PlanningError]]] = {
    "start": (StartOutsideMap, StartOccupied),
    "goal": (GoalOutsideMap, GoalOccupied),
}


def index_of(graph: GridGraph, end: str, cell: Cell) -> int:
    """The index in the graph of the "start" or the "goal", which must be passable."""
    if (index := graph.passable_cell(*cell)) >= 0:
        return index
    outside, occupied = END_ERRORS[end]
    if not (0 <= cell[0] < graph.width and 0 <= cell[1] < graph.height):
        raise outside(f"the {end} {cell} is off the {graph.width}×{graph.height} map")
    raise occupied(f"the {end} cell {cell} is blocked")


def between_centres(searcher: PoseSearcher, start: Cell, goal: Cell) -> PoseProblem:
    """From one cell's centre to another's, with any heading at which the body fits there."""
    bearing, roots = math.atan2(goal[1] - start[1], goal[0] - start[0]), []
    for end, cell in (("start", start), ("goal", goal)):
        index_of(searcher.graph, end, cell)
        roots.append(searcher.roots(cell[0] + 0.5, cell[1] + 0.5, all_round(bearing)))
        if not len(roots[-1]):
            raise END_ERRORS[end][1](f"the body does not fit on the {end} cell {cell}")
    return PoseProblem(roots[0], roots[1], free_start=True, free_goal=True)

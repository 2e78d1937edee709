"""Whether a heuristic keeps the two promises that A* relies on, for one goal on one map."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.grid import Cell, Floats, Mask
from grid_planner.kernels import GridGraph, Heuristic

# Searches round each step to whole units, so a share of a cost this small is no fault.
ROUNDING = 2e-5


class Overestimate(NamedTuple):
    """A cell whose `h` is more than its least `cost` to the goal."""

    cell: Cell
    h: float
    cost: float


class Inconsistency(NamedTuple):
    """A step of this `cost` along which h falls by more, from `h` to `next_h`."""

    cell: Cell
    next_cell: Cell
    h: float
    next_h: float
    cost: float


@dataclass(frozen=True, eq=False)
class HeuristicCheck:
    """The verdict on a heuristic. It prints as sentences, and a notebook shows it on the map.

    Attributes:
        goal: The (column, row) cell that it was checked for.
        overestimate: The worst cell, or None if it is admissible.
        inconsistency: The worst step, or None if h falls along none by more than its cost.
        faulty: `[row, column]`: the cells that overestimate or, if none does, begin such a step.
    """

    goal: Cell
    overestimate: Overestimate | None
    inconsistency: Inconsistency | None
    faulty: Mask
    costmap: CostMap = field(repr=False)

    @property
    def admissible(self) -> bool:
        """h is nowhere more than the least cost to the goal, so A* finds a cheapest path."""
        return self.overestimate is None

    @property
    def consistent(self) -> bool:
        """It is admissible, and no step lowers h by more than it costs, so no cell reopens."""
        return self.admissible and self.inconsistency is None

    def __repr__(self) -> str:
        first = "Admissible: h is never more than the least cost to the goal."
        second = "Consistent: no step lowers h by more than it costs."
        if over := self.overestimate:
            first = (
                f"Not admissible: at {over.cell}, h is {over.h:.5g}, "
                f"but the least cost to the goal is {over.cost:.5g}."
            )
            second = "Not consistent: h is above 0 at the goal."
        if step := self.inconsistency:
            second = (
                f"Not consistent: the step from {step.cell} to {step.next_cell} costs "
                f"{step.cost:.5g}, but h falls from {step.h:.5g} to {step.next_h:.5g}."
            )
        return f"{first}\n{second}"

    def _repr_png_(self) -> bytes:
        from grid_planner.render.notebook import picture_of_check

        return picture_of_check(self)


def check_heuristic(
    heuristic: Heuristic, costmap: CostMap, graph: GridGraph, goal: Cell, to_goal: Floats
) -> HeuristicCheck:
    """Check every cell that can reach the goal. `to_goal[row, column]` is its least cost."""
    reachable = np.isfinite(to_goal)
    cells, costs = costmap.index(*np.nonzero(reachable)[::-1]), to_goal[reachable]
    h = np.zeros(graph.size)
    h[cells] = own = heuristic.estimates(graph, graph.cell(*goal), cells)

    def named(index: int) -> Cell:
        column, row = costmap.cells(np.array([index]))[0].tolist()
        return column, row

    inconsistency, most, steep = None, 0.0, np.zeros(len(cells), bool)
    for direction in range(8):
        neighbours, steps = graph.steps(cells, direction)
        excess = own - h[neighbours] - steps * (1 + ROUNDING)
        steep |= excess > 0
        if excess[at := excess.argmax()] > most:
            most, pair = excess[at], (cells[at], neighbours[at])
            values = (*h[list(pair)].tolist(), float(steps[at]))
            inconsistency = Inconsistency(named(pair[0]), named(pair[1]), *values)

    excess = own - costs * (1 + ROUNDING)
    overestimate = None
    if excess[at := excess.argmax()] > 0:
        overestimate = Overestimate(named(cells[at]), float(own[at]), float(costs[at]))
    faulty = np.zeros(reachable.shape, bool)
    faulty[reachable] = excess > 0 if overestimate else steep
    return HeuristicCheck(goal, overestimate, inconsistency, faulty, costmap)

"""The PNG that a notebook shows for a grid, a plan or the check of a heuristic."""

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.grid import Grid, centred
from grid_planner.query import Plan
from grid_planner.render.image import Sheet
from grid_planner.render.pens import png
from grid_planner.render.scene import Scene, drive_of
from grid_planner.search.heuristic_check import HeuristicCheck
from grid_planner.settings import Settings

SIDE = 560  # Pixels.
OFF_THE_MAP = np.array([-1.0, -1.0])  # A start or a goal that lies here is not drawn.


def picture_of_grid(grid: Grid) -> bytes:
    costmap = CostMap(grid, Settings(robot_radius=0, inflation_radius=0))
    caption = f"{grid.width}×{grid.height} cells of {grid.resolution:g} m"
    return _picture(Scene(costmap, "Grid", caption, OFF_THE_MAP, OFF_THE_MAP))


def picture_of_plan(plan: Plan, costmap: CostMap) -> bytes:
    path = costmap.grid.to_cells(plan.poses[:, :2])
    figures = f"{plan.length:.2f} m, cost {plan.cost:.1f} before any smoothing"
    return _picture(
        Scene(
            costmap,
            "Plan",
            "; ".join([figures, *plan.notes]),
            path[0],
            path[-1],
            path,
            drive=drive_of(plan, costmap.grid),
        )
    )


def picture_of_check(check: HeuristicCheck) -> bytes:
    fault = check.overestimate or check.inconsistency
    scene = Scene(
        check.costmap,
        "Heuristic",
        repr(check),
        OFF_THE_MAP,
        centred(check.goal),
        faulty=check.faulty,
        worst=centred(fault.cell) if fault else None,
    )
    return _picture(scene)


def _picture(scene: Scene) -> bytes:
    return png(Sheet([scene], SIDE).draw([None]))

"""Compiled loops over arrays and cell indices.

Each module is Python in Cython's pure mode. The `.pxd` file beside it declares its C types and
its inline accessors, and `__init__.pyi` describes what the rest of the package may call.
"""

from importlib.util import find_spec

if find_spec(f"{__name__}.grid_graph").origin.endswith(".py"):
    raise ImportError(
        "grid_planner's kernels are not compiled. "
        "Run `make setup`, `pip install .` or `colcon build`, and import the package from there."
    )

from grid_planner.kernels.byte_table import look_up
from grid_planner.kernels.course import FREE_GEAR, Course
from grid_planner.kernels.geometry.clearance import squared_clearance
from grid_planner.kernels.geometry.corridor import grow_corridor
from grid_planner.kernels.geometry.curves import Curves
from grid_planner.kernels.geometry.differences import changed_windows
from grid_planner.kernels.geometry.dilation import dilate
from grid_planner.kernels.geometry.disc import Disc
from grid_planner.kernels.geometry.footprint import Footprint
from grid_planner.kernels.geometry.junction import junction_of, last_near, walk_cost
from grid_planner.kernels.geometry.obstacles import TILE_SIDE, Obstacles, find_surface
from grid_planner.kernels.geometry.points import (
    length_over,
    nearest,
    respaced,
    transformed,
    with_headings,
)
from grid_planner.kernels.geometry.polyline import Polyline
from grid_planner.kernels.geometry.routes import gains_clearance, obstacles_between
from grid_planner.kernels.geometry.runs import RunLabels, fill_runs, label_runs
from grid_planner.kernels.geometry.sight import cells_along, line_cost, segment_costs
from grid_planner.kernels.grid_graph import (
    INSCRIBED,
    MAX_COST,
    NO_INFORMATION,
    OBSTACLE,
    GridGraph,
    find_moves,
)
from grid_planner.kernels.search.a_star import AStar
from grid_planner.kernels.search.batched import BatchedAStar
from grid_planner.kernels.search.breadth_first import BreadthFirst
from grid_planner.kernels.search.coarse_flood import CoarseFlood
from grid_planner.kernels.search.cost_to_go import CostToGo
from grid_planner.kernels.search.greedy import Greedy
from grid_planner.kernels.search.heuristic import Heuristic, Metric
from grid_planner.kernels.search.hybrid_astar import HybridAStar
from grid_planner.kernels.search.jump_point import JumpPoint
from grid_planner.kernels.search.jumps import Jumps
from grid_planner.kernels.search.kernel import Kernel, Problem
from grid_planner.kernels.search.pose_tree import PoseTree
from grid_planner.kernels.search.recorder import Recorder
from grid_planner.kernels.search.theta_star import ThetaStar
from grid_planner.kernels.search.workspace import Workspace
from grid_planner.kernels.vehicle import Vehicle

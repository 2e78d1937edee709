"""Compiled loops over arrays and cell indices.

Each module is Python in Cython's pure mode. The `.pxd` file beside it declares its C types, and
`__init__.pyi` describes what the rest of the package may call.
"""

from importlib.util import find_spec

if find_spec(f"{__name__}.lattice").origin.endswith(".py"):
    raise ImportError(
        "grid_planner's kernels are not compiled. "
        "Run `make setup`, `pip install .` or `colcon build`, and import the package from there."
    )

from grid_planner.kernels.best_first import BestFirst, Greedy
from grid_planner.kernels.breadth_first import BreadthFirst
from grid_planner.kernels.clearance import squared_clearance
from grid_planner.kernels.disc import disc_fits
from grid_planner.kernels.heuristic import LANDMARK_SCALE, Heuristic, Metric
from grid_planner.kernels.jump_point import JumpPoint, Jumps
from grid_planner.kernels.kernel import Kernel
from grid_planner.kernels.lattice import Lattice
from grid_planner.kernels.polyline import Polyline
from grid_planner.kernels.recorder import Recorder
from grid_planner.kernels.runs import fill_runs, label_runs
from grid_planner.kernels.sight import segment_costs
from grid_planner.kernels.theta_star import ThetaStar
from grid_planner.kernels.tree import Tree

"""A global planner for occupancy grids. Everything here works without ROS."""

from grid_planner.errors import InputError, PlanningError
from grid_planner.grid import Grid
from grid_planner.maps import load_map
from grid_planner.planner import Planner
from grid_planner.query import Plan
from grid_planner.render.player.page import Player
from grid_planner.search.searcher import Search
from grid_planner.search.trace import Trace

__all__ = [
    "Grid",
    "InputError",
    "Plan",
    "Planner",
    "PlanningError",
    "Player",
    "Search",
    "Trace",
    "load_map",
]

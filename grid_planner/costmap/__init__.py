"""What the search sees: obstacles, inflation and connected regions."""

from grid_planner.costmap.costmap import CostMap
from grid_planner.costmap.inflation import INSCRIBED, MAX_COST, OBSTACLE, UNKNOWN_BLOCKED
from grid_planner.costmap.regions import Regions, bordered

__all__ = ["INSCRIBED", "MAX_COST", "OBSTACLE", "UNKNOWN_BLOCKED", "CostMap", "Regions", "bordered"]

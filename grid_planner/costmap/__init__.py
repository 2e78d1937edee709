"""What the search sees: obstacles, inflation and connected regions."""

from grid_planner.costmap.costmap import CostMap

__all__ = ["CostMap"]

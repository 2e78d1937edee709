"""The cost model: from occupancy values to costs on Nav2's scale."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from grid_planner.errors import InputError
from grid_planner.grid import OCCUPIED, UNKNOWN, Grid
from grid_planner.kernels import INSCRIBED, MAX_COST, NO_INFORMATION, OBSTACLE, squared_clearance
from grid_planner.settings import Settings

MAX_REACH = 2000  # Cells of inflation.
ROUNDING = 1e-9  # So that 3 cells of 0.1 m lie within 0.3 m.


@dataclass(frozen=True)
class Inflation:
    """Everything besides the occupancy values that decides a cell's cost."""

    inflated: bool
    occupied_threshold: int
    allow_unknown: bool
    robot_radius: float
    inflation_radius: float
    cost_scaling_factor: float
    resolution: float
    reach: int  # How many cells away an obstacle matters.

    @classmethod
    def of(cls, grid: Grid, settings: Settings) -> "Inflation":
        inflated = settings.map_type == "costmap"
        metres = 0 if inflated else max(settings.robot_radius, settings.inflation_radius)
        reach = math.ceil(min(metres / grid.resolution, math.hypot(grid.width, grid.height)))
        if reach > MAX_REACH:
            raise InputError(
                f"robot_radius or inflation_radius ({metres:g} m) spans {reach} cells of "
                f"{grid.resolution:g} m; the limit is {MAX_REACH}"
            )
        return cls(
            inflated,
            settings.occupied_threshold,
            settings.allow_unknown,
            settings.robot_radius,
            settings.inflation_radius,
            settings.cost_scaling_factor,
            grid.resolution,
            reach,
        )

    @property
    def radius(self) -> float:
        """The robot's, in cell lengths. A Nav2 costmap has its robot built in already."""
        return 0.0 if self.inflated else self.robot_radius / self.resolution

    def costs(self, data: NDArray[np.int8]) -> NDArray[np.uint8]:
        """The costs of a piece of map, as if nothing lay beyond its edges."""
        costs = self._by_value.take(data.view(np.uint8))
        if self.reach:
            clearance = squared_clearance(costs == OBSTACLE, self.reach)
            np.maximum(costs, self._by_squared_clearance.take(clearance), out=costs)
        return costs

    @cached_property
    def _by_value(self) -> NDArray[np.uint8]:
        values = np.arange(OCCUPIED + 1)
        table = np.zeros(256, np.uint8)
        if self.inflated:
            # The least cost that Nav2 publishes as each value.
            table[1:99] = 1 + np.ceil((values[1:99] - 1) * 251 / 97)
            table[99], table[OCCUPIED] = INSCRIBED, OBSTACLE
        else:
            table[values] = MAX_COST * values // OCCUPIED
            table[self.occupied_threshold : OCCUPIED + 1] = OBSTACLE
        table[UNKNOWN] = MAX_COST if self.allow_unknown else NO_INFORMATION
        return table

    @cached_property
    def _by_squared_clearance(self) -> NDArray[np.uint8]:
        metres = np.sqrt(np.arange(self.reach**2 + 2)) * self.resolution
        beyond_robot = np.maximum(metres - self.robot_radius, 0)
        table = np.floor(MAX_COST * np.exp(-self.cost_scaling_factor * beyond_robot))
        table[metres > self.inflation_radius + ROUNDING] = 0
        table[metres <= self.robot_radius + ROUNDING] = INSCRIBED
        table[-1] = 0  # Out of reach.
        return np.asarray(table, np.uint8)

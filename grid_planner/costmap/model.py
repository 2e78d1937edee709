"""The cost model: from occupancy values to costs on Nav2's scale."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from grid_planner.algorithms import ALGORITHMS
from grid_planner.errors import InputError
from grid_planner.grid import OCCUPIED, UNKNOWN, Grid, Mask
from grid_planner.kernels import (
    INSCRIBED,
    MAX_COST,
    NO_INFORMATION,
    OBSTACLE,
    dilate,
    look_up,
    squared_clearance,
)
from grid_planner.outline import Outline
from grid_planner.settings import Settings

MAX_REACH = 2000  # Cells of inflation.
ROUNDING = 1e-9  # So that 3 cells of 0.1 m are exactly 0.3 m.

# The OccupancyGrid value that Nav2 publishes for each cost.
AS_PUBLISHED = (1 + 97 * (np.arange(256) - 1) // 251).astype(np.int8)
AS_PUBLISHED[[0, INSCRIBED, OBSTACLE, NO_INFORMATION]] = 0, 99, OCCUPIED, UNKNOWN


@dataclass(frozen=True)
class CostModel:
    """Everything besides the occupancy values that decides a cell's cost. Lengths are in metres."""

    inflated: bool  # The map is a Nav2 costmap.
    binary: bool
    occupied_threshold: int
    allow_unknown: bool
    robot_radius: float  # Of the disc that stands for the robot.
    has_footprint: bool
    inflation_radius: float
    cost_scaling_factor: float
    resolution: float
    reach: int  # How many cells away an obstacle matters.
    settings: Settings = field(compare=False, repr=False)  # Some that it follows from.

    @classmethod
    def of(cls, grid: Grid, settings: Settings) -> "CostModel":
        """Raises `InputError` if the settings do not suit the map."""
        inflated = settings.map_type == "costmap"
        radius, outline = settings.robot_radius, Outline.of(settings.footprint)
        if outline:
            # The rest of the body is left to the search over poses or, as for NavFn, to Nav2.
            is_checked = inflated or ALGORITHMS[settings.algorithm].over_poses
            radius = outline.inscribed_radius if is_checked else outline.enclosing_radius
        metres = max(radius, settings.inflation_radius)
        if inflated:
            metres = radius if outline else 0
        reach = math.ceil(min(metres / grid.resolution, math.hypot(grid.width, grid.height)))
        if reach > MAX_REACH:
            raise InputError(
                f"{'footprint' if outline else 'robot_radius'} or inflation_radius "
                f"({metres:g} m) spans {reach} cells of "
                f"{grid.resolution:g} m; the limit is {MAX_REACH}"
            )
        return cls(
            inflated,
            not inflated and grid.is_binary(),
            settings.occupied_threshold,
            settings.allow_unknown,
            radius,
            outline is not None,
            settings.inflation_radius,
            settings.cost_scaling_factor,
            grid.resolution,
            reach,
            settings,
        )

    def suits(self, grid: Grid, settings: Settings) -> bool:
        """Whether it holds for these settings, and another map of the same layout."""
        if settings is self.settings:
            return self.inflated or self.binary == grid.is_binary()
        return self == CostModel.of(grid, settings)

    @property
    def radius(self) -> float:
        """The clearance to keep, in cell lengths.

        A Nav2 costmap has it built in, except around keepout zones. Only a footprint says how much.
        """
        is_built_in = self.inflated and not self.has_footprint
        return 0.0 if is_built_in else self.robot_radius / self.resolution

    @property
    def lenient(self) -> "CostModel":
        """The same with unknown ground allowed."""
        return replace(self, allow_unknown=True)

    def costs(
        self, data: NDArray[np.int8], rows: slice = slice(None), columns: slice = slice(None)
    ) -> NDArray[np.uint8]:
        """The costs of a window of a map. Within `reach` of where it was cut, they may be too low.

        Unknown ground is NO_INFORMATION, unless it is allowed and too close to an obstacle.
        """
        window = data[rows, columns]
        costs = look_up(self._by_value, window.view(np.uint8))
        if not self.reach:
            return costs
        obstacles, unknown = costs == OBSTACLE, window == UNKNOWN
        if self.inflated:
            near_obstacle = self._under_disc(obstacles)
            np.putmask(
                costs, near_obstacle & ~obstacles & (~unknown | self.allow_unknown), INSCRIBED
            )
            return costs
        if self.inflation_radius + ROUNDING >= self.resolution and obstacles.any():
            clearance = squared_clearance(obstacles, self.reach)
            np.maximum(costs, self._by_squared_clearance.take(clearance), out=costs)

        near_obstacle, near_unknown = self._under_disc(obstacles), self._under_disc(unknown)
        band = len(self._disc_heights) - 1  # What lies off the map is unknown too.
        y, x = (range(size)[part] for size, part in zip(data.shape, (rows, columns), strict=True))
        near_unknown[: max(band - y.start, 0)] = True
        near_unknown[max(data.shape[0] - band - y.start, 0) :] = True
        near_unknown[:, : max(band - x.start, 0)] = True
        near_unknown[:, max(data.shape[1] - band - x.start, 0) :] = True

        if self.allow_unknown:
            _raise_to(costs, near_unknown, MAX_COST)
            np.putmask(costs, near_obstacle & unknown, INSCRIBED)
            _raise_to(costs, near_obstacle, INSCRIBED)
        else:
            _raise_to(costs, near_obstacle | near_unknown, INSCRIBED)
        return costs

    def _under_disc(self, solid: Mask) -> Mask:
        """The cells from whose centres the disc overlaps a solid cell's square, and those cells."""
        if len(self._disc_heights) == 1 or not solid.any():
            return solid.copy()
        return dilate(solid, self._disc_heights)

    @cached_property
    def _disc_heights(self) -> NDArray[np.int16]:
        """How many rows of squares the disc overlaps upwards, in each column from its middle."""
        gaps = np.maximum(np.arange(self.reach + 1) - 0.5, 0)
        radius = max(self.radius - ROUNDING, ROUNDING)
        gaps = gaps[gaps < radius]
        return np.asarray(np.searchsorted(gaps, np.sqrt(radius**2 - gaps**2)), np.int16)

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
            table[1 if self.binary else self.occupied_threshold : OCCUPIED + 1] = OBSTACLE
        table[UNKNOWN] = NO_INFORMATION
        return table

    @cached_property
    def _by_squared_clearance(self) -> NDArray[np.uint8]:
        """The graded cost, by the squared distance in cells to an obstacle's centre."""
        metres = np.sqrt(np.arange(self.reach**2 + 2)) * self.resolution
        beyond_robot = np.maximum(metres - self.robot_radius, 0)
        table = np.floor(MAX_COST * np.exp(-self.cost_scaling_factor * beyond_robot))
        table[metres > self.inflation_radius + ROUNDING] = 0
        table[-1] = 0  # Out of reach.
        return np.asarray(table, np.uint8)


def _raise_to(costs: NDArray[np.uint8], where: Mask, cost: int) -> None:
    np.maximum(costs, where.view(np.uint8) * np.uint8(cost), out=costs)

"""Combining the layers into the one grid that is planned on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from grid_planner.costmap.model import ROUNDING
from grid_planner.errors import InputError
from grid_planner.graph.versions import Version
from grid_planner.grid import FREE, MAX_CELLS, OCCUPIED, UNKNOWN, Grid, Patch, Window
from grid_planner.layers.marks import Marks, windows_around
from grid_planner.layers.zones import Values, Zones
from grid_planner.settings import Settings


@dataclass(frozen=True, eq=False)
class Layers:
    """A map, a keepout mask in its frame, and the cells of the map that scans have marked."""

    map: Grid
    keepout: Grid | None = None
    marks: Marks = field(default_factory=Marks)


def margin_of(grid: Grid, settings: Settings) -> int:
    """`unknown_margin` in cells. Raises `InputError` if the map would be too large with it."""
    cells = math.ceil(settings.unknown_margin / grid.resolution - ROUNDING)
    width, height = grid.width + 2 * cells, grid.height + 2 * cells
    if width * height > MAX_CELLS:
        raise InputError(
            f"with an unknown_margin of {settings.unknown_margin:g} m, the map would have "
            f"{width}×{height} cells; the limit is 100 million"
        )
    return cells


@dataclass(frozen=True, eq=False)
class Stack:
    """Layers, laid out for some settings. Windows count cells from the margin's corner.

    From the bottom up, it holds unknown ground, the map, the zones and the marks. No layer makes a
    cell cheaper, so nothing ever erases a mapped wall.
    """

    layers: Layers
    settings: Settings
    margin: int
    zones: Zones | None
    version: Version | None = None  # The memory of the map, once that has been patched.

    @classmethod
    def of(cls, layers: Layers, settings: Settings, old: "Stack | None" = None) -> "Stack":
        """The zones of the `old` one are reused if they still hold. Raises `InputError`."""
        stack = cls(layers, settings, margin_of(layers.map, settings), None)
        if old and old.layers.map is layers.map:
            stack = replace(stack, version=old.version)
        if layers.keepout is None:
            return stack
        if old and old.layers.keepout is layers.keepout and old._zoning == stack._zoning:
            return replace(stack, zones=old.zones)
        return replace(stack, zones=Zones.of(layers.keepout, stack._layout, stack.shape, settings))

    @property
    def shape(self) -> tuple[int, int]:
        grid = self.layers.map
        return grid.height + 2 * self.margin, grid.width + 2 * self.margin

    @property
    def is_plain(self) -> bool:
        """Whether the result is the map itself."""
        return not (self.margin or self.zones or self.layers.marks)

    @property
    def regrades(self) -> bool:
        """Whether the map's obstacles are raised to 100, so that lower values are only costs.

        Otherwise a zone of 60 would pass `occupied_threshold`, and become an obstacle.
        """
        return bool(self.zones and self.zones.add_cost and self.settings.map_type != "costmap")

    @property
    def reading(self) -> Settings:
        """The settings under which the result is to be read."""
        settings = self.settings
        return settings.changed(occupied_threshold=OCCUPIED) if self.regrades else settings

    @property
    def threshold(self) -> int:
        """The least value of the map that is an obstacle."""
        if self.settings.map_type == "costmap":
            return OCCUPIED
        return 1 if self.layers.map.is_binary() else self.settings.occupied_threshold

    def grid(self) -> Grid:
        """The whole result."""
        grid = self.layers.map
        if self.is_plain:
            return grid
        values = self.values((slice(0, self.shape[0]), slice(0, self.shape[1])))
        binary = grid.is_binary() and not self.regrades
        terrain = grid.terrain
        if terrain is not None:
            terrain = np.pad(terrain, self.margin, constant_values=1)
        return Grid(values, grid.resolution, self._layout.origin, binary, terrain)

    def values(self, window: Window, with_zones: bool = True) -> Values:
        """The result within a window."""
        (rows, columns), grid = window, self.layers.map
        values = np.full((rows.stop - rows.start, columns.stop - columns.start), UNKNOWN, np.int8)
        on_map = _shifted(window, -self.margin)
        here, there = _overlap(on_map, grid.whole)
        values[here] = grid.data[there]
        if self.regrades:
            np.putmask(values, values >= self.threshold, OCCUPIED)
        if self.zones and with_zones:
            here, there = _overlap(window, self.zones.window)
            ground, zones = values[here], self.zones.values[there]
            # Unknown ground weighs more than any cost, so it stays unless it is forbidden.
            applies = (ground >= FREE) | (zones >= self.zones.forbidden)
            np.maximum(ground, zones, out=ground, where=applies)
        x, y = self.layers.marks.within(*on_map).T
        values[y, x] = OCCUPIED
        return values

    def patched(self, patches: Sequence[Patch]) -> tuple["Stack", list[Window]]:
        """With these patches to the map, and where they lie. Raises `InputError`."""
        grid = self.layers.map
        windows = [patch.window_in(grid) for patch in patches]
        version = self.version.edited(windows) if self.version else Version([grid.data.copy()])
        for window, patch in zip(windows, patches, strict=True):
            version.arrays[0][window] = patch.values
        layers = replace(self.layers, map=grid.with_data(version.arrays[0]))
        shifted = [_shifted(window, self.margin) for window in windows]
        return replace(self, layers=layers, version=version), shifted

    def windows_of_change(self, marks: Marks) -> list[Window]:
        """Where the result would differ with these marks in place of its own."""
        cells = self.layers.marks.differences(marks) + self.margin
        return list(windows_around(cells[((cells >= 0) & (cells < self.shape[::-1])).all(axis=1)]))

    @property
    def _layout(self) -> Grid:
        """A grid with the result's origin and resolution, and the map's size."""
        grid = self.layers.map
        if not self.margin:
            return grid
        corner = grid.to_metres((-self.margin, -self.margin)).round(9)
        return Grid(grid.data, grid.resolution, (*corner, grid.origin[2]), grid.binary)

    @property
    def _zoning(self) -> tuple[object, ...]:
        """Everything besides the mask on which the zones depend."""
        grid, settings = self.layers.map, self.settings
        body = settings.map_type, settings.robot_radius, settings.footprint
        return grid.origin, grid.resolution, self.shape, self.margin, body


def _shifted(window: Window, cells: int) -> Window:
    rows, columns = (slice(part.start + cells, part.stop + cells) for part in window)
    return rows, columns


def _overlap(first: Window, second: Window) -> tuple[Window, Window]:
    """What two windows share, as a window into each."""
    parts = []
    for a, b in zip(first, second, strict=True):
        start = max(a.start, b.start)
        size = max(min(a.stop, b.stop) - start, 0)
        parts.append([slice(start - each.start, start - each.start + size) for each in (a, b)])
    rows, columns = parts
    return (rows[0], columns[0]), (rows[1], columns[1])

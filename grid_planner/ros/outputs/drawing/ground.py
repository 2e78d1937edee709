"""The layers that change only with the map: its shading, walls and grid lines. And the robot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.grid import OCCUPIED, UNKNOWN, Grid, Planar
from grid_planner.kernels import INSCRIBED, MAX_COST, OBSTACLE
from grid_planner.render import palette
from grid_planner.render.scene import Layer
from grid_planner.ros.outputs.drawing import shapes
from grid_planner.ros.outputs.drawing.layout import NUMBERED, RULED, Layout
from grid_planner.ros.outputs.drawing.pen import CENTRE, RIGHT, Pen

WALL_RUNS = 50_000  # With more runs of wall cells, only the backdrop shows the walls.
SMALLEST_ROBOT = 15  # Pixels of radius: enough to surround the start's disc.


@dataclass(frozen=True)
class Ground:
    """A map to draw on. Its layout and layers are slow, so they are worked out on first use."""

    costmap: CostMap
    frame: str

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.costmap.grid)

    @cached_property
    def layers(self) -> set[Layer]:
        """Those of the ground's layers that are in view."""
        costs, data = (
            each[self.layout.window] for each in (self.costmap.ground, self.costmap.grid.data)
        )
        cells = {
            Layer.WALL: (costs, OBSTACLE),
            Layer.BAND: (costs, INSCRIBED),
            Layer.UNKNOWN: (data, UNKNOWN),
        }
        return {layer for layer, (values, value) in cells.items() if (values == value).any()}

    def pen(self) -> Pen:
        return Pen(self.frame, self.layout)


def backdrop(ground: Ground) -> Grid:
    """The known area in the greys of our pictures, for RViz's colour scheme `map`.

    That scheme runs from white at 0 to black at 100. It takes a byte a cell, where triangles take
    176.
    """
    grid, layout = ground.costmap.grid, ground.layout
    colours = palette.blend(palette.PAPER, palette.COSTLY, np.minimum(np.arange(256) / MAX_COST, 1))
    colours[[INSCRIBED, OBSTACLE, -1]] = palette.BAND, palette.INK, palette.UNKNOWN
    greys = np.rint(OCCUPIED * (1 - colours.mean(axis=1) / 255)).astype(np.int8)
    values = greys[ground.costmap.ground[layout.window]]
    values[grid.data[layout.window] == UNKNOWN] = greys[-1]
    x, y = grid.to_metres((layout.columns.start, layout.rows.start))
    return Grid(values, grid.resolution, (x, y, grid.origin[2]))


def draw_walls(pen: Pen, ground: Ground) -> None:
    """Above the tiles, since a block of merged cells can reach over a wall."""
    walls = shapes.merge_mask(ground.costmap.ground == OBSTACLE, WALL_RUNS)
    if walls is not None:
        grid = ground.costmap.grid
        spread = max(pen.pixel / grid.resolution - 1, 0) / 2  # So that each is a pixel wide.
        boxes = shapes.boxes(walls + spread * np.array([-1, -1, 1, 1]))
        pen.fill("walls", "walls", grid.to_metres(boxes), palette.INK)


def draw_grid(pen: Pen, ground: Ground) -> None:
    """A frame, and where cells are large the lines between them and their numbers."""
    grid, columns, rows = ground.costmap.grid, pen.layout.columns, pen.layout.rows
    cell = grid.resolution / pen.pixel
    half = 0.51 / cell  # A line of under a pixel can fall between two.
    left, bottom, right, top = columns.start, rows.start, columns.stop, rows.stop
    across, up = (1, 1) if cell >= RULED else (len(columns), len(rows))
    upright = [(x - half, bottom, x + half, top) for x in range(left, right + 1, across)]
    level = [(left, y - half, right, y + half) for y in range(bottom, top + 1, up)]
    pen.fill("grid", "grid", grid.to_metres(shapes.boxes([*upright, *level])), palette.BAND)
    if cell >= NUMBERED and grid.resolution == 1 and not any(grid.origin):
        for x in columns:
            pen.text("grid", (x + 0.5, bottom - 11 / cell), str(x), 14, palette.MUTED, CENTRE)
        for y in rows:
            pen.text("grid", (left - 6 / cell, y + 0.5), str(y), 14, palette.MUTED, RIGHT)


def draw_robot(pen: Pen, pose: Planar, radius: float) -> None:
    """A ring of the robot's radius in metres, with a nose. What is under it stays in sight."""
    radius, line = max(radius, SMALLEST_ROBOT * pen.pixel), 3 * pen.pixel
    nose = np.array([[(-1, -2.3), (3.2, 0), (-1, 2.3)]]) * line + (radius, 0)
    outline = np.vstack([shapes.ring(radius - line, radius), nose])
    pen.fill("robot", "robot", outline, palette.INK, pose[:2], pose[2])

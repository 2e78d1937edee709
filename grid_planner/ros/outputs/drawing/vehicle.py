"""The layers of a vehicle: its tree of arcs, its body along the path, and where it reverses."""

import numpy as np

from grid_planner.grid import Floats, Grid, Planar
from grid_planner.outline import Outline
from grid_planner.render import palette
from grid_planner.render.vehicle import Drive, arcs
from grid_planner.ros.outputs.drawing.pen import Pen
from grid_planner.search.trace import Tree


def draw_tree(pen: Pen, grid: Grid, tree: Tree, step: int, budget: int) -> None:
    """The arcs that are closed after `step` steps; past the budget, every second one and so on."""
    lines = arcs(tree, slice(0, step, 1 + 3 * len(tree.poses) // budget))
    pen.strokes("tree", "parents", grid.to_metres(_segments(lines)), palette.TREE, 1.2)


def draw_drive(pen: Pen, grid: Grid, drive: Drive, thickness: float) -> None:
    ends = np.vstack([_segments(body[None]) for body in drive.bodies])
    pen.strokes("body", "body", grid.to_metres(ends), palette.BODY, 1.5)
    for stretch in drive.reverse:
        pen.line("reverse", "reverse", grid.to_metres(stretch), palette.REVERSE, thickness)


def draw_footprint(pen: Pen, pose: Planar, outline: Outline) -> None:
    """The robot's own outline, with a chevron at its front."""
    lines = Drive.of(np.array([pose]) / (pen.pixel, pen.pixel, 1), outline.corners / pen.pixel)
    for line in lines.bodies:
        pen.line("robot", "robot", line * pen.pixel, palette.INK, 3)


def _segments(lines: Floats) -> Floats:
    """The two ends of each segment of N lines of equally many points."""
    return np.stack([lines[:, :-1], lines[:, 1:]], axis=2).reshape(-1, 2)

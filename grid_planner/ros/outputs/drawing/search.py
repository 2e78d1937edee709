"""The layers of a search, one namespace each. Points are in cell lengths until they are drawn."""

import numpy as np
from numpy.typing import ArrayLike

from grid_planner.costmap import CostMap
from grid_planner.grid import Floats, Ints, Mask, centred
from grid_planner.kernels import OBSTACLE
from grid_planner.render import palette
from grid_planner.render.palette import Colour
from grid_planner.render.playback import Frame, merge_cells
from grid_planner.render.scene import LEGEND, LETTERS, Layer, Scene
from grid_planner.render.vehicle import branch
from grid_planner.ros.outputs.drawing import font, shapes
from grid_planner.ros.outputs.drawing.pen import LEFT, RIGHT, Pen
from grid_planner.ros.outputs.drawing.vehicle import draw_drive, draw_tree

SHADES = 48  # Of closed cells. Neighbours of one shade merge into one tile.
# Each figure's place from its cell's centre and its height, in cell lengths, and its alignment.
FIGURES = {
    "f": ((-0.44, 0.31), 0.3, LEFT),
    "g": ((-0.44, -0.33), 0.25, LEFT),
    "h": ((0.44, -0.33), 0.25, RIGHT),
}
FIGURE_WIDTH = 0.39  # Cell lengths. A wider figure shrinks, to stay clear of a path through it.


class SearchLayers:
    """Draws a scene. Cells that have become walls on the `newest` map are left out."""

    def __init__(self, pen: Pen, scene: Scene, newest: CostMap) -> None:
        self._pen, self._scene, self._newest = pen, scene, newest
        self._grid = scene.costmap.grid
        self._cell = self._grid.resolution / pen.pixel  # In pixels, as are the next two.
        self._thickness = min(max(self._cell / 7, 3.5), 6)
        self._radius = min(max(0.3 * self._cell, 10), 11)

    def search(self, frame: Frame | None, budget: int) -> set[Layer]:
        """Draw one step, or the result. Returns the layers that its legend should explain."""
        scene, layers = self._scene, set[Layer]()
        if frame and frame.tree:
            draw_tree(self._pen, self._grid, frame.tree, frame.step, budget)
        elif frame:
            self._cells(frame)
            self._details(frame)
        layers |= {Layer.OPEN, Layer.CLOSED} if frame else set()
        if frame and not frame.finished:
            route = branch(frame.tree, frame.step)[::-1] if frame.tree else centred(frame.route)
            self._line("route", route, palette.ROUTE)
            for at in self._grid.to_metres(route[:1]):
                self._pen.badge("current", "current", at, 2 + self._thickness, palette.ROUTE)
            layers.add(Layer.ROUTE)
        elif scene.path is not None:
            self._line("path", scene.path, palette.PATH)
            layers.add(Layer.PATH)
            if scene.drive:
                draw_drive(self._pen, self._grid, scene.drive, self._thickness)
        if scene.reachable is not None:
            blocks, block = merge_cells(np.argwhere(scene.reachable)[:, ::-1], budget)
            self._plain_tiles("reachable", blocks, block, palette.REACHABLE)
            layers.add(Layer.REACHABLE)
        return scene.with_lines(layers) | self.marks()

    def marks(self) -> set[Layer]:
        """The start, the goal and the tightest gap."""
        marks = self._scene.marks()
        for layer, point in marks:
            name, at = layer.name.lower(), self._grid.to_metres(point)
            self._pen.badge(name, name, at, self._radius, LEGEND[layer][1], LETTERS[layer])
        return {layer for layer, _ in marks}

    def _cells(self, frame: Frame) -> None:
        block = frame.block
        opened = frame.open[self._is_ground(frame.open, block)]
        self._plain_tiles("open", opened, block, palette.OPEN)
        shown = self._is_ground(frame.closed, block)
        closed, order = frame.closed[shown], frame.order[shown]
        if frame.details:
            boxes = np.hstack([closed, closed + 1])
        else:
            boxes, order = shapes.merge(closed, np.rint(order * SHADES) / SHADES)
        self._tiles("closed", boxes * block, palette.closed(order).repeat(2, axis=0))

    def _plain_tiles(self, name: str, blocks: Ints, block: int, colour: Colour) -> None:
        self._tiles(name, shapes.merge(blocks, np.zeros(len(blocks)))[0] * block, colour)

    def _tiles(self, name: str, boxes: Ints, colours: ArrayLike) -> None:
        boxes = np.minimum(boxes, (self._grid.width, self._grid.height) * 2)
        self._pen.fill(name, "tiles", self._grid.to_metres(shapes.boxes(boxes)), colours)

    def _is_ground(self, cells: Ints, block: int = 1) -> Mask:
        """Which cells have not become walls. A block stays, under the walls' own layer."""
        old, new = self._grid, self._newest.grid
        same = (old.data.shape, old.resolution, old.origin) == (
            new.data.shape,
            new.resolution,
            new.origin,
        )
        if block > 1 or not same:
            return np.ones(len(cells), bool)
        return np.asarray(self._newest.ground[cells[:, 1], cells[:, 0]] != OBSTACLE)

    def _line(self, name: str, points: Floats, colour: Colour) -> None:
        metres = self._grid.to_metres(points)
        self._pen.line(name, "line", metres, colour, self._thickness)
        self._pen.line(name, "halo", metres, palette.PAPER, self._thickness + 2.5)

    def _details(self, frame: Frame) -> None:
        """Each cell's figures, and an arrow towards its parent."""
        arrows = [np.empty((0, 2))]
        for events in frame.details:
            events = events[self._is_ground(events.cells.astype(np.intp))]
            centres = self._grid.centres(events.cells)
            for name in frame.figures:
                for centre, value in zip(centres, getattr(events, name), strict=True):
                    draw_figure(self._pen, name, name, centre, self._cell, f"{round(value, 1):g}")
            back = self._grid.centres(events.parents) - centres
            moved = back.any(axis=1)
            arrows.append(arrow(centres[moved], back[moved], self._grid.resolution))
        self._pen.strokes("parents", "parents", np.vstack(arrows), palette.INK, self._cell / 48)


def draw_figure(pen: Pen, name: str, figure: str, centre: Floats, cell: float, text: str) -> None:
    """Write f, g or h in its corner of a cell that is `cell` pixels wide."""
    offset, size, align = FIGURES[figure]
    size = min(size, FIGURE_WIDTH / font.width(text))
    at = centre + np.multiply(offset, cell * pen.pixel)
    pen.text(name, at, text, size * cell, palette.INK, align, "figures")


def arrow(centres: Floats, ways: Floats, cell: float) -> Floats:
    """The ends of three strokes from each centre, for cells that are `cell` metres wide."""
    shaft = ways * (0.24 * cell / np.hypot(*ways.T))[:, None]
    tip, neck, barb = centres + shaft, centres + 0.6 * shaft, shaft[:, ::-1] * (0.25, -0.25)
    ends = centres - shaft / 5, tip, tip, neck + barb, tip, neck - barb
    return np.stack(ends, axis=1).reshape(-1, 2)

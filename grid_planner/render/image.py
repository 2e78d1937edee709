"""Still pictures and GIFs: one panel per scene, above a common legend."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from grid_planner.grid import Floats, centred
from grid_planner.render import palette
from grid_planner.render.pens import ZOOM, Pen, PixelPen, Point, SvgPen
from grid_planner.render.playback import Frame
from grid_planner.render.scene import LEGEND, LETTERS, LINES, Layer, Raster, Scene
from grid_planner.render.text import text_width
from grid_planner.render.vehicle import arcs

MARGIN, LINE = 16 * ZOOM, 20 * ZOOM
LARGEST_CELL = 88 * ZOOM
MOST_ARCS = 20_000  # Of a larger tree, every second arc is drawn, and so on.
SMALL_TEXT, SWATCH = 13 * ZOOM, 14 * ZOOM
# The least side of a cell that has room for lines, its terrain, its number, and f, g and h.
RULED, DIGITS, NUMBERED, FIGURED = 10 * ZOOM, 14 * ZOOM, 18 * ZOOM, 56 * ZOOM


class Panel:
    """One scene, with its map at most `side` pixels wide and high."""

    def __init__(self, scene: Scene, side: int) -> None:
        self.raster = raster = Raster(scene, side, side)
        self._scale = min(side * ZOOM // max(raster.width, raster.height) or 1, LARGEST_CELL)
        self._map_size = raster.width * self._scale, raster.height * self._scale
        self._axes = LINE if scene.is_maze and self._scale >= NUMBERED else 0
        width = max(self._axes + self._map_size[0], 400 * ZOOM)
        self._caption = textwrap.wrap(scene.caption, width // (15 * ZOOM // 2))
        self.top = (1 + len(self._caption)) * LINE + MARGIN // 2  # What the text needs.
        self.size = width, self._map_size[1] + self._axes  # Without the text.

    def draw(self, pen: Pen, frame: Frame | None, top: int) -> None:
        """The title and the caption, and the map from `top` pixels down."""
        pen.text((0, -2 * ZOOM), self.raster.scene.title, palette.INK, 17 * ZOOM, bold=True)
        lines = self._caption
        if frame and not frame.finished:
            lines = [f"step {frame.step:,} of {frame.steps:,}"]
        for number, line in enumerate(lines, 1):
            pen.text((0, number * LINE + ZOOM), line, palette.MUTED, SMALL_TEXT)
        pen.origin = pen.origin[0] + self._axes, pen.origin[1] + top
        self._map(pen, frame)

    def _map(self, pen: Pen, frame: Frame | None) -> None:
        raster, scale = self.raster, self._scale
        pen.squares((0, 0), raster.paint(None if frame and frame.tree else frame)[1], scale)
        self._rule(pen)
        if frame and frame.tree:
            rows = slice(0, frame.step, 1 + frame.steps // MOST_ARCS)
            self._lines(pen, arcs(frame.tree, rows), Layer.TREE, ZOOM)

        layer, line = raster.line(frame)
        thickness = min(max(scale // 6, 3 * ZOOM), 6 * ZOOM)
        drive = raster.scene.drive if layer == Layer.PATH else None
        self._lines(pen, drive.bodies if drive else (), Layer.BODY, ZOOM)
        if line is not None:
            points = raster.locate(line) * scale
            pen.line(points, palette.PAPER, thickness + 2 * ZOOM)
            pen.line(points, LEGEND[layer][1], thickness)
            if layer == Layer.ROUTE:
                pen.disc(points[-1], 1.6 * thickness, palette.ROUTE)
        self._lines(pen, drive.reverse if drive else (), Layer.REVERSE, thickness)
        if raster.terrain is not None and scale >= DIGITS:
            self._costs(pen, raster.terrain)
        if frame and scale >= FIGURED:
            self._figures(pen, frame)
        radius = max(min(0.3 * scale, 14 * ZOOM), 10 * ZOOM)
        for layer, point in raster.scene.marks():
            _mark(pen, tuple(raster.locate(point) * scale), radius, layer)

    def _lines(self, pen: Pen, lines: Iterable[Floats], layer: Layer, width: int) -> None:
        for line in lines:
            pen.line(self.raster.locate(line) * self._scale, LEGEND[layer][1], width)

    def _rule(self, pen: Pen) -> None:
        """The lines between cells, the frame, and the numbers of a maze's columns and rows."""
        scale, (width, height) = self._scale, self._map_size
        if scale >= RULED:
            for x in range(0, width, scale):
                pen.line([(x, 0), (x, height)], palette.BAND, ZOOM)
            for y in range(0, height, scale):
                pen.line([(0, y), (width, y)], palette.BAND, ZOOM)
        pen.line([(0, 0), (width, 0), (width, height), (0, height), (0, 0)], palette.MUTED, ZOOM)
        if self._axes:
            left, bottom = self.raster.corner.tolist()
            for column, x in enumerate(range(scale // 2, width, scale), left):
                at = x, height + LINE // 2
                pen.text(at, str(column), palette.MUTED, 11 * ZOOM, centred=True)
            for row, y in enumerate(range(height - scale // 2, 0, -scale), bottom):
                pen.text((-LINE // 2, y), str(row), palette.MUTED, 11 * ZOOM, centred=True)

    def _costs(self, pen: Pen, terrain: NDArray[np.uint8]) -> None:
        """The cost of each cell's terrain: at its top right, if it has room for other figures."""
        scale = self._scale
        within = (0.85, 0.13) if scale >= FIGURED else (0.5, 0.5)
        size = scale // 6 if scale >= FIGURED else min(scale * 3 // 5, 13 * ZOOM)
        for row, column in np.argwhere(terrain > 1):
            at = (column + within[0]) * scale, (row + within[1]) * scale
            pen.text(at, str(terrain[row, column]), palette.TERRAIN_INK, size, centred=True)

    def _figures(self, pen: Pen, frame: Frame) -> None:
        """f in each cell's top left corner, with g and h along its bottom."""
        corners = {"f": (-1, -1), "g": (-1, 1), "h": (1, 1)}
        size = self._scale // 8
        for events in frame.details:
            centres = self.raster.locate(centred(events.cells)) * self._scale
            for name in frame.figures:
                offset = np.multiply(corners[name], (0.27, 0.38)) * self._scale
                for at, value in zip(centres + offset, getattr(events, name), strict=True):
                    label = f"{name} {round(value, 1):g}"
                    pen.text(at, label, palette.INK, size, bold=name == "f", centred=True)


class Sheet:
    """Scenes side by side, three to a row at most."""

    def __init__(self, scenes: Sequence[Scene], side: int = 880) -> None:
        self._columns = min(len(scenes), 3) if len(scenes) != 4 else 2
        self.panels = [Panel(scene, side if len(scenes) == 1 else 480) for scene in scenes]
        self._top = max(panel.top for panel in self.panels)  # So that the maps are level.
        largest = np.max([panel.size for panel in self.panels], axis=0)
        self._pitch = np.add(largest, (MARGIN, self._top + MARGIN))
        grid = self._columns, math.ceil(len(self.panels) / self._columns)
        self._width, self._height = (self._pitch * grid + MARGIN).tolist()

    def draw(self, frames: Sequence[Frame | None], moving: bool = False) -> Image.Image:
        """One frame of each scene. A picture that is `moving` has the route in its legend."""
        legend = self._legend(any(frames), moving)
        pen = PixelPen(self._width, self._bottom(legend))
        self._draw(pen, frames, legend)
        return pen.image()

    def svg(self, frames: Sequence[Frame | None]) -> str:
        """The same picture as `draw` gives."""
        legend = self._legend(any(frames), moving=False)
        pen = SvgPen(self._width, self._bottom(legend))
        self._draw(pen, frames, legend)
        return pen.svg()

    def _draw(self, pen: Pen, frames: Sequence[Frame | None], legend: dict[Layer, Point]) -> None:
        for number, (panel, frame) in enumerate(zip(self.panels, frames, strict=True)):
            pen.origin = tuple(self._pitch * divmod(number, self._columns)[::-1] + MARGIN)
            panel.draw(pen, frame, self._top)
        for layer, pen.origin in legend.items():
            _key(pen, layer)

    def _legend(self, searched: bool, moving: bool) -> dict[Layer, Point]:
        """Where each entry goes."""
        present = {
            layer
            for panel in self.panels
            for layer in panel.raster.scene.with_lines({*panel.raster.legend(searched, moving)})
        }
        places: dict[Layer, Point] = {}
        x, y = MARGIN, self._height
        for layer in filter(present.__contains__, LEGEND):
            length = 2 * SWATCH + text_width(_name(layer), SMALL_TEXT) + MARGIN
            if x + length > self._width:
                x, y = MARGIN, y + LINE + 2 * ZOOM
            places[layer] = x, y
            x += length
        return places

    def _bottom(self, legend: dict[Layer, Point]) -> int:
        return int(max((y + LINE for _, y in legend.values()), default=self._height)) + MARGIN // 2


def save_gif(file: Path, images: Iterable[Image.Image], seconds_each: float) -> None:
    """An endless animation that rests on its last picture."""
    named = {palette.MUTED, palette.TERRAIN_INK, *(colour for _, colour in LEGEND.values())}
    ramps = [
        palette.blend(palette.PAPER, each, np.linspace(1, 0, 8, False)) for each in sorted(named)
    ]
    closed = palette.closed(np.linspace(0, 1, 48))
    under = np.vstack([palette.PAPER, palette.OPEN, closed[::9]])
    colours = Image.new("P", (1, 1))
    shades = np.vstack([*ramps, closed, *(palette.washed(under, cost) for cost in range(2, 10))])
    shades = shades[shades.min(axis=1) < 244]  # Pillow would take these for the paper itself.
    colours.putpalette(bytes(palette.PAPER) + shades.tobytes())
    frames = [image.quantize(palette=colours, dither=0) for image in images]  # type: ignore[arg-type]
    durations = [round(1000 * seconds_each)] * (len(frames) - 1) + [3000]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)


def _name(layer: Layer) -> str:
    return LEGEND[layer][0] + (", first to last" if layer == Layer.CLOSED else "")


def _key(pen: Pen, layer: Layer) -> None:
    """One entry of the legend."""
    colour = LEGEND[layer][1]
    if layer in LETTERS:
        _mark(pen, (SWATCH, LINE / 2), 0.65 * SWATCH, layer)
    elif layer in LINES:
        pen.line([(0, LINE // 2), (3 * SWATCH // 2, LINE // 2)], colour, 3 * ZOOM)
    else:
        first = palette.CLOSED_FIRST if layer == Layer.CLOSED else colour
        shares = np.linspace(0, 1, 6)[None].repeat(4, 0)
        colours = palette.blend(first, colour, shares)
        if layer == Layer.TERRAIN:
            colours = palette.washed(palette.PAPER, np.rint(2 + 7 * shares).astype(int))
        pen.squares((0, 3 * ZOOM), colours, SWATCH // 4)
    pen.text((2 * SWATCH, 2 * ZOOM), _name(layer), palette.INK, SMALL_TEXT)


def _mark(pen: Pen, at: Point, radius: float, layer: Layer) -> None:
    pen.disc(at, radius, LEGEND[layer][1])
    pen.text(at, LETTERS[layer], palette.PAPER, round(1.25 * radius), bold=True, centred=True)

"""Drawing into images: one panel per scene under a common legend, as a PNG or an animated GIF."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from grid_planner.grid import centred
from grid_planner.render import palette
from grid_planner.render.playback import Frame
from grid_planner.render.scene import LEGEND, Layer, Raster, Scene
from grid_planner.render.text import text_width, write

ZOOM = 2  # Drawn this much larger and shrunk, which smooths the lines.
MARGIN, LINE = 16 * ZOOM, 20 * ZOOM
LARGEST_CELL = 88 * ZOOM
LETTERS = {Layer.START: "S", Layer.GOAL: "G", Layer.GAP: "!"}


class Panel:
    """One scene, with its map at most `side` pixels wide and high."""

    def __init__(self, scene: Scene, side: int) -> None:
        self.raster = raster = Raster(scene, side, side)
        self._scale = min(side * ZOOM // max(raster.width, raster.height) or 1, LARGEST_CELL)
        self._map_size = raster.width * self._scale, raster.height * self._scale
        width = max(self._map_size[0], 400 * ZOOM)
        self._caption = textwrap.wrap(scene.caption, width // (15 * ZOOM // 2))
        self._top = (1 + len(self._caption)) * LINE + MARGIN // 2
        self.size = width, self._top + self._map_size[1]

    def draw(self, frame: Frame | None) -> Image.Image:
        panel = Image.new("RGB", self.size, palette.PAPER)
        panel.paste(self._map(frame), (0, self._top))
        pen = ImageDraw.Draw(panel)
        write(pen, (0, -2 * ZOOM), self.raster.scene.title, palette.INK, 17 * ZOOM, bold=True)
        lines = self._caption
        if frame and not frame.finished:
            lines = [f"step {frame.step:,} of {frame.steps:,}"]
        for number, line in enumerate(lines, 1):
            write(pen, (0, number * LINE + ZOOM), line, palette.MUTED, 13 * ZOOM)
        return panel

    def _map(self, frame: Frame | None) -> Image.Image:
        raster, scale = self.raster, self._scale
        image = Image.fromarray(raster.paint(frame)[1]).resize(self._map_size, 0)
        pen = ImageDraw.Draw(image)
        width, height = self._map_size
        if scale >= 10 * ZOOM:
            for x in range(0, width, scale):
                pen.line([x, 0, x, height], palette.BAND, ZOOM)
            for y in range(0, height, scale):
                pen.line([0, y, width, y], palette.BAND, ZOOM)
        pen.rectangle([0, 0, width - 1, height - 1], outline=palette.MUTED, width=ZOOM)

        layer, line = raster.line(frame)
        thickness = min(max(scale // 6, 3 * ZOOM), 6 * ZOOM)
        if line is not None:
            points = (raster.locate(line) * scale).ravel().tolist()
            pen.line(points, palette.PAPER, thickness + 2 * ZOOM, "curve")
            pen.line(points, LEGEND[layer][1], thickness, "curve")
            if layer == Layer.ROUTE:
                _dot(pen, points[-2], points[-1], 1.6 * thickness, palette.ROUTE)
        if frame and scale >= 56 * ZOOM:
            self._figures(pen, frame)
        for layer, point in raster.scene.marks():
            x, y = raster.locate(point) * scale
            _dot(
                pen,
                x,
                y,
                max(min(0.3 * scale, 14 * ZOOM), 10 * ZOOM),
                LEGEND[layer][1],
                LETTERS[layer],
            )
        return image

    def _figures(self, pen: ImageDraw.ImageDraw, frame: Frame) -> None:
        """f in each cell's top left corner, with g and h along its bottom."""
        size = self._scale // 8
        for events in frame.details:
            centres = self.raster.locate(centred(events.cells)) * self._scale
            for (x, y), g, h in zip(centres, events.g, events.h, strict=True):
                for name, value, dx, dy in (("f", g + h, -1, -1), ("g", g, -1, 1), ("h", h, 1, 1)):
                    at = x + dx * 0.27 * self._scale, y + dy * 0.38 * self._scale
                    label = f"{name} {round(value, 1):g}"
                    write(pen, at, label, palette.INK, size, bold=name == "f", centred=True)


class Sheet:
    """Scenes side by side, three to a row at most."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        self._columns = min(len(scenes), 3) if len(scenes) != 4 else 2
        self.panels = [Panel(scene, 880 if len(scenes) == 1 else 480) for scene in scenes]
        self._pitch = np.max([panel.size for panel in self.panels], axis=0) + MARGIN

    def draw(self, frames: Sequence[Frame | None], moving: bool = False) -> Image.Image:
        grid = self._columns, math.ceil(len(self.panels) / self._columns)
        width, height = (self._pitch * grid + MARGIN).tolist()
        legend = self._legend(width, any(frames), moving)
        sheet = Image.new("RGB", (width, height + legend.height), palette.PAPER)
        sheet.paste(legend, (0, height))
        for number, (panel, frame) in enumerate(zip(self.panels, frames, strict=True)):
            x, y = self._pitch * divmod(number, self._columns)[::-1] + MARGIN
            sheet.paste(panel.draw(frame), (int(x), int(y)))
        return sheet.reduce(ZOOM)

    def _legend(self, width: int, searched: bool, moving: bool) -> Image.Image:
        present = {
            layer for panel in self.panels for layer in panel.raster.legend(searched, moving)
        }
        strip = Image.new("RGB", (width, 4 * LINE), palette.PAPER)
        pen, size, side = ImageDraw.Draw(strip), 13 * ZOOM, 14 * ZOOM
        x, y = MARGIN, 0
        for layer, (name, colour) in LEGEND.items():
            if layer not in present:
                continue
            name += ", first to last" if layer == Layer.CLOSED else ""
            length = 2 * side + text_width(name, size) + MARGIN
            if x + length > width:
                x, y = MARGIN, y + LINE + 2 * ZOOM
            if layer in LETTERS:
                _dot(pen, x + side, y + LINE / 2, 0.65 * side, colour, LETTERS[layer])
            elif layer in (Layer.PATH, Layer.ROUTE):
                pen.line([x, y + LINE // 2, x + 3 * side // 2, y + LINE // 2], colour, 3 * ZOOM)
            else:
                shares = np.linspace(0, 1, 3 * side // 2)[None].repeat(side, 0)
                first = palette.CLOSED_FIRST if layer == Layer.CLOSED else colour
                strip.paste(
                    Image.fromarray(palette.blend(first, colour, shares)), (x, y + 3 * ZOOM)
                )
            write(pen, (x + 2 * side, y + 2 * ZOOM), name, palette.INK, size)
            x += length
        return strip.crop((0, 0, width, y + LINE + MARGIN // 2))


def save_gif(file: Path, images: Iterable[Image.Image], seconds_each: float) -> None:
    """An endless animation that rests on its last picture."""
    named = [palette.PAPER, palette.MUTED, *(colour for _, colour in LEGEND.values())]
    ramps = [
        palette.blend(palette.PAPER, colour, np.linspace(1, 0, 12, False)) for colour in named[1:]
    ]
    closed = palette.closed(np.linspace(0, 1, 64))
    colours = Image.new("P", (1, 1))
    shades = np.vstack([*ramps, closed])
    shades = shades[shades.min(axis=1) < 244]  # Pillow would take these for the paper itself.
    colours.putpalette(bytes(palette.PAPER) + shades.tobytes())
    frames = [image.quantize(palette=colours, dither=0) for image in images]  # type: ignore[arg-type]
    durations = [round(1000 * seconds_each)] * (len(frames) - 1) + [3000]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)


def _dot(
    pen: ImageDraw.ImageDraw,
    x: float,
    y: float,
    radius: float,
    colour: palette.Colour,
    letter: str = "",
) -> None:
    pen.ellipse([x - radius, y - radius, x + radius, y + radius], colour, palette.PAPER, ZOOM)
    write(pen, (x, y), letter, palette.PAPER, round(1.25 * radius), bold=True, centred=True)

"""Drawing the same shapes into pixels or into SVG. Positions are in pixels, with y downwards."""

import base64
import io
from collections.abc import Sequence
from html import escape
from itertools import groupby
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from grid_planner.errors import printable
from grid_planner.render.palette import PAPER, Colour, css
from grid_planner.render.text import write

ZOOM = 2  # Pictures are drawn this much larger and shrunk, which smooths the lines.
MOST_SQUARES = 128 * 128  # A larger block of colours goes into an SVG as an embedded image.

Point = tuple[float, float]


class Pen(Protocol):
    """Every position is measured from `origin`."""

    origin: Point

    def squares(self, at: Point, colours: NDArray[np.uint8], side: int) -> None:
        """A square for each of `colours[row, column]`, with the top left corner `at`."""

    def line(self, points: ArrayLike, colour: Colour, width: int) -> None:
        """A line through N×2 points."""

    def disc(self, at: Point, radius: float, colour: Colour) -> None:
        """A disc with a rim of the paper's colour."""

    def text(
        self,
        at: Point,
        text: str,
        colour: Colour,
        size: int,
        bold: bool = False,
        centred: bool = False,
    ) -> None:
        """A line of text `size` high, with its top left corner or its centre `at`."""


class PixelPen:
    def __init__(self, width: int, height: int) -> None:
        self.origin: Point = 0, 0
        self._image = Image.new("RGB", (width, height), PAPER)
        self._draw = ImageDraw.Draw(self._image)

    def squares(self, at: Point, colours: NDArray[np.uint8], side: int) -> None:
        size = colours.shape[1] * side, colours.shape[0] * side
        x, y = _moved(self, at)
        self._image.paste(Image.fromarray(colours).resize(size, 0), (round(x), round(y)))

    def line(self, points: ArrayLike, colour: Colour, width: int) -> None:
        self._draw.line(_moved(self, points), colour, width, "curve")

    def disc(self, at: Point, radius: float, colour: Colour) -> None:
        x, y = _moved(self, at)
        self._draw.ellipse([x - radius, y - radius, x + radius, y + radius], colour, PAPER, ZOOM)

    def text(
        self,
        at: Point,
        text: str,
        colour: Colour,
        size: int,
        bold: bool = False,
        centred: bool = False,
    ) -> None:
        x, y = _moved(self, at)
        write(self._draw, (x, y), text, colour, size, bold, centred)

    def image(self) -> Image.Image:
        return self._image.reduce(ZOOM)


class SvgPen:
    def __init__(self, width: int, height: int) -> None:
        self.origin: Point = 0, 0
        self._parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{width / ZOOM:g}" height="{height / ZOOM:g}" viewBox="0 0 {width} {height}" '
            f'font-family="DejaVu Sans, Verdana, sans-serif" stroke-linejoin="round">',
            f'<rect width="{width}" height="{height}" fill="{css(PAPER)}"/>',
        ]

    def squares(self, at: Point, colours: NDArray[np.uint8], side: int) -> None:
        height, width = colours.shape[:2]
        place = f"translate({_numbers(_moved(self, at))}) scale({side})"
        self._parts.append(f'<g transform="{place}" shape-rendering="crispEdges">')
        if width * height > MOST_SQUARES:
            # Enlarged first, since some viewers blur an image whatever it asks for.
            picture = Image.fromarray(colours).resize((width * side, height * side), 0)
            self._parts.append(
                f'<image width="{width}" height="{height}" image-rendering="optimizeSpeed" '
                f'xlink:href="data:image/png;base64,{base64.b64encode(png(picture)).decode()}"/>'
            )
        else:
            for y, row in enumerate(colours.tolist()):
                x = 0
                for colour, run in groupby(row):
                    length = len(list(run))
                    self._parts.append(
                        f'<rect x="{x}" y="{y}" width="{length}" height="1" fill="{css(colour)}"/>'
                    )
                    x += length
        self._parts.append("</g>")

    def line(self, points: ArrayLike, colour: Colour, width: int) -> None:
        self._parts.append(
            f'<polyline points="{_numbers(_moved(self, points))}" fill="none" '
            f'stroke="{css(colour)}" stroke-width="{width}"/>'
        )

    def disc(self, at: Point, radius: float, colour: Colour) -> None:
        x, y = _moved(self, at)
        self._parts.append(
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius - ZOOM / 2:.1f}" fill="{css(colour)}" '
            f'stroke="{css(PAPER)}" stroke-width="{ZOOM}"/>'
        )

    def text(
        self,
        at: Point,
        text: str,
        colour: Colour,
        size: int,
        bold: bool = False,
        centred: bool = False,
    ) -> None:
        x, y = _moved(self, at)
        baseline = y + size * (0.35 if centred else 0.93)
        style = ' font-weight="bold"' * bold + ' text-anchor="middle"' * centred
        self._parts.append(
            f'<text x="{x:.1f}" y="{baseline:.1f}" font-size="{size}" fill="{css(colour)}"{style}>'
            f"{escape(printable(text))}</text>"
        )

    def svg(self) -> str:
        return "\n".join([*self._parts, "</svg>\n"])


def png(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()


def _moved(pen: Pen, points: ArrayLike) -> list[float]:
    """The x and y of each point in turn, from the picture's corner."""
    return list(np.add(points, pen.origin).ravel().tolist())


def _numbers(values: Sequence[float]) -> str:
    return " ".join(f"{round(value, 1):g}" for value in values)

"""The text beside the map: the header and the legend."""

import numpy as np

from grid_planner.render import palette
from grid_planner.render.palette import Colour
from grid_planner.render.scene import LEGEND, LETTERS, LINES, Layer
from grid_planner.ros.outputs.drawing import font, shapes
from grid_planner.ros.outputs.drawing.layout import COLUMN, HEADER, KEY
from grid_planner.ros.outputs.drawing.pen import Pen
from grid_planner.ros.outputs.drawing.search import arrow, draw_figure

TITLE, BODY, ROW = 23, 16, 23  # Pixels: two sizes of text, and a row of the legend or the table.
MEANINGS = {"f": "f = g + h", "g": "g: cost from the start", "h": "h: estimate to the goal"}
SAMPLE = 68  # Pixels of the legend's cell.


def draw_header(pen: Pen, status: str, hint: str, failure: str = "") -> None:
    """The status line, and under it why there is no path or else a hint."""
    room = pen.layout.header_width
    size = TITLE if font.width(font.plain(status)) * TITLE <= room else BODY + 1
    top = _paragraph(pen, "status", status, 0, size, palette.INK) + 4
    if failure:
        _paragraph(pen, "failure", failure, top, BODY + 1, palette.PATH)
    else:
        _paragraph(pen, "hint", hint, top, BODY + 1, palette.MUTED)


def draw_legend(pen: Pen, layers: set[Layer], figures: str) -> None:
    """What the colours mean, and where a cell holds which of these `figures`."""
    listed = [layer for layer in LEGEND if layer in layers]
    rows = (len(listed) + 1) // 2
    if listed:
        _heading(pen, "legend", "Legend")
    for number, layer in enumerate(listed):
        column, row = divmod(number, rows)
        _key(pen, layer, column * (COLUMN / 2 - 13), KEY + (row + 1.6) * ROW)
    if figures:
        _sample(pen, figures, KEY + (rows + 1.6) * ROW)


def _paragraph(pen: Pen, name: str, text: str, top: float, size: int, colour: Colour) -> float:
    """Write as much as the header has room for, and return where that ends."""
    most = int((HEADER - top) // size)
    if not (text and most):
        return top
    text = font.wrap(text, pen.layout.header_width / size, most)
    height = size * (text.count("\n") + 1)
    pen.text(name, pen.layout.in_header((0, top + height / 2)), text, size, colour)
    return top + height


def _heading(pen: Pen, name: str, text: str) -> None:
    pen.text(name, pen.layout.in_column((0, KEY + ROW / 2)), text, BODY, palette.MUTED)


def _key(pen: Pen, layer: Layer, x: float, y: float) -> None:
    """One entry of the legend."""
    at, (text, colour) = pen.layout.in_column, LEGEND[layer]
    if layer in LETTERS:
        pen.badge("legend", "panel", at((x + 11, y)), 9, colour, LETTERS[layer])
    else:
        half = 2 if layer in LINES else 7
        first = palette.CLOSED_FIRST if layer == Layer.CLOSED else colour
        strips = shapes.boxes([(x + i, y - half, x + i + 2, y + half) for i in range(0, 22, 2)])
        colours = palette.blend(first, colour, np.linspace(0, 1, 11)).repeat(2, axis=0)
        pen.fill("legend", "panel", at(strips), colours)
    text += ", first to last" if layer == Layer.CLOSED else ""
    pen.text("legend", at((x + 29, y)), text, BODY)


def _sample(pen: Pen, figures: str, top: float) -> None:
    """A cell with a letter in place of each figure."""
    at = pen.layout.in_column
    centre = at((SAMPLE / 2, top + SAMPLE / 2))
    pen.fill("legend", "tiles", at(shapes.boxes((0, top, SAMPLE, top + SAMPLE))), palette.OPEN)
    ends = arrow(centre[None], np.array([(-1.0, 0.0)]), SAMPLE * pen.pixel)
    pen.strokes("legend", "parents", ends, palette.INK, SAMPLE / 48)
    for figure in figures:
        draw_figure(pen, "legend", figure, centre, SAMPLE, figure)
    lines = [text for figure, text in MEANINGS.items() if figure in figures]
    for row, text in enumerate([*lines, "arrow: to its parent"]):
        pen.text("legend", at((SAMPLE + 12, top + (row + 0.5) * SAMPLE / 4)), text, BODY)

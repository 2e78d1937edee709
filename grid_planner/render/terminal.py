"""Drawing in a terminal: symbols where cells have room, else half blocks; ASCII in a pipe."""

import numpy as np
from numpy.typing import NDArray
from rich.color import Color
from rich.console import Console, Group, RenderableType
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table
from rich.text import Text

from grid_planner.grid import Floats, place
from grid_planner.path.shape import headings, subdivide
from grid_planner.render import palette
from grid_planner.render.playback import Frame
from grid_planner.render.scene import LEGEND, Layer, Raster, Scene
from grid_planner.search.trace import Trace

ASCII = ".5?+#~x-o**!!SG"  # By layer.
SYMBOLS = " 5     ·o••!!SG"
ARROWS = "→↗↑↖←↙↓↘"
WALL = 68, 68, 68  # Not so dark as to vanish into the terminal's own background.
# Among 256 colours, the nearest to each shade of closed would wander in hue.
CLOSED_256 = np.array([(175, 215, 255), (135, 175, 255), (95, 175, 255), (95, 135, 215)], np.uint8)
TEXT_LINES = 6  # Left free for the title, the legend and the prompt.
QUEUE_WIDTH = 46


def colour_console() -> Console:
    """Uses 256 colours where a terminal reports 16, which are too few for the layers."""
    console = Console(highlight=False, markup=False)
    if console.color_system == "standard":
        return Console(highlight=False, markup=False, color_system="256")
    return console


class Screen:
    """One scene, fitted to a console. `queue` leaves room for the open list beside it."""

    def __init__(self, console: Console, scene: Scene, queue: bool = False) -> None:
        self._coloured = console.color_system is not None and not console.no_color
        self._few_colours = console.color_system == "256"
        self._queue = queue and console.width >= QUEUE_WIDTH + 24
        width = max(console.width - (QUEUE_WIDTH if self._queue else 0), 8)
        lines = max(console.height - TEXT_LINES, 6) if console.is_terminal else 2 * width
        size = scene.costmap.grid.width, scene.costmap.grid.height
        fits = 2 * size[0] <= width and size[1] <= lines
        # Characters per block; 0 for two blocks in one character. Cropping may add a block.
        self._span = 3 if fits and 3 * size[0] <= width else 2 if fits or not self._coloured else 0
        room = (
            size
            if fits
            else (width // 2 - 1, lines - 1)
            if self._span
            else (width - 1, 2 * lines - 1)
        )
        self.raster = Raster(scene, *room)

    def draw(self, frame: Frame | None, trace: Trace | None = None) -> RenderableType:
        """The title, the picture and the legend; given the trace, also the head of the queue."""
        scene = self.raster.scene
        moving = frame is not None and not frame.finished
        status = f"step {frame.step:,} of {frame.steps:,}" if frame and moving else scene.caption
        picture: RenderableType = self._picture(frame)
        if self._queue and frame and trace:
            beside = Table.grid(padding=(0, 2))
            beside.add_column(width=self.raster.width * max(self._span, 1))
            beside.add_row(picture, self._head_of_queue(trace, frame.step))
            picture = beside
        title = Text.assemble((scene.title, "bold"), "  ", status)
        return Group(title, picture, self._legend(frame is not None, moving))

    def _picture(self, frame: Frame | None) -> Segments:
        raster = self.raster
        layers, colours = raster.paint(frame, _closed_256 if self._few_colours else palette.closed)
        colours[layers == Layer.WALL] = WALL
        symbols = np.array(list(SYMBOLS if self._coloured else ASCII))[layers]

        def stamp(layer: Layer, points: Floats, marks: NDArray[np.str_] | None = None) -> None:
            rows, columns, shown = raster.index(points)
            colours[rows, columns] = LEGEND[layer][1]
            layers[rows, columns] = layer
            symbols[rows, columns] = ASCII[layer] if marks is None else marks[shown]

        layer, line = raster.line(frame)
        if line is not None:
            line = subdivide(line)
            arrows = np.array(list(ARROWS))[np.rint(headings(line) * 4 / np.pi).astype(int) % 8]
            stamp(layer, line, arrows if self._coloured else None)
        for layer, point in raster.scene.marks():
            stamp(layer, point[None])

        if raster.terrain is not None:
            # A cell has two characters or more, so the cost of its terrain fits beside the search.
            symbols[(raster.terrain > 1) & (layers == Layer.FREE)] = " "
            digits = np.where(raster.terrain > 1, raster.terrain.astype(str), "")
            symbols = np.char.add(symbols, digits)

        if not self._coloured:
            wide = [[self._plain(symbol) for symbol in row] for row in symbols]
            return Segments([Segment("".join(row).rstrip() + "\n") for row in wide])
        segments = []
        for row in range(0, raster.height, 1 if self._span else 2):
            for column in range(raster.width):
                if self._span:
                    at = row, column
                    text = self._padded(symbols[at])
                    segments.append(Segment(text, _style(layers[at], tuple(colours[at]))))
                else:
                    pair = slice(row, row + 2), column
                    segments.append(_half_blocks(layers[pair], colours[pair]))
            segments.append(Segment.line())
        return Segments(segments)

    def _plain(self, symbol: str) -> str:
        return symbol * self._span if symbol == "#" else self._padded(symbol)

    def _padded(self, symbol: str) -> str:
        return f"{symbol:<2}".rjust(self._span)

    def _legend(self, searched: bool, moving: bool) -> Text:
        legend = Text()
        for layer in self.raster.legend(searched, moving):
            name, colour = LEGEND[layer]
            if self._coloured:
                legend.append(
                    f"{SYMBOLS[layer]} ", _style(layer, WALL if layer == Layer.WALL else colour)
                )
            else:
                legend.append(ASCII[layer])
            legend.append(f" {name}  ")
        if self.raster.block > 1:
            legend.append(f"(1:{self.raster.block})", "dim")
        legend.rstrip()
        return legend

    def _head_of_queue(self, trace: Trace, step: int) -> Table:
        waiting = trace.open_at(step)
        table = Table(f"open: {len(waiting):,}", box=None, padding=(0, 0, 0, 1))
        for name in trace.algorithm.figures:
            table.add_column(
                name, justify="right", style="bold" if name == trace.algorithm.ranks_by else ""
            )
        head, scene = waiting[:8], self.raster.scene
        places = head.cells if scene.is_maze else scene.costmap.grid.centres(head.cells)
        columns = (getattr(head, name) for name in trace.algorithm.figures)
        for at, *values in zip(places, *columns, strict=True):
            table.add_row(place(at), *(f"{value:.1f}" for value in values))
        return table


def _closed_256(order: Floats) -> NDArray[np.uint8]:
    return CLOSED_256.take((order * 3.99).astype(int), axis=0)


def _style(layer: int, colour: tuple[int, ...]) -> Style:
    strong = layer >= Layer.ROUTE
    ink = Color.from_rgb(*(palette.PAPER if strong else palette.INK))
    return Style.from_color(ink, Color.from_rgb(*map(int, colour))) + Style(bold=bool(strong))


def _half_blocks(layers: NDArray[np.uint8], colours: NDArray[np.uint8]) -> Segment:
    """One character for two blocks, one above the other. A mark takes it whole, for its letter."""
    top = int(layers.argmax())
    if layers[top] >= Layer.GAP:
        return Segment(SYMBOLS[layers[top]], _style(layers[top], tuple(colours[top])))
    return Segment("▀", Style.from_color(*(Color.from_rgb(*rgb) for rgb in colours.tolist())))

"""Making markers that RViz draws in their true colours, each layer at a height of its own."""

from collections import Counter

import numpy as np
from geometry_msgs.msg import Vector3
from numpy.typing import ArrayLike
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker

from grid_planner.algorithms import ALGORITHMS
from grid_planner.grid import Floats
from grid_planner.render import palette
from grid_planner.render.palette import Colour
from grid_planner.ros.outputs.drawing import font, shapes
from grid_planner.ros.outputs.drawing.layout import Layout
from grid_planner.ros.support import wire
from grid_planner.ros.support.convert import to_pose

# Bottom to top. Markers that can overlap need different levels.
LEVELS = (
    "tiles",
    "grid",
    "crates",
    "walls",
    "parents",
    "body",
    "halo",
    "line",
    "reverse",
    *(f"compare/{name}" for name in ALGORITHMS),
    "stripes",
    "figures",
    "current",
    "gap",
    "start",
    "goal",
    "robot",
    "panel",
    "text",
)
LEVEL_HEIGHT = 0.01  # Metres. From above, layers under about 6 mm apart flicker.
LEFT, CENTRE, RIGHT = 0.5, 0.0, -0.5  # How text is aligned: the share of its width that it moves.
LINE_POINTS = 5000  # A longer line is drawn through every second point, and so on.


class Pen:
    """Collects markers. Points are metres in `frame`, and sizes are pixels of the fitted view.

    `name` is a marker's namespace, which RViz can switch off, and `level` one of `LEVELS`.
    """

    def __init__(self, frame: str, layout: Layout) -> None:
        self.layout, self.pixel = layout, layout.pixel
        self.drawn: list[wire.Shape] = []
        # With no stamp, RViz uses the latest transform, whichever clock it is on.
        self._header = Header(frame_id=frame)
        self._ids = Counter[str]()
        # Lines turn to face the camera, 500 m up, so on a wide map their edges rise and dip.
        tilt = self.pixel * max(layout.width, layout.height) / 180
        self._rise = min(max(LEVEL_HEIGHT, tilt), 400 / len(LEVELS))

    def message(self) -> bytes:
        """A MarkerArray that replaces all earlier markers on its topic."""
        return wire.marker_bytes([wire.Shape(Marker(action=Marker.DELETEALL)), *self.drawn])

    def fill(
        self,
        name: str,
        level: str,
        triangles: Floats,
        colours: ArrayLike,
        at: ArrayLike = (0, 0),
        yaw: float = 0,
    ) -> None:
        """Triangles (N×3×2) around `at`, in one colour or in one each."""
        if not len(triangles):  # RViz shows an empty list as an error.
            return
        marker = self._marker(name, Marker.TRIANGLE_LIST, level, at, yaw)
        marker.scale = Vector3(x=1.0, y=1.0, z=1.0)
        # RViz shades every solid but a triangle that has a colour of its own.
        rgba = np.ones((len(triangles), 4), np.float32)
        rgba[:, :3] = np.divide(colours, 255)
        marker.color = _rgba(np.reshape(colours, (-1, 3))[-1])
        self.drawn.append(wire.Shape(marker, _flat(triangles), rgba))

    def line(self, name: str, level: str, points: Floats, colour: Colour, width: float) -> None:
        if len(points) > 1:
            points = np.vstack([points[: -1 : 1 + len(points) // LINE_POINTS], points[-1]])
            points = _brace_corners(points, width * self.pixel / 2)
            self._lines(name, Marker.LINE_STRIP, level, points, colour, width)

    def strokes(self, name: str, level: str, ends: Floats, colour: Colour, width: float) -> None:
        """A straight line between each pair of points."""
        if len(ends):
            self._lines(name, Marker.LINE_LIST, level, ends, colour, width)

    def text(
        self,
        name: str,
        at: ArrayLike,
        text: str,
        size: float,
        colour: Colour = palette.INK,
        align: float = LEFT,
        level: str = "text",
    ) -> None:
        """Lines that are each `size` high, with their middle at the height of `at`."""
        if text := font.plain(text):
            height = float(size * self.pixel)
            middle = np.add(at, (align * font.width(text) * height, -font.RAISED * height))
            marker = self._marker(name, Marker.TEXT_VIEW_FACING, level, middle)
            marker.text, marker.color = text, _rgba(colour)
            marker.scale = Vector3(x=2 * font.WIDTHS[" "] * height, z=height)  # RViz halves x.
            self.drawn.append(wire.Shape(marker))

    def badge(
        self, name: str, level: str, at: ArrayLike, radius: float, colour: Colour, letter: str = ""
    ) -> None:
        """A disc with a white rim."""
        inner, outer = radius * self.pixel, (radius + 1.5) * self.pixel
        parts = shapes.ring(inner, outer), shapes.disc(inner)
        colours = np.repeat([palette.PAPER, colour], [len(part) for part in parts], axis=0)
        self.fill(name, level, np.vstack(parts), colours, at)
        self.text(name, at, letter, 1.6 * radius, palette.PAPER, CENTRE)

    def _lines(
        self, name: str, kind: int, level: str, points: Floats, colour: Colour, width: float
    ) -> None:
        marker = self._marker(name, kind, level)
        marker.color, marker.scale = _rgba(colour), Vector3(x=float(width * self.pixel))
        self.drawn.append(wire.Shape(marker, _flat(points)))

    def _marker(
        self, name: str, kind: int, level: str, at: ArrayLike = (0, 0), yaw: float = 0
    ) -> Marker:
        x, y = np.asarray(at)
        pose = to_pose(x, y, yaw, (LEVELS.index(level) + 1) * self._rise)
        self._ids[name] += 1
        return Marker(header=self._header, ns=name, id=self._ids[name] - 1, type=kind, pose=pose)


def _rgba(colour: ArrayLike) -> ColorRGBA:
    r, g, b = np.divide(colour, 255).tolist()
    return ColorRGBA(r=r, g=g, b=b, a=1.0)


def _flat(points: Floats) -> Floats:
    flat = np.zeros((points.size // 2, 3))
    flat[:, :2] = points.reshape(-1, 2)
    return flat


def _brace_corners(points: Floats, reach: float) -> Floats:
    """Add a point on either side of each sharp corner. RViz would taper the lines that meet."""
    steps = np.diff(points, axis=0)
    lengths = np.hypot(*steps.T)
    ways = steps / np.maximum(lengths, 1e-12)[:, None]
    corners = 1 + np.flatnonzero((ways[:-1] * ways[1:]).sum(axis=1) < 0.9)
    before, after = (corners[lengths[corners + side] > 3 * reach] for side in (-1, 0))
    added = points[after] + reach * ways[after], points[before] - reach * ways[before - 1]
    return np.insert(points, np.concatenate([after + 1, before]), np.vstack(added), axis=0)

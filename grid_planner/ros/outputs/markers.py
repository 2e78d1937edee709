"""The marker layers for RViz, one namespace each."""

import textwrap
from collections.abc import Iterator, Sequence

import numpy as np
from geometry_msgs.msg import Pose, Vector3
from numpy.typing import ArrayLike, NDArray
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker

from grid_planner.attempt import Attempt
from grid_planner.grid import Floats, Grid, centred
from grid_planner.render import palette
from grid_planner.render.playback import Frame, merge_cells
from grid_planner.render.scene import LEGEND, Layer, Scene
from grid_planner.ros.support.convert import to_pose
from grid_planner.ros.support.wire import Shape

NAMES = {Layer.START: "start", Layer.GOAL: "goal", Layer.GAP: "gap"}
# Bottom to top.
LEVELS = "reachable", "closed", "open", "parents", "route", "path", "line", "mark", "text"


def clear() -> Shape:
    """Comes first in every array, so that each array replaces all earlier markers."""
    return Shape(Marker(action=Marker.DELETEALL))


class Markers:
    """Makes markers in a grid's own axes, from points in cell lengths."""

    def __init__(self, header: Header, grid: Grid) -> None:
        self._header, self._grid = header, grid
        self._side = max(grid.width, grid.height)
        self._stroke = max(self._side / 220, 0.12)  # Cell lengths.
        self._letter = self._side / (28 if self._side <= 64 else 40)

    def search(self, scene: Scene, frame: Frame | None, budget: int) -> Iterator[Shape]:
        nothing = np.empty((0, 2))
        block = frame.block if frame else 1
        yield self._tiles("open", frame.open if frame else nothing, block, palette.OPEN)
        shades = _rgba(palette.closed(frame.order)) if frame else None
        yield self._tiles(
            "closed", frame.closed if frame else nothing, block, palette.CLOSED_LAST, shades
        )
        if frame and not frame.finished:
            yield from self._line("route", centred(frame.route), palette.ROUTE)
            if len(frame.route):
                yield self._dot("current", frame.route[0] + 0.5, palette.ROUTE)
            yield self._caption("status", 0, f"{scene.title}: step {frame.step} of {frame.steps}")
        elif scene.path is not None:
            yield from self._line("path", scene.path, palette.PATH)
            yield self._caption("status", 0, f"{scene.title}: {scene.caption}")
        else:
            yield from self._failure(scene, budget)
        if frame:
            yield from self._details(frame)
        for layer, point in scene.marks():
            yield self._dot(NAMES[layer], point, LEGEND[layer][1])

    def notice(self, text: str) -> Shape:
        """The status line when there is no search to draw."""
        lines = textwrap.wrap(text, 60)
        y = self._grid.height + self._letter * (len(lines) + 1) / 2  # RViz centres the text.
        above = np.array([self._grid.width / 2, y])
        return self._text("status", 1, above, "\n".join(lines), self._letter)

    def comparison(self, attempts: Sequence[Attempt]) -> Iterator[Shape]:
        for number, attempt in enumerate(attempts):
            name = f"compare/{attempt.snapshot.settings.algorithm}"
            colour = palette.SERIES[number % len(palette.SERIES)]
            if attempt.plan:
                # Each is thinner than the one below it, so that shared stretches show them all.
                width = 0.4 + 0.45 * (len(attempts) - 1 - number)
                points = self._grid.to_cells(attempt.plan.poses[:, :2])
                yield from self._line(name, points, colour, width, number / len(attempts))
            yield self._caption(
                name, number + 1, f"{attempt.title}: {attempt.summary}"[:80], colour
            )

    def _failure(self, scene: Scene, budget: int) -> Iterator[Shape]:
        middle = np.array([self._grid.width, self._grid.height]) / 2
        if scene.reachable is not None:
            blocks, block = merge_cells(np.argwhere(scene.reachable)[:, ::-1], budget)
            yield self._tiles("reachable", blocks, block, palette.REACHABLE)
            middle = (blocks.mean(axis=0) + 0.5) * block
        lines = textwrap.wrap(scene.caption, 36)
        yield self._text("failure", 0, middle, "\n".join(lines), self._letter)
        # A plate behind the text, which would be lost against walls. RViz's letters are this wide.
        size = 0.52 * max(map(len, lines)) * self._letter, (len(lines) + 1) * self._letter, 0.01
        plate = self._marker("failure", Marker.CUBE, palette.PAPER, size)
        plate.id, plate.color.a, plate.pose = 1, 0.7, self._pose(middle, "line")
        yield Shape(plate)

    def _details(self, frame: Frame) -> Iterator[Shape]:
        """Each cell's g, h and f, and an arrow towards its parent."""
        arrows, number = [np.empty((0, 2))], 0
        for events in frame.details:
            for centre, g, h in zip(events.cells + 0.5, events.g, events.h, strict=True):
                for name, value, offset, size in (
                    ("f", g + h, (-0.22, 0.32), 0.3),
                    ("g", g, (-0.28, -0.35), 0.2),
                    ("h", h, (0.28, -0.35), 0.2),
                ):
                    yield self._text(name, number, centre + offset, f"{round(value, 1):g}", size)
                number += 1
            back = (events.parents - events.cells).astype(float)
            moved = back.any(axis=1)
            centres, back = events.cells[moved] + 0.5, back[moved]
            back *= 0.18 / np.hypot(*back.T)[:, None]
            tip, barb = centres + back, back[:, ::-1] * (0.5, -0.5)
            strokes = [
                centres - back,
                tip,
                tip,
                centres + back / 4 + barb,
                tip,
                centres + back / 4 - barb,
            ]
            arrows.append(np.stack(strokes, axis=1).reshape(-1, 2))
        if len(points := np.vstack(arrows)):
            marker = self._marker("parents", Marker.LINE_LIST, palette.MUTED, (0.035, 0, 0))
            yield Shape(marker, self._lift(points, "parents"))

    def _tiles(
        self,
        name: str,
        blocks: ArrayLike,
        block: int,
        colour: palette.Colour,
        shades: NDArray[np.float32] | None = None,
    ) -> Shape:
        side = block * (0.94 if self._side <= 64 else 1.0)
        marker = self._marker(name, Marker.CUBE_LIST, colour, (side, side, 0.01))
        points = self._lift((np.asarray(blocks) + 0.5) * block, name)
        # Cubes take their marker's rotation, so on a rotated map their points are turned back.
        if yaw := self._grid.origin[2]:
            marker.pose = to_pose(0, 0, yaw)
            points[:, :2] = points[:, :2] @ [
                [np.cos(yaw), -np.sin(yaw)],
                [np.sin(yaw), np.cos(yaw)],
            ]
        return Shape(marker, points, shades)

    def _line(
        self, name: str, points: Floats, colour: palette.Colour, width: float = 1, above: float = 0
    ) -> Iterator[Shape]:
        if len(points) > 1:
            every = 1 + len(points) // 5000
            points = np.vstack([points[:-1:every], points[-1]])
            marker = self._marker(name, Marker.LINE_STRIP, colour, (width * self._stroke, 0, 0))
            yield Shape(marker, self._lift(points, name if name in LEVELS else "line", above))

    def _dot(self, name: str, point: Floats, colour: palette.Colour) -> Shape:
        size = max(3 * self._stroke, self._side / 50)
        kind = Marker.CUBE if name == "goal" else Marker.CYLINDER
        marker = self._marker(name, kind, colour, (size, size, 0.01))
        marker.pose = self._pose(point, "mark", np.pi / 4)
        return Shape(marker)

    def _caption(
        self, name: str, line: int, text: str, colour: palette.Colour = palette.INK
    ) -> Shape:
        """A line of text above the map; further lines go below it."""
        y = -1.2 * line * self._letter if line else self._grid.height + self._letter
        return self._text(name, 1, np.array([self._grid.width / 2, y]), text, self._letter, colour)

    def _text(
        self,
        name: str,
        number: int,
        point: Floats,
        text: str,
        size: float,
        colour: palette.Colour = palette.INK,
    ) -> Shape:
        marker = self._marker(name, Marker.TEXT_VIEW_FACING, colour, (size / 3, 0, size))
        marker.id, marker.text, marker.pose = number, text, self._pose(point, "text")
        return Shape(marker)

    def _marker(self, name: str, kind: int, colour: palette.Colour, scale: ArrayLike) -> Marker:
        x, y, z = (np.asarray(scale) * self._grid.resolution).tolist()
        r, g, b = (part / 255 for part in colour)
        return Marker(
            header=self._header,
            ns=name,
            type=kind,
            scale=Vector3(x=x, y=y, z=z),
            color=ColorRGBA(r=r, g=g, b=b, a=1.0),
        )

    def _pose(self, point: Floats, level: str, yaw: float = 0) -> Pose:
        x, y, z = self._lift(point[None], level)[0]
        return to_pose(x, y, yaw, z)

    def _lift(self, points: Floats, level: str, above: float = 0) -> Floats:
        """Points in metres, each layer a little above the last."""
        height = (LEVELS.index(level) + 1 + above) * max(0.01, 0.02 * self._grid.resolution)
        return np.column_stack([self._grid.to_metres(points), np.full(len(points), height)])


def _rgba(colours: NDArray[np.uint8]) -> NDArray[np.float32]:
    rgba = np.ones((len(colours), 4), np.float32)
    rgba[:, :3] = colours / np.float32(255)
    return rgba

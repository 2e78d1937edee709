"""What a picture shows, and its layout in blocks. Terminals and images both draw this."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from grid_planner.attempt import Attempt
from grid_planner.costmap import CostMap
from grid_planner.grid import UNKNOWN, Floats, Grid, Ints, Mask, centred
from grid_planner.kernels import INSCRIBED, MAX_COST, OBSTACLE
from grid_planner.query import Plan
from grid_planner.render import palette
from grid_planner.render.playback import Frame
from grid_planner.render.vehicle import Drive, branch
from grid_planner.search.explain import Disconnected
from grid_planner.search.stuck import Stuck
from grid_planner.search.trace import Trace


class Layer(IntEnum):
    FREE = 0
    TERRAIN = 1
    UNKNOWN = 2
    BAND = 3
    WALL = 4
    REACHABLE = 5
    FAULTY = 6
    CLOSED = 7
    OPEN = 8
    ROUTE = 9
    PATH = 10
    GAP = 11
    WORST = 12
    START = 13
    GOAL = 14
    # Those of a vehicle, which are only ever lines.
    TREE = 15
    BODY = 16
    REVERSE = 17


# What a legend says of each layer, and its colour.
LEGEND = {
    Layer.START: ("start", palette.START),
    Layer.GOAL: ("goal", palette.GOAL),
    Layer.PATH: ("path", palette.PATH),
    Layer.REVERSE: ("in reverse", palette.REVERSE),
    Layer.BODY: ("body", palette.BODY),
    Layer.TREE: ("tree of arcs", palette.TREE),
    Layer.ROUTE: ("current route", palette.ROUTE),
    Layer.OPEN: ("open", palette.OPEN),
    Layer.CLOSED: ("closed", palette.CLOSED_LAST),
    Layer.REACHABLE: ("reachable", palette.REACHABLE),
    Layer.GAP: ("tightest gap", palette.PATH),
    Layer.FAULTY: ("h is too high", palette.FAULTY),
    Layer.WORST: ("the worst", palette.PATH),
    Layer.TERRAIN: ("terrain, cost 2 to 9", palette.TERRAIN),
    Layer.WALL: ("wall", palette.INK),
    Layer.BAND: ("too close", palette.BAND),
    Layer.UNKNOWN: ("unknown", palette.UNKNOWN),
}
LINES = Layer.PATH, Layer.ROUTE, Layer.TREE, Layer.BODY, Layer.REVERSE
LETTERS = {Layer.START: "S", Layer.GOAL: "G", Layer.GAP: "!", Layer.WORST: "!"}


@dataclass(frozen=True, eq=False)
class Scene:
    """Everything in a picture but the search. Points are in cell lengths."""

    costmap: CostMap
    title: str
    caption: str
    start: Floats
    goal: Floats
    path: Floats | None = None
    reachable: Mask | None = None
    gap: Floats | None = None
    notes: Sequence[str] = ()
    faulty: Mask | None = None  # Where a heuristic fails its check, and where it does so most.
    worst: Floats | None = None
    drive: Drive | None = None  # For a path whose poses have the body's heading.

    @classmethod
    def of(cls, attempt: Attempt) -> "Scene":
        grid, result = attempt.snapshot.grid, attempt.result
        ends = grid.to_cells(attempt.query.start[:2]), grid.to_cells(attempt.query.goal[:2])
        path = grid.to_cells(attempt.plan.poses[:, :2]) if attempt.plan else None
        notes = list(attempt.plan.notes) if attempt.plan else []
        if attempt.plan and attempt.plan._aids.junction:
            notes.append("this search's goal is where the path meets the previous route")
        reachable = gap = None
        if isinstance(result, Disconnected):
            reachable = result.reachable
            gap = grid.to_cells(result.gap.position) if result.gap else None
        elif isinstance(result, Stuck):
            gap = grid.to_cells(result.position)
        return cls(
            attempt.snapshot.costmap,
            attempt.title,
            attempt.summary,
            *ends,
            path,
            reachable,
            gap,
            notes=notes,
            drive=drive_of(attempt.plan, grid) if attempt.plan else None,
        )

    @classmethod
    def of_trace(cls, trace: Trace, title: str | None = None) -> "Scene":
        path, drive = centred(trace.path), None
        if tree := trace.tree:
            path, drive = tree.path[:, :2], Drive.of(tree.path, tree.corners)
        caption = f"cost {trace.cost:.1f}, {trace.steps:,} expanded"
        return cls(
            trace.costmap,
            title or trace.algorithm.title,
            caption,
            path[0],
            path[-1],
            path,
            drive=drive,
        )

    @property
    def is_maze(self) -> bool:
        """Whether metres count cells, as in a text maze. Its cells are named by whole numbers."""
        grid = self.costmap.grid
        return grid.resolution == 1 and not any(grid.origin)

    def marks(self) -> list[tuple[Layer, Floats]]:
        """The single points that lie on the map."""
        points = [(Layer.GAP, self.gap), (Layer.START, self.start), (Layer.GOAL, self.goal)]
        points.append((Layer.WORST, self.worst))
        return [
            (layer, at) for layer, at in points if at is not None and self.costmap.grid.contains(at)
        ]

    def with_lines(self, layers: set[Layer]) -> set[Layer]:
        """The layers of a picture that can draw a vehicle's lines, where it would have these."""
        if self.drive is None:
            return layers
        lines = {Layer.TREE} if Layer.CLOSED in layers else set()
        if Layer.PATH in layers:
            lines |= {Layer.BODY, Layer.REVERSE} if self.drive.reverse else {Layer.BODY}
        return layers - {Layer.OPEN, Layer.CLOSED} | lines

    def bounds(self) -> tuple[Ints, Ints]:
        """The lowest and highest cell worth showing: maps often have a wide margin of unknown."""
        grid = self.costmap.grid
        known = grid.data != UNKNOWN
        columns, rows = np.flatnonzero(known.any(axis=0)), np.flatnonzero(known.any(axis=1))
        top = np.array([grid.width - 1, grid.height - 1])
        if not len(rows):
            return 0 * top, top
        points = [(columns[0], rows[0]), (columns[-1], rows[-1]), *(at for _, at in self.marks())]
        cells = np.array([*points, *([] if self.path is None else self.path)], np.intp)
        return np.maximum(cells.min(axis=0) - 4, 0), np.minimum(cells.max(axis=0) + 4, top)


def drive_of(plan: Plan, grid: Grid) -> Drive | None:
    if plan._corners is None:
        return None
    return Drive.of(grid.poses_to_cells(plan.poses), plan._corners)


class Raster:
    """A scene in at most `width` × `height` blocks. Row 0 is the top of the picture."""

    def __init__(self, scene: Scene, width: int, height: int) -> None:
        self.scene = scene
        low, high = scene.bounds()
        size = high + 1 - low
        self.block = block = max(math.ceil(size[0] / width), math.ceil(size[1] / height))
        self.corner = low // block
        self.width, self.height = (high // block + 1 - self.corner).tolist()

        costs, data = scene.costmap.costs, scene.costmap.grid.data
        dearest = self._shrink(np.where(data == UNKNOWN, np.uint8(0), costs), np.maximum)
        self._layers = np.zeros(dearest.shape, np.uint8)
        self._layers[self._shrink(data == UNKNOWN, np.minimum)] = Layer.UNKNOWN
        self._layers[self._shrink(costs, np.minimum) == INSCRIBED] = Layer.BAND
        for layer, mask in ((Layer.REACHABLE, scene.reachable), (Layer.FAULTY, scene.faulty)):
            if mask is not None:
                self._layers[self._shrink(mask, np.maximum)] = layer
        self._layers[dearest == OBSTACLE] = Layer.WALL
        self._colours = palette.blend(
            palette.PAPER, palette.COSTLY, np.minimum(dearest / MAX_COST, 1)
        )
        for layer in (Layer.UNKNOWN, Layer.BAND, Layer.REACHABLE, Layer.FAULTY, Layer.WALL):
            self._colours[self._layers == layer] = LEGEND[layer][1]

        # The highest cost of terrain in each block, if any is over 1.
        self.terrain: NDArray[np.uint8] | None = None
        if (terrain := scene.costmap.grid.terrain) is not None and terrain.max() > 1:
            walls = self._layers == Layer.WALL
            self.terrain = np.where(walls, np.uint8(1), self._shrink(terrain, np.maximum))

    def locate(self, points: Floats) -> Floats:
        """Points in cell lengths as (x, y) in blocks, with y downwards."""
        return np.asarray((points / self.block - self.corner) * (1, -1) + (0, self.height))

    def index(self, points: Floats | Ints) -> tuple[Ints, Ints, Mask]:
        """The rows and columns of those points that are in the picture, and which those are."""
        x, y = ((points // self.block).astype(np.intp) - self.corner).T
        shown = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        return self.height - 1 - y[shown], x[shown], shown

    def paint(
        self, frame: Frame | None, shade: Callable[[Floats], NDArray[np.uint8]] = palette.closed
    ) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """Each block's layer and colour, with the open and closed cells of a frame."""
        layers, colours = self._layers.copy(), self._colours.copy()
        if frame:
            rows, columns, shown = self.index(frame.closed * frame.block)
            layers[rows, columns] = Layer.CLOSED
            colours[rows, columns] = shade(frame.order[shown])
            rows, columns, _ = self.index(frame.open * frame.block)
            layers[rows, columns], colours[rows, columns] = Layer.OPEN, palette.OPEN
            walls = self._layers == Layer.WALL
            layers[walls], colours[walls] = Layer.WALL, palette.INK
        return layers, colours if self.terrain is None else palette.washed(colours, self.terrain)

    def line(self, frame: Frame | None) -> tuple[Layer, Floats | None]:
        """The line to draw, in cell lengths: the current route, and at the end the path."""
        if frame and frame.tree and not frame.finished:
            return Layer.ROUTE, branch(frame.tree, frame.step) if frame.step else None
        if frame and not frame.finished:
            return Layer.ROUTE, centred(frame.route[::-1]) if len(frame.route) else None
        return Layer.PATH, self.scene.path

    def legend(self, searched: bool, moving: bool) -> list[Layer]:
        """The layers that can appear."""
        present = {*np.unique(self._layers).tolist(), *(layer for layer, _ in self.scene.marks())}
        present |= {Layer.OPEN, Layer.CLOSED} if searched else set()
        present |= set() if self.terrain is None else {Layer.TERRAIN}
        present |= {Layer.ROUTE} if moving else set()
        present |= set() if self.scene.path is None else {Layer.PATH}
        return [layer for layer in LEGEND if layer in present]

    def _shrink(self, cells: NDArray[np.generic], merge: np.ufunc) -> NDArray[np.uint8]:
        left, bottom = self.corner * self.block
        cells = cells[
            bottom : bottom + self.height * self.block, left : left + self.width * self.block
        ]
        for axis in (0, 1):
            cells = merge.reduceat(cells, np.arange(0, cells.shape[axis], self.block), axis)
        return np.asarray(cells[::-1])

"""Occupancy values on a grid, and the way between its cells and metres."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grid_planner.errors import InputError
from grid_planner.kernels import transformed

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
MAX_CELLS = 100_000_000
DEAREST_TERRAIN = 9

Cell = tuple[int, int]  # (column, row)
Planar = tuple[float, float, float]  # (x, y, yaw), in metres and radians.
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Window = tuple[slice, slice]  # Rows and columns, each with its start and stop.

NO_CELLS: Ints = np.empty((0, 2), np.intp)

T = TypeVar("T")


def altered(original: T, **attributes: Any) -> T:
    """A shallow copy with other attributes. It takes a fifth of the time of `copy.copy`."""
    copy = object.__new__(type(original))
    vars(copy).update(vars(original), **attributes)
    return copy


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise InputError(f"the map is empty ({width}×{height} cells)")
    if width * height > MAX_CELLS:
        raise InputError(f"the map has {width}×{height} cells; the limit is 100 million")


def check_pose(name: str, pose: Sequence[float]) -> tuple[float, ...]:
    """The pose as two or three finite floats."""
    try:
        values = tuple(map(float, pose))
    except (TypeError, ValueError):
        values = ()
    if len(values) not in (2, 3) or not all(map(math.isfinite, values)) or isinstance(pose, str):
        raise InputError(f"the {name} must be finite numbers (x, y) or (x, y, yaw), not {pose!r}")
    return values


def check_cell(cell: Cell) -> Cell:
    try:
        column, row = cell
        return operator.index(column), operator.index(row)
    except (TypeError, ValueError):
        raise InputError(f"a cell is two integers (column, row), not {cell!r}") from None


def check_values(data: ArrayLike) -> NDArray[np.int8]:
    """The data as a two-dimensional array of occupancy values."""
    try:
        values = np.asarray(data)
    except ValueError:
        raise InputError("the map's rows differ in length") from None
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise InputError(f"a map is a 2-D array of numbers, not {values.ndim}-D of {values.dtype}")
    check_size(*values.shape[::-1])
    if values.dtype.kind == "b":
        return np.ascontiguousarray(values, np.int8) * np.int8(OCCUPIED)
    for value in (values.min(), values.max()):
        if not UNKNOWN <= value <= OCCUPIED:
            raise InputError(f"the map holds the value {value}; values run from -1 to 100")
    if values.dtype.kind == "f" and (values % 1).any():
        raise InputError("the map holds fractions; values are whole numbers from -1 to 100")
    return np.ascontiguousarray(values, np.int8)


def check_terrain(terrain: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    """The terrain of a map of this shape, as an array of costs."""
    try:
        costs = np.asarray(terrain)
    except ValueError:
        raise InputError("the terrain's rows differ in length") from None
    if costs.shape != shape:
        raise InputError(f"the terrain has the shape {costs.shape}, but the map has {shape}")
    whole = costs.dtype.kind in "iu" or (costs.dtype.kind == "f" and (costs == costs.round()).all())
    if not (whole and 1 <= costs.min() <= costs.max() <= DEAREST_TERRAIN):
        raise InputError(f"the terrain must hold whole numbers from 1 to {DEAREST_TERRAIN}")
    return np.ascontiguousarray(costs, np.uint8)


@dataclass(frozen=True, eq=False, init=False)
class Grid:
    """An occupancy grid, as in nav_msgs/OccupancyGrid.

    `data[row, column]` is 0 (free) to 100 (occupied), or -1 (unknown). `resolution` is a cell's
    side in metres, and `origin` the pose (x, y, yaw) of the outer corner of cell (0, 0).

    In a binary map, 1 is an obstacle. A map is binary if its only positive value is 1, or if it is
    an array of booleans. Give `binary` to settle that whatever the values are.

    `terrain[row, column]` is the cost of walking a cell length over that ground, from 1 to 9. If
    it is None, that is 1 everywhere.

    Raises:
        InputError: The data, resolution, origin or terrain cannot be used.
    """

    data: NDArray[np.int8]
    resolution: float
    origin: tuple[float, float, float]
    binary: bool | None
    terrain: NDArray[np.uint8] | None

    def __init__(
        self,
        data: ArrayLike,
        resolution: float = 1.0,
        origin: Sequence[float] = (0.0, 0.0, 0.0),
        binary: bool | None = None,
        terrain: ArrayLike | None = None,
    ) -> None:
        if not 1e-6 <= resolution <= 1e6:
            raise InputError(f"the resolution must be a positive size in metres, not {resolution}")
        # Messages carry 0.05 as a float32, which would put 1.0 m in cell 19.
        single = np.float32(resolution)
        resolution = float(str(single) if float(single) == float(resolution) else resolution)
        object.__setattr__(self, "resolution", resolution)
        object.__setattr__(self, "origin", (*check_pose("origin", origin), 0.0)[:3])
        object.__setattr__(self, "data", check_values(data))
        object.__setattr__(self, "binary", True if np.asarray(data).dtype == bool else binary)
        terrain = None if terrain is None else check_terrain(terrain, self.data.shape)
        object.__setattr__(self, "terrain", terrain)

    def copy(self) -> "Grid":
        """A grid with data of its own, which stays binary or not however that is edited."""
        terrain = None if self.terrain is None else self.terrain.copy()
        return Grid(self.data.copy(), self.resolution, self.origin, self.is_binary(), terrain)

    def with_data(self, data: NDArray[np.int8]) -> "Grid":
        """The same grid over other values of the same shape, which are taken on trust."""
        return altered(self, data=data)

    def is_like(self, other: "Grid") -> bool:
        """Whether the two differ in nothing but their values."""
        layouts = [(grid.data.shape, grid.resolution, grid.origin) for grid in (self, other)]
        if self.terrain is None or other.terrain is None or self.terrain is other.terrain:
            return layouts[0] == layouts[1] and self.terrain is other.terrain
        return layouts[0] == layouts[1] and np.array_equal(self.terrain, other.terrain)

    @property
    def whole(self) -> Window:
        return slice(0, self.height), slice(0, self.width)

    def is_binary(self) -> bool:
        return bool(self.data.max() == 1) if self.binary is None else self.binary

    @property
    def width(self) -> int:
        return int(self.data.shape[1])

    @property
    def height(self) -> int:
        return int(self.data.shape[0])

    def to_cells(self, metres: ArrayLike) -> Floats:
        """Points (..., 2) in cell lengths from the origin: cell (0, 0) spans 0 to 1."""
        (x, y, yaw), size = self.origin, self.resolution
        cos, sin = math.cos(yaw) / size, math.sin(yaw) / size
        # A point typed on a cell's edge must not fall short of it by a rounding error.
        return _transform(metres, (-x, -y), (cos, -sin, sin, cos), (0, 0), snap=1e-7)

    def to_metres(self, points: ArrayLike) -> Floats:
        """The inverse of `to_cells`."""
        (x, y, yaw), size = self.origin, self.resolution
        cos, sin = math.cos(yaw) * size, math.sin(yaw) * size
        return _transform(points, (0, 0), (cos, sin, -sin, cos), (x, y), snap=0)

    def poses_to_cells(self, poses: ArrayLike) -> Floats:
        """`to_cells` for poses (..., 2 or 3). A yaw is then measured from the grid's own x axis."""
        moved = np.array(poses, float)
        moved[..., :2] = self.to_cells(moved[..., :2])
        moved[..., 2:] -= self.origin[2]
        return moved

    def centres(self, cells: ArrayLike) -> Floats:
        """The centres in metres of (column, row) cells."""
        return self.to_metres(centred(cells))

    def contains(self, point: Sequence[float] | Floats) -> bool:
        """Whether a cell, or a point in cell lengths, is on the map."""
        return bool(0 <= point[0] < self.width and 0 <= point[1] < self.height)

    def window(self, cell: Cell, reach: int) -> Window:
        """The rows and columns of the map within `reach` of a cell."""
        column, row = cell
        return grown((slice(row, row + 1), slice(column, column + 1)), reach, self.data.shape)

    def extent(self) -> str:
        """Where the map lies, in words."""
        width, height = self.width, self.height
        corners = self.to_metres([(0, 0), (width, 0), (width, height), (0, height)])
        if self.origin[2]:
            return "the map's corners are " + ", ".join(map(place, corners))
        (x0, y0), (x1, y1) = corners[0], corners[2]
        return f"the map spans x {x0:.10g} to {x1:.10g} m and y {y0:.10g} to {y1:.10g} m"

    def _repr_png_(self) -> bytes:
        from grid_planner.render.notebook import picture_of_grid

        return picture_of_grid(self)


def _transform(points: ArrayLike, *steps: tuple[float, ...], snap: float) -> Floats:
    pairs = np.ascontiguousarray(points, float)
    before, matrix, after = steps
    return transformed(pairs.reshape(-1, 2), before, matrix, after, snap).reshape(pairs.shape)


@dataclass(frozen=True, eq=False)
class Patch:
    """New `values[row, column]` for a rectangle of a map, whose lowest cell is (column, row)."""

    column: int
    row: int
    values: NDArray[np.int8]

    def misfit(self, grid: Grid) -> str | None:
        """Why it does not lie on the map, or None if it does."""
        height, width = self.values.shape
        if 0 <= self.column <= grid.width - width and 0 <= self.row <= grid.height - height:
            return None
        return (
            f"{width}×{height} cells at ({self.column}, {self.row}) reach outside the "
            f"{grid.width}×{grid.height} map"
        )

    def window_in(self, grid: Grid) -> Window:
        """Raises `InputError` if it does not lie on the map, or its values are bad."""
        height, width = check_values(self.values).shape
        if problem := self.misfit(grid):
            raise InputError(problem)
        return slice(self.row, self.row + height), slice(self.column, self.column + width)


def grown(window: Window, cells: int, shape: tuple[int, ...]) -> Window:
    """A window with so many more cells on each side, as far as an array of this shape goes."""
    rows, columns = window
    return (
        slice(max(rows.start - cells, 0), min(rows.stop + cells, shape[0])),
        slice(max(columns.start - cells, 0), min(columns.stop + cells, shape[1])),
    )


def coarsened(window: Window, scale: int) -> Window:
    """The squares of `scale` cells that a window overlaps."""
    rows, columns = (slice(part.start // scale, -(-part.stop // scale)) for part in window)
    return rows, columns


def refined(window: Window, scale: int) -> Window:
    """The cells in a window of such squares."""
    rows, columns = (slice(part.start * scale, part.stop * scale) for part in window)
    return rows, columns


def bounds(cells: Ints) -> Window:
    """The least window that holds these (column, row) cells."""
    columns, rows = (slice(int(axis.min()), int(axis.max()) + 1) for axis in cells.T)
    return rows, columns


def enclosing(windows: Sequence[Window]) -> Window:
    edges = [(y.start, y.stop, x.start, x.stop) for y, x in windows]
    bottoms, tops, lefts, rights = zip(*edges, strict=True)
    return slice(min(bottoms), max(tops)), slice(min(lefts), max(rights))


def centred(cells: ArrayLike) -> Floats:
    """The centres of cells, in cell lengths."""
    return np.asarray(np.add(cells, 0.5))


def cell_of(point: Floats) -> Cell:
    """The cell that holds a point of the map, given in cell lengths."""
    return int(point[0]), int(point[1])


def place(metres: Sequence[float] | Floats) -> str:
    """A position for a message."""
    return "({:.8g}, {:.8g})".format(*(round(float(value), 2) + 0.0 for value in metres[:2]))

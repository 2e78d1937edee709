"""Where the map, the text and the controls lie, so that together they fill RViz's window.

```
header: the status line and a hint
+-------------------+  column: the controls,
|  the known area   |  then the legend or
+-------------------+  a comparison's table
```

Sizes are in pixels of the fitted view. The launch files, the planner and the sandbox each work the
layout out from the map, and so agree without a message.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grid_planner.grid import UNKNOWN, Floats, Grid, Mask

VIEW = 1060, 800  # What the window of config/grid_planner.rviz leaves for the picture.
MARGIN, HEADER, GUTTER, COLUMN = 14, 74, 22, 280
AXES = 20  # Left of the map and below it, for the numbers of rows and columns.
MAP_ROOM = VIEW[0] - 2 * MARGIN - AXES - GUTTER - COLUMN, VIEW[1] - 2 * MARGIN - HEADER - AXES
NARROWEST = 420  # A narrower map still gets this much, so that the header has room.
# The least pixels of a cell that has room for grid lines, for its number or an arrow, and for
# f, g and h.
RULED, NUMBERED, FIGURED = 10, 18, 42
# How far down the column each part begins.
PLANNER_CONTROLS, SANDBOX_CONTROLS, KEY = -8, 266, 462


@dataclass(frozen=True)
class Layout:
    """The known area of a map: its cells, and the box around them in metres."""

    rows: range
    columns: range
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def of(cls, grid: Grid) -> "Layout":
        columns, rows = (_known(grid.data.max(axis=axis) != UNKNOWN) for axis in (0, 1))
        corners = grid.to_metres(
            [(x, y) for x in (columns.start, columns.stop) for y in (rows.start, rows.stop)]
        )
        (left, bottom), (right, top) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
        return cls(rows, columns, left, top, right - left, top - bottom)

    @classmethod
    def without_map(cls, x: float, y: float, scale: float) -> "Layout":
        """The layout that fits a camera at (x, y), with `scale` pixels to the metre."""
        width, height = (pixels / scale for pixels in MAP_ROOM)
        left, top = ((x, y) - cls(range(0), range(0), 0, 0, width, height).centre).tolist()
        return cls(range(0), range(0), left, top, width, height)

    @property
    def window(self) -> tuple[slice, slice]:
        """The known area as an index into the map."""
        return slice(self.rows.start, self.rows.stop), slice(self.columns.start, self.columns.stop)

    @property
    def pixel(self) -> float:
        """Metres per pixel."""
        return max(self.width / MAP_ROOM[0], self.height / MAP_ROOM[1])

    @property
    def header_width(self) -> float:
        return max(self.width / self.pixel, NARROWEST) + GUTTER + COLUMN

    @property
    def centre(self) -> Floats:
        """Where the camera looks, in metres."""
        return self.in_header(((self.header_width - AXES) / 2, VIEW[1] / 2 - MARGIN))

    def in_column(self, pixels: ArrayLike) -> Floats:
        """In metres, points that lie so far right of and below the column's top left corner."""
        corner = self.left + self.width + GUTTER * self.pixel, self.top
        return np.asarray(corner + np.multiply(pixels, (self.pixel, -self.pixel)))

    def in_header(self, pixels: ArrayLike) -> Floats:
        """The same from the header's top left corner."""
        return self.in_column(np.add(pixels, (COLUMN - self.header_width, -HEADER)))


def _known(is_known: Mask) -> range:
    known = np.flatnonzero(is_known)
    if not len(known):
        return range(len(is_known))
    return range(known[0], known[-1] + 1)

"""Flat shapes as triangles (N×3×2), and cells merged into few rectangles."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grid_planner.grid import Floats, Ints, Mask

SIDES = 32  # Of a disc.


def boxes(corners: ArrayLike) -> Floats:
    """Two triangles for each (left, bottom, right, top)."""
    order = [0, 1, 2, 1, 2, 3, 0, 1, 2, 3, 0, 3]
    return np.asarray(corners, float).reshape(-1, 4)[:, order].reshape(-1, 3, 2)


def fan(outline: Floats) -> Floats:
    """A convex polygon."""
    first = np.broadcast_to(outline[0], outline[2:].shape)
    return np.stack([first, outline[1:-1], outline[2:]], axis=1)


def circle(radius: float) -> Floats:
    angles = (np.arange(SIDES) + 0.5) * 2 * np.pi / SIDES
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def disc(radius: float) -> Floats:
    return fan(circle(radius))


def ring(inner: float, outer: float) -> Floats:
    a, b = circle(inner), circle(outer)
    c, d = np.roll(b, -1, axis=0), np.roll(a, -1, axis=0)
    return np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3, 2)


def rounded(width: float, height: float, radius: float) -> Floats:
    """A rectangle around the origin, with round corners."""
    corners = circle(radius)
    return fan(corners + np.sign(corners) * (width / 2 - radius, height / 2 - radius))


def merge(cells: Ints, values: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    """Rectangles that cover exactly these (column, row) cells, each over cells of one value.

    Returns their (left, bottom, right, top) and their values.
    """
    order = np.lexsort(cells.T)
    (x, y), values = cells[order].T, values[order]
    first, last = _groups((np.diff(x) == 1) & (np.diff(y) == 0) & (np.diff(values) == 0), len(x))
    return _stack(x[first], x[last] + 1, y[first], values[first])


def merge_mask(mask: Mask, most: int) -> Ints | None:
    """The same for a mask's cells, or None if its rows hold more than `most` runs."""
    edges = np.diff(mask, axis=1, prepend=False, append=False)
    if np.count_nonzero(edges) > 2 * most:
        return None
    y, x = np.divmod(np.flatnonzero(edges), edges.shape[1])
    return _stack(x[::2], x[1::2], y[::2], np.zeros(len(y) // 2))[0]


def _stack(left: Ints, right: Ints, y: Ints, values: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    """Join equal runs of cells that lie on top of each other."""
    order = np.lexsort((y, left))
    left, right, y, values = left[order], right[order], y[order], values[order]
    alike = (np.diff(left) == 0) & (np.diff(right) == 0) & (np.diff(values) == 0)
    first, last = _groups(alike & (np.diff(y) == 1), len(y))
    return np.column_stack([left[first], y[first], right[first], y[last] + 1]), values[first]


def _groups(joins_next: Mask, count: int) -> tuple[Ints, Ints]:
    """The first and the last index of each group of neighbours that are joined."""
    breaks = np.flatnonzero(~joins_next)
    return np.append(0, breaks + 1)[:count], np.append(breaks, count - 1)[:count]

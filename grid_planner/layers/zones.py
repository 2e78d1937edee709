"""A keepout mask, at any resolution and origin, on the cells of a map."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap.model import CostModel
from grid_planner.grid import FREE, OCCUPIED, Floats, Grid, Ints, Window
from grid_planner.kernels import INSCRIBED
from grid_planner.settings import Settings

Values = NDArray[np.int8]
SLIVER = 1e-3  # A share of a cell. An overlap this thin comes from rounding an origin.
STRIP = 2**18  # Cells that are worked on at a time.
NAV2_INSCRIBED = 99


@dataclass(frozen=True, eq=False)
class Zones:
    """The mask's values for a window of the map. Each cell has the highest that it overlaps.

    Values from `forbidden` up block the cell, and lower ones add cost.
    """

    window: Window
    values: Values
    forbidden: int = OCCUPIED

    @classmethod
    def of(cls, mask: Grid, layout: Grid, shape: tuple[int, int], settings: Settings) -> "Zones":
        """On a map of this shape, which has the origin and resolution of `layout`."""
        columns, rows = (np.flatnonzero(mask.data.max(axis=axis) > FREE) for axis in (0, 1))
        if not len(rows):
            return cls((slice(0, 0), slice(0, 0)), np.zeros((0, 0), np.int8))
        model = None
        if settings.map_type == "costmap":  # Nothing inflates that, so the zones bring their band.
            body = settings.changed(map_type="occupancy", inflation_radius=0, allow_unknown=True)
            model = CostModel.of(layout, body.changed(occupied_threshold=OCCUPIED))
        corners = [(x, y) for x in (columns[0], columns[-1] + 1) for y in (rows[0], rows[-1] + 1)]
        points = layout.to_cells(mask.to_metres(corners))
        band = math.ceil(model.radius) if model else 0
        low = np.floor(points.min(axis=0) - band).clip(0, shape[::-1]).astype(int).tolist()
        high = np.ceil(points.max(axis=0) + band).clip(0, shape[::-1]).astype(int).tolist()
        window = slice(low[1], high[1]), slice(low[0], high[0])

        values = _resampled(mask, layout, window)
        if mask.is_binary():
            values[values > FREE] = OCCUPIED
        if model is None or not values.size:
            return cls(window, values)
        values[values == NAV2_INSCRIBED] -= 1
        if not model.has_footprint:  # With one, the cost model keeps the body off cells of 100.
            solid = (values == OCCUPIED) * np.int8(OCCUPIED)
            values[model.costs(solid) == INSCRIBED] = NAV2_INSCRIBED
        return cls(window, values, NAV2_INSCRIBED)

    @cached_property
    def add_cost(self) -> bool:
        return bool(((self.values > FREE) & (self.values < self.forbidden)).any())


def _resampled(mask: Grid, layout: Grid, window: Window) -> Values:
    """Where the two are turned against each other, a cell counts as the box that holds it."""
    y, x = (np.arange(part.start, part.stop) + 0.5 for part in window)
    values = np.zeros((len(y), len(x)), np.int8)
    if not values.size:
        return values
    # The map's origin and its two axes, in the mask's cells.
    origin = mask.to_cells(layout.origin[:2])
    scale, turn = layout.resolution / mask.resolution, layout.origin[2] - mask.origin[2]
    cos, sin = scale * math.cos(turn), scale * math.sin(turn)
    half = (abs(cos) + abs(sin)) / 2 - SLIVER * min(scale, 1)
    data = np.pad(mask.data, 1)  # What lies off the mask is free.

    if abs(sin) * max(x[-1], y[-1]) < SLIVER * min(scale, 1) / 2:
        data = _highest_along(data, 0, *_spans(origin[1] + cos * y, half, mask.height))
        return _highest_along(data, 1, *_spans(origin[0] + cos * x, half, mask.width)).clip(FREE)

    pool = max(int(scale / 4), 1)  # A much finer mask would take many looks for each cell.
    for axis in (0, 1) if pool > 1 else ():
        edges = [0, *range(1, data.shape[axis] - 1, pool), data.shape[axis] - 1]
        data = np.maximum.reduceat(data, edges, axis)
    height, width = data.shape[0] - 2, data.shape[1] - 2
    step = max(STRIP // len(x), 1)
    for first in range(0, len(y), step):
        up, strip = y[first : first + step, None], values[first : first + step]
        left, right = _spans((origin[0] + cos * x - sin * up) / pool, half / pool, width)
        bottom, top = _spans((origin[1] + sin * x + cos * up) / pool, half / pool, height)
        for dy in range((top - bottom).max() + 1):
            starts = np.minimum(bottom + dy, top) * (width + 2)
            for dx in range((right - left).max() + 1):
                np.maximum(strip, data.take(starts + np.minimum(left + dx, right)), out=strip)
    return values


def _spans(centres: Floats, half: float, size: int) -> tuple[Ints, Ints]:
    """The first and last index, in a bordered mask, that each stretch overlaps."""
    first, last = ((centres + (1 + side)).clip(0, size + 1) for side in (-half, half))
    return first.astype(np.intp), last.astype(np.intp)


def _highest_along(data: Values, axis: int, first: Ints, last: Ints) -> Values:
    highest = data.take(first, axis)
    for offset in range(1, (last - first).max() + 1):
        np.maximum(highest, data.take(np.minimum(first + offset, last), axis), out=highest)
    return highest

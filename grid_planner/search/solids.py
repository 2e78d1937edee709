"""What a vehicle's body may not overlap, kept up to date as the map changes."""

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.graph.versions import Version, windows_between
from grid_planner.grid import Mask, Window, coarsened, refined
from grid_planner.kernels import INSCRIBED, OBSTACLE, TILE_SIDE, Obstacles, find_surface


class Solids:
    """The `obstacles` of a cost map. With `old` ones, only what has changed since is packed."""

    def __init__(self, costmap: CostMap, old: "Solids | None" = None) -> None:
        self._history, shape = costmap.history, costmap.bordered.shape
        whole = coarsened((slice(0, shape[0]), slice(0, shape[1])), TILE_SIDE)
        size = whole[0].stop, whole[1].stop
        changes = windows_between(old._history, self._history) if old else None
        self._rows: Version
        self._tiles: Version
        if old and changes is not None:
            # Those take in the neighbours too, which may have come to lie on the surface.
            windows = [coarsened(window, TILE_SIDE) for window in changes]
            self._rows = old._rows.edited(
                [(refined(each, TILE_SIDE)[0], each[1]) for each in windows]
            )
            self._tiles = old._tiles.edited(windows)
        else:
            windows = [whole]
            self._rows = Version([np.empty((shape[0], size[1]), np.uint8)])
            self._tiles = Version([np.empty(size, np.uint64)])

        (rows,), (tiles,) = self._rows.arrays, self._tiles.arrays
        for window in windows:
            cells = refined(window, TILE_SIDE)
            rows[cells[0], window[1]] = np.packbits(_solid(costmap, cells), 1, "little")
        for window in windows:
            find_surface(rows, tiles, window)
        self.obstacles = Obstacles(rows, tiles, shape[1])


def _solid(costmap: CostMap, window: Window) -> Mask:
    """For each cell in a window of the bordered costs."""
    model, costs = costmap.model, costmap.bordered[window]
    # With no footprint, the robot on a Nav2 costmap is a point among the inscribed cells.
    solid = costs >= (INSCRIBED if model.inflated and not model.has_footprint else OBSTACLE)
    if model.allow_unknown:  # Then so is what lies off the map, for which the border stands.
        solid &= costs <= OBSTACLE
        for lines, part, size in zip((solid, solid.T), window, costmap.bordered.shape, strict=True):
            lines[0] &= part.start > 0
            lines[-1] &= part.stop < size
    return solid

"""The obstacles that scans have seen and the map lacks."""

import math
from dataclasses import dataclass

import numpy as np

from grid_planner.costmap.model import CostModel
from grid_planner.grid import Floats, Grid, Ints, Mask, Planar
from grid_planner.layers.marks import FURTHEST, Marks, keys_of
from grid_planner.layers.scan import Points, Scan
from grid_planner.layers.stack import margin_of
from grid_planner.outline import Outline
from grid_planner.settings import Options, Settings, option

SKIN = 0.03  # Metres around the body within which a hit is the body's own.
KEPT_NEAR = 1.0  # Metres from the body within which no mark is ever forgotten.
# An error in the heading moves far hits more, so at a range of FAR_NOISE metres the noise that is
# allowed has grown to MOST_NOISE times `scan_noise`.
FAR_NOISE, MOST_NOISE = 10.0, 3.0
MOST_LIDARS = 8  # The last scan of this many is kept, to tell what is in sight.
BATCH = 2**18  # Cells that are looked up at a time.


@dataclass(frozen=True)
class ScanSettings(Options):
    use_scan: bool = option(True, "Mark and clear obstacles from scans, unless on a costmap.")
    scan_noise: float = option(
        0.1, "Metres from a mapped wall within which a nearby hit is taken for it.", (0, 1)
    )


class ObstacleLayer:
    """Holds one point in metres for each marked cell, so the marks stay put when the map shifts.

    `marks` never changes: it is replaced, and only if its cells differ. The work for a scan grows
    with its beams and the marks in its range, and not with the map.
    """

    def __init__(self) -> None:
        self.marks = Marks()
        self._points: Points = np.empty(0, complex)  # In the order of `marks.keys`.
        self._scans: dict[str, Scan] = {}

    def lay_on(self, grid: Grid, settings: Settings, noise: float) -> None:
        """Take a map or settings. Call this before the first scan. Raises `InputError`.

        Marks that a wall of this map now accounts for are dropped, or their noise would thicken it.
        """
        model, self._margin = CostModel.of(grid, settings), margin_of(grid, settings)
        self.grid, self._threshold = grid, 1 if model.binary else model.occupied_threshold
        self._outline, self._radius = Outline.of(settings.footprint), model.robot_radius
        # What is ignored beside a wall must leave no gap that the robot would fit through.
        width = 2 * (self._outline.inscribed_radius if self._outline else self._radius)
        self._noise, self._most_noise = noise, min(MOST_NOISE * noise, max(0.75 * width, SKIN))
        self._slack = max(0.75 * min(noise, self._most_noise), SKIN)

        points = self._points[abs(self._in_cells(self._points)).max(axis=1) < FURTHEST]
        points = points[~self._are_walls(points, np.zeros(len(points)))]
        keys, firsts = np.unique(keys_of(self._cells(points)), return_index=True)
        self._replace(Marks(keys), points[firsts])

    def add(self, scan: Scan, lidar: str = "") -> None:
        """Clear what the scan sees through and what lies under the robot, and mark what it hit."""
        self._scans.pop(lidar, None)
        self._scans = dict([*self._scans.items(), (lidar, scan)][-MOST_LIDARS:])
        keys, points = self.marks.keys, self._points
        if len(gone := self._seen_clear(scan)):
            keys, points = np.delete(keys, gone), np.delete(points, gone)

        hits = scan.ends[scan.is_hit][self._from_body(scan.ends_on_robot[scan.is_hit], SKIN) > SKIN]
        grid, margin, places = self.grid, self._margin, self._in_cells(hits)
        on_map = (places >= -margin) & (places < (grid.width + margin, grid.height + margin))
        hits = hits[on_map.all(axis=1)]
        new, firsts = np.unique(keys_of(self._cells(hits)), return_index=True)
        hits, slots = hits[firsts], np.searchsorted(keys, new)
        is_new = slots == np.searchsorted(keys, new, "right")
        is_new[is_new] = ~self._are_walls(hits[is_new], abs(hits[is_new] - scan.origin))
        if len(gone) or is_new.any():
            keys = np.insert(keys, slots[is_new], new[is_new])
            self._replace(Marks(keys), np.insert(points, slots[is_new], hits[is_new]))

    def out_of_sight(self, start: Planar) -> Marks:
        """The marks that no lidar's last scan covers, and that are near neither it nor a start."""
        unseen = np.ones(len(self._points), bool)
        for robot in (start, *(scan.robot for scan in self._scans.values())):
            unseen &= self._from_body(_on_robot(self._points, robot), KEPT_NEAR) > KEPT_NEAR
        for scan in self._scans.values():
            unseen &= ~scan.covers(self._points, self._slack + self.grid.resolution)
        return Marks(self.marks.keys[unseen])

    def forget(self, marks: Marks | None = None) -> None:
        """These marks, or all."""
        kept = ~np.isin(self.marks.keys, (self.marks if marks is None else marks).keys)
        self._replace(Marks(self.marks.keys[kept]), self._points[kept])

    def _replace(self, marks: Marks, points: Points) -> None:
        self._points = points
        if marks != self.marks:
            self.marks = marks

    def _seen_clear(self, scan: Scan) -> Ints:
        """The indices of the marks that the scan sees through, or that lie under the robot."""
        if not self.marks:
            return np.empty(0, np.intp)
        resolution, here = self.grid.resolution, complex(*scan.robot[:2])
        reach = np.fmax.reduce(scan.reach, initial=self._radius) + abs(scan.origin - here)
        row = self._in_cells(np.array([here]))[0, 1]
        rows = np.clip(
            [row - reach / resolution - 1, row + reach / resolution + 2], -FURTHEST, FURTHEST
        )
        part = self.marks.in_rows(int(rows[0]), int(rows[1]))
        near = np.flatnonzero(abs(self._points[part] - here) <= reach) + part.start
        points = self._points[near]
        gone = scan.sees_through(points, resolution / math.sqrt(2), self._slack)
        return np.compress(gone | (self._from_body(_on_robot(points, scan.robot), 0) <= 0), near)

    def _from_body(self, points: Points, limit: float) -> Floats:
        """Distances of points in the robot's frame: at most 0 inside, and exact up to `limit`."""
        distances = abs(points) - self._radius
        if self._outline and (near := distances <= limit).any():
            distances[near] = self._outline.distances(points[near])
        return np.asarray(distances)

    def _are_walls(self, points: Points, ranges: Floats) -> Mask:
        """Whether each hit is within the noise, at its range, of a mapped obstacle's square."""
        growth = 1 + (MOST_NOISE - 1) * ranges / FAR_NOISE
        noise = np.minimum(self._noise * growth, self._most_noise) / self.grid.resolution
        places, found = self._in_cells(points), np.zeros(len(points), bool)
        # Most hits are right on a wall, and need no wider look.
        for reach in sorted({0, 1, math.ceil(noise.max(initial=0))}):
            rest, count = np.flatnonzero(~found), max(BATCH // (2 * reach + 1) ** 2, 1)
            for first in range(0, len(rest), count):
                batch = rest[first : first + count]
                found[batch] = self._wall_within(places[batch], noise[batch], reach)
        return found

    def _wall_within(self, places: Floats, distances: Floats, reach: int) -> Mask:
        """Looks at the cells within `reach` of each place. All is in cell lengths."""
        grid = self.grid
        cells = np.floor(places).astype(np.intp)[:, :, None] + np.arange(-reach, reach + 1)
        cells = cells.clip(0, [[grid.width - 1], [grid.height - 1]])
        gaps = (abs(cells + 0.5 - places[:, :, None]) - 0.5).clip(0) ** 2
        solid = grid.data[cells[:, 1, :, None], cells[:, 0, None, :]] >= self._threshold
        near = gaps[:, 1, :, None] + gaps[:, 0, None, :] <= (distances**2)[:, None, None]
        return np.asarray((solid & near).any(axis=(1, 2)))

    def _in_cells(self, points: Points) -> Floats:
        return self.grid.to_cells(np.column_stack([points.real, points.imag]))

    def _cells(self, points: Points) -> Ints:
        return np.floor(self._in_cells(points)).astype(np.intp)


def _on_robot(points: Points, robot: Planar) -> Points:
    return np.asarray((points - complex(*robot[:2])) * np.exp(-1j * robot[2]))

"""The way out for a vehicle whose body already touches something.

It is one drive at a fixed lock, after a turn on the spot if the vehicle can do that. No obstacle
gets deeper into the body than it was. Only if there is no such way may one gain half a cell, as
when the tail swings out beside a wall.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from grid_planner.graph.deadline import Deadline
from grid_planner.grid import UNKNOWN, Floats, Ints, cell_of
from grid_planner.kernels import NO_INFORMATION, OBSTACLE, Course, Footprint
from grid_planner.search.pose_searcher import PoseSearcher

LONGEST = 6  # A way is at most this many times the body's reach, and
LONGEST_METRES = 5.0  # this long from forbidden unknown ground.
SAMPLE = 0.5  # Cell lengths that any part of the body moves between two looks.
LOCKS = 0, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1  # Shares of the tightest curve.

Moves = list[tuple[float, float]]  # (length, turn)


def ground_under(
    searcher: PoseSearcher, pose: Floats, body: Footprint | None = None, only_solid: bool = False
) -> tuple[Ints, NDArray[np.uint8], Floats]:
    """The cells under the body, their costs, and their depths in it. Off the map is unknown.

    With `only_solid`, it skips the cells that the body may overlap, and is several times faster.
    """
    grid = searcher.costmap.grid
    x, y, yaw = pose[:3].tolist()
    cells, depths = (body or searcher.body).cells_under(x, y, yaw, only_solid)
    columns, rows = cells.clip(0, (grid.width - 1, grid.height - 1)).T
    costs = searcher.costmap.ground[rows, columns]
    unknown = (
        (cells[:, 0] != columns) | (cells[:, 1] != rows) | (grid.data[rows, columns] == UNKNOWN)
    )
    costs[unknown] = NO_INFORMATION
    return cells, costs, depths


def intrusion(searcher: PoseSearcher, poses: Floats) -> int:
    """The solid cells that the body overlaps, counted once for each pose."""
    highest = OBSTACLE if searcher.costmap.model.allow_unknown else NO_INFORMATION
    costs = np.concatenate([ground_under(searcher, pose, only_solid=True)[1] for pose in poses])
    # Obstacles count twice, so the sum rises when one appears on forbidden unknown ground.
    return int(((costs >= OBSTACLE) & (costs <= highest)).sum() + (costs == OBSTACLE).sum())


def ways_out(searcher: PoseSearcher, start: Floats, deadline: Deadline) -> list[Floats]:
    """The poses of each way from a start to where the vehicle first fits."""
    body = searcher.body
    if searcher.is_point:
        body = Footprint(searcher.obstacles, np.empty((0, 2)), searcher.inscribed)
    cells, costs, _ = ground_under(searcher, start, body)
    is_split = not _is_on_one_side(cells[costs != OBSTACLE], len(cells))
    if is_split and searcher.costmap.ground[cell_of(start)[::-1]] == OBSTACLE:
        return []
    longest = LONGEST * max(body.reach, 1)
    tries = [(False, 1e-6, longest), (False, 0.5, longest)]
    if (costs == NO_INFORMATION).any() and not searcher.costmap.model.allow_unknown:
        tries.append((True, 1e-6, max(longest, LONGEST_METRES / searcher.costmap.grid.resolution)))
    for crosses_unknown, slack, length in tries:
        limits = _Limits(searcher, body, start, is_split, crosses_unknown, slack)
        ways = []
        for moves in _candidates(searcher, length):
            if way := _follow(searcher, start, moves, limits, deadline):
                ways.append(way.poses())
        if ways:
            return ways
    return []


class _Limits:
    """How deep solid cells may get into the body, given how deep they are at the start.

    If a wall runs right across the body, which `is_split`, the origin stays on its own side.
    """

    def __init__(
        self,
        searcher: PoseSearcher,
        body: Footprint,
        start: Floats,
        is_split: bool,
        crosses_unknown: bool,
        slack: float,
    ) -> None:
        self._searcher, self._body = searcher, body
        self._shuns_unknown = not (crosses_unknown or searcher.costmap.model.allow_unknown)
        cells, depths = self._solid(start)
        self._own = set(cells.tolist())
        self._apart = min(_distance(cells, start), 1) - 1e-6 if is_split else 0
        self._deepest = depths.max() + slack if len(depths) else -math.inf
        # The body may slide along the wall that it touches, but never deep enough to pass through.
        self._others = min(self._deepest, searcher.inscribed / 3 - 0.5)

    def allow(self, pose: Floats) -> bool:
        cells, depths = self._solid(pose)
        if self._apart and _distance(cells, pose) < self._apart:
            return False
        deep = depths > self._others
        return not deep.any() or bool(
            depths.max() <= self._deepest and self._own.issuperset(cells[deep].tolist())
        )

    def _solid(self, pose: Floats) -> tuple[NDArray[np.complex128], Floats]:
        cells, costs, depths = ground_under(self._searcher, pose, self._body, only_solid=True)
        solid = costs >= OBSTACLE if self._shuns_unknown else costs == OBSTACLE
        return cells[solid] @ np.array([1, 1j]), depths[solid]


def _distance(cells: NDArray[np.complex128], pose: Floats) -> float:
    """From a pose to the nearest of these cells' centres."""
    return float(abs(cells - complex(pose[0] - 0.5, pose[1] - 0.5)).min(initial=np.inf))


def _is_on_one_side(free: Ints, count: int) -> bool:
    """Whether the free cells under the body are in one piece, apart from scraps."""
    from scipy import ndimage  # Slow to import, and seldom needed.

    if not len(free):
        return False
    mask = np.zeros(np.ptp(free, axis=0) + 1, bool)
    mask[tuple((free - free.min(axis=0)).T)] = True
    sizes = np.bincount(ndimage.label(mask)[0].ravel())[1:]
    return bool(np.count_nonzero(sizes >= count / 8) == 1)


def _candidates(searcher: PoseSearcher, length: float) -> Iterator[Moves]:
    tightest = 1 / (searcher.radius or searcher.step)
    for ahead in (length, -length) if searcher.settings.allow_reverse else (length,):
        for curve in {side * lock * tightest for lock in LOCKS for side in (1, -1)}:
            share = min(1, math.pi / 2 / abs(curve * ahead)) if curve else 1
            yield [(ahead * share, curve * ahead * share)]
    if not searcher.radius:
        for sixteenths in (1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8, -8):
            yield [(0, sixteenths * math.pi / 8), (length, 0)]


def _follow(
    searcher: PoseSearcher, start: Floats, moves: Moves, limits: _Limits, deadline: Deadline
) -> Course | None:
    """As much of these moves as it takes to fit, if the limits allow all of that."""
    vehicle, origin = searcher.vehicle(), tuple(start)
    pose = start
    for done, (length, turn) in enumerate(moves):
        count = math.ceil((abs(length) + abs(turn) * max(searcher.body.reach, 3)) / SAMPLE)
        samples = Course(vehicle, tuple(pose), moves=[(length / count, turn / count)] * count)
        for index, pose in enumerate(samples.poses()[1:], 1):
            deadline.check()
            if not (searcher.costmap.grid.contains(pose) and limits.allow(pose)):
                return None
            if searcher.can_stand(*pose):
                last = length * index / count, turn * index / count
                return Course(vehicle, origin, moves=[*moves[:done], last])
    return None

"""The robot's recent poses, to tell where it was when a scan was taken."""

import math
from collections import deque
from itertools import pairwise

from grid_planner.grid import Planar

KEPT = 500  # Poses: several seconds, even at 100 Hz.
EARLY = 200_000_000  # Nanoseconds before the oldest pose, for which that still stands.


class Trail:
    """Poses in one frame. Stamps are in nanoseconds."""

    def __init__(self) -> None:
        self._frame = ""
        self._poses: deque[tuple[int, Planar]] = deque(maxlen=KEPT)

    def add(self, stamp: int, pose: Planar, frame: str) -> None:
        if frame != self._frame or (self._poses and stamp <= self._poses[-1][0]):
            self._poses.clear()
        self._frame = frame
        self._poses.append((stamp, pose))

    def at(self, stamp: int) -> Planar | None:
        """Interpolated, or the newest if the stamp is later. None if it is too old."""
        for (end, b), (start, a) in pairwise(reversed(self._poses)):
            if start <= stamp:
                share = min((stamp - start) / (end - start), 1)
                x, y, yaw = b[0] - a[0], b[1] - a[1], math.remainder(b[2] - a[2], math.tau)
                return a[0] + share * x, a[1] + share * y, a[2] + share * yaw
        return self._poses[0][1] if self._poses and stamp >= self._poses[0][0] - EARLY else None

"""The robot's footprint: a simple polygon around its base frame, in metres, x ahead and y left."""

import json
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.errors import InputError
from grid_planner.grid import Floats

MOST_CORNERS = 100
LARGEST = 100.0  # Metres from the base frame to a corner.
FORM = 'corners in metres, such as "[[0.5, 0.3], [-0.5, 0.3], [-0.5, -0.3], [0.5, -0.3]]"'
PAIR = r"\[[^][,]+,[^][,]+\]"


@dataclass(frozen=True, eq=False)
class Outline:
    """`corners` is N×2, in order around the body."""

    corners: Floats

    @staticmethod
    @lru_cache(16)
    def of(footprint: str) -> "Outline | None":
        """The outline of a checked `footprint` setting, or None if that is empty."""
        return Outline(np.array(json.loads(footprint))) if footprint else None

    @cached_property
    def enclosing_radius(self) -> float:
        """Of the smallest disc around the base frame that holds the body."""
        return float(np.hypot(*self.corners.T).max())

    @cached_property
    def inscribed_radius(self) -> float:
        """Of the largest disc around the base frame that the body holds; 0 if that is outside."""
        return round(max(0.0, -float(self.distances(np.zeros(1, complex))[0])), 12)

    def distances(self, points: NDArray[np.complex128]) -> Floats:
        """From each point x + iy to the nearest side: negative inside the body."""
        starts = self.corners @ (1, 1j) - points[:, None]
        ends = np.roll(starts, -1, axis=1)
        sides = ends - starts
        nearest = abs(starts - sides * (starts / sides).real.clip(-1, 0)).min(axis=1)
        # Seen from inside, the sides span a whole turn. From outside, their angles cancel.
        is_outside = abs(np.angle(ends * starts.conj()).sum(axis=1)) < np.pi
        return np.asarray(np.where(is_outside, nearest, -nearest))

    def at(self, poses: Floats) -> Floats:
        """The corners of the body at each of M poses (x, y, yaw), M×N×2."""
        placed = (poses[:, :2] @ (1, 1j))[:, None] + np.exp(1j * poses[:, 2:]) * (
            self.corners @ (1, 1j)
        )
        return np.stack([placed.real, placed.imag], axis=-1)


def check_footprint(value: Any) -> str:
    """Nav2's text or a list of pairs, as tidy text. That is empty if there is no footprint.

    Raises:
        InputError: It is not a simple polygon.
    """
    corners = _read(value)
    if not corners.size:
        return ""
    if not abs(corners).max() <= LARGEST:
        raise InputError(f"footprint's corners must be within {LARGEST:g} m; they are in metres")
    # Many files repeat the first corner at the end.
    corners = corners[np.hypot(*(corners - np.roll(corners, -1, axis=0)).T) > 1e-9]
    if not 3 <= len(corners) <= MOST_CORNERS:
        raise InputError(
            f"footprint must have 3 to {MOST_CORNERS} different corners, not {len(corners)}"
        )
    if _meets_itself(corners @ (1, 1j)):
        raise InputError(
            "footprint's outline crosses or touches itself; list the corners in order around it"
        )
    return json.dumps((corners + 0.0).tolist())


def _read(value: Any) -> Floats:
    pairs = [] if value is None else value
    try:
        if isinstance(value, str):
            text = value.strip("\ufeff \t\r\n").replace("(", "[").replace(")", "]")
            if re.fullmatch(r"|none|\[\s*\]", text, re.I):
                return np.empty((0, 2))
            if not re.fullmatch(rf"\[\s*{PAIR}(\s*,\s*{PAIR})*\s*(,\s*)?\]", text):
                raise ValueError
            pairs = [list(map(float, pair[1:-1].split(","))) for pair in re.findall(PAIR, text)]
        corners = np.array(pairs, float)
        if corners.shape != (0,) and corners.shape[1:] != (2,):
            raise ValueError
    except (TypeError, ValueError):
        raise InputError(f"footprint must be {FORM}, not {value!r:.200}") from None
    return corners


def _meets_itself(starts: Any) -> bool:
    """Whether two sides that are not neighbours meet, or one doubles back. Points are complex."""
    sides = np.roll(starts, -1) - starts
    bends = sides / np.roll(sides, 1)
    if ((abs(bends.imag) < 1e-9) & (bends.real < 0)).any():
        return True
    # Side j's two ends, in the frame in which side i runs from 0 to 1.
    a = (starts - starts[:, None]) / sides[:, None]
    b = a + sides / sides[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        along = a.real + (b - a).real * a.imag / (a - b).imag
    crosses = (a.imag * b.imag < -1e-18) & (along >= 0) & (along <= 1)
    touches = (abs(a.imag) < 1e-9) & (a.real >= -1e-9) & (a.real <= 1 + 1e-9)
    apart = (np.arange(len(starts)) - np.arange(len(starts))[:, None]) % len(starts)
    return bool(((crosses & (apart < len(starts) - 1) | touches) & (apart > 1)).any())

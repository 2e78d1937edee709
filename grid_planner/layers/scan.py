"""One sweep of a lidar in the map's frame, and what it shows of any point.

Points are complex numbers here: x + iy, in metres.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grid_planner.errors import InputError
from grid_planner.grid import Floats, Mask, Planar
from grid_planner.path.vehicle.poses import wrapped

Points = NDArray[np.complex128]
MOST_BEAMS = 100_000
FURTHEST = 1e4  # Metres. Some drivers give no upper limit.
MOST_TILT = 15  # Degrees. A lidar that leans more would mark the floor.
INTO = 1e-3  # Metres. A surface on the edge between two cells belongs to the one behind it.
LEVEL = np.eye(3, 4)


@dataclass(frozen=True, eq=False)
class Scan:
    """Beams, in the order of their bearings from `origin`.

    Attributes:
        robot: The robot's pose at the first beam.
        reach: How far each beam saw, or NaN if it says nothing.
        is_hit: Whether it ended on something.
        ends: Where it ended.
        ends_on_robot: The same in the robot's frame.
        step: The angle between two beams.
    """

    robot: Planar
    origin: complex
    bearings: Floats
    reach: Floats
    is_hit: Mask
    ends: Points
    ends_on_robot: Points
    step: float

    @classmethod
    def of(
        cls,
        ranges: ArrayLike,
        angles: tuple[float, float],
        limits: tuple[float, float],
        robot: Planar,
        mount: Floats = LEVEL,
        robot_at_end: Planar | None = None,
    ) -> "Scan":
        """Read ranges as REP 117 defines them.

        Args:
            ranges: In metres. +inf and `range_max` itself, which older drivers send in its place,
                mean no return. Any other value outside the limits says nothing.
            angles: `angle_min` and `angle_increment`, in radians in the lidar's frame.
            limits: `range_min` and `range_max`.
            robot: Its pose in the map's frame at the first beam.
            mount: The 3×4 transform from the lidar's frame to the robot's.
            robot_at_end: Its pose at the last beam, if it moved meanwhile.

        Raises:
            InputError: The angles, limits or mount cannot be used.
        """
        with np.errstate(invalid="ignore"):  # A signalling NaN.
            metres = np.asarray(ranges, float)
        _check(len(metres), angles, limits, mount)
        nearest, furthest = limits[0], min(limits[1], FURTHEST)
        is_hit = (metres >= nearest) & (metres > 0) & (metres < furthest)
        is_valid = is_hit | (metres == np.inf) | (metres == furthest)

        x_axis, y_axis, _, position = mount[0] + 1j * mount[1]
        each = angles[0] + angles[1] * np.arange(len(metres))
        lengths = np.where(is_hit, metres + INTO, furthest)
        on_robot = position + lengths * (x_axis * np.cos(each) + y_axis * np.sin(each))
        x, y, yaw = np.subtract(robot_at_end or robot, robot)
        share = np.linspace(0, 1, len(metres))
        headings = np.exp(1j * (robot[2] + share * wrapped(yaw)))
        ends = complex(*robot[:2]) + share * complex(x, y) + headings * on_robot

        origin = complex(*robot[:2]) + np.exp(1j * robot[2]) * position
        bearings = np.angle(ends - origin)
        reach = np.where(is_valid, abs(ends - origin), np.nan)
        order = np.argsort(bearings, kind="stable")
        beams = bearings[order], reach[order], is_hit[order], ends[order], on_robot[order]
        return cls(robot, origin, *beams, abs(angles[1]))

    def sees_through(self, points: Points, width: float, slack: float) -> Mask:
        """Whether a beam passed within `width` of each point, and went on for over `slack`.

        A beam that grazes an object passes close to its surface. So unless it passed through the
        very point, the beam on the point's other side must not have stopped short.
        """
        distances, beams, angles = self._beside(points)
        is_hit = self.is_hit[beams]
        goes_on = self.reach[beams] >= distances + slack * is_hit
        apart = np.where(goes_on & (angles < np.pi / 2), angles * distances, np.inf).min(axis=0)
        is_stopped = (is_hit & ~goes_on).any(axis=0)
        return np.asarray(apart <= np.where(is_stopped, width / 100, width))

    def covers(self, points: Points, slack: float) -> Mask:
        """Whether each point is in sight: in the field of view, in range, and not hidden."""
        distances, beams, angles = self._beside(points)
        reaches = (self.reach[beams] >= distances - slack) & (angles <= self.step + 1e-6)
        return np.asarray(reaches.any(axis=0))

    def _beside(self, points: Points) -> tuple[Floats, NDArray[np.intp], Floats]:
        """Each point's distance, the beam on either side of it (2×N), and the angles to those."""
        offsets = points - self.origin
        bearings = np.angle(offsets)
        after = np.searchsorted(self.bearings, bearings)
        beams = np.stack([after - 1, after]) % len(self.bearings)
        return np.abs(offsets), beams, abs(wrapped(self.bearings[beams] - bearings))


def _check(
    count: int, angles: tuple[float, float], limits: tuple[float, float], mount: Floats
) -> None:
    if not 1 <= count <= MOST_BEAMS:
        raise InputError(f"it has {count:,} ranges, and must have 1 to {MOST_BEAMS:,}")
    if not np.isfinite(angles).all() or (count > 1 and not angles[1]):
        raise InputError(f"its angle_min is {angles[0]:g} and its angle_increment {angles[1]:g}")
    if not limits[1] > max(limits[0], 0):
        raise InputError(f"its range_min is {limits[0]:g} and its range_max {limits[1]:g}")
    tilt = np.degrees(np.arccos(min(abs(mount[2, 2]), 1)))
    if not tilt <= MOST_TILT:
        raise InputError(f"its frame is tilted by {tilt:.0f}°; the limit is {MOST_TILT}°")

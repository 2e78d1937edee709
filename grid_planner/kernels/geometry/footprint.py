"""Whether a body, standing or moving, overlaps the square of any solid cell.

Nothing is sampled. A body that starts clear can come to overlap a square in only two ways: one of
its corners crosses a side of the square, or a corner of the square crosses its outline.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.contact import (
    meets_circle,
    meets_segment,
    segment_enters_square,
    twist_of,
)
from cython.cimports.grid_planner.kernels.geometry.disc import to_segment
from cython.cimports.grid_planner.kernels.geometry.motion import (
    POSES_PER_TURN,
    Move,
    Pose,
    offset_of,
    part,
    pose_at,
    shifted,
)
from cython.cimports.grid_planner.kernels.geometry.obstacles import TILE, Obstacles
from cython.cimports.grid_planner.kernels.geometry.sight import Point, between, distance
from cython.cimports.grid_planner.kernels.search.intrinsics import lowest_bit
from cython.cimports.libc.math import INFINITY, M_PI, M_SQRT2, fabs, hypot
from cython.cimports.libc.stdint import uint64_t

TOUCH = cython.declare(cython.double, 1e-7)  # An overlap this slight is a touch, which is allowed.
LEAST_RADIUS = 1e-4  # A point would slip along the seam between two squares.


class Footprint:
    """A simple polygon (N×2) in the body's frame or, with no corners, a disc. In cell lengths."""

    def __init__(self, obstacles: Obstacles, corners: np.ndarray, radius: float) -> None:
        self.outline = np.vstack([corners, corners[:1], [(0.0, 0.0)]])
        self.corners = cython.cast(cython.pointer(Point), cython.address(self.outline[0, 0]))
        self.obstacles, self.count = obstacles, len(corners)
        self.radius = self.reach = 0 if self.count else max(radius, LEAST_RADIUS)
        self.low, self.high = Point(-self.radius, -self.radius), Point(self.radius, self.radius)
        if self.count:
            (self.low.x, self.low.y), (self.high.x, self.high.y) = corners.min(0), corners.max(0)
            self.reach = np.hypot(*corners.T).max()

    def fits(self, x: cython.double, y: cython.double, yaw: cython.double) -> cython.bint:
        """Whether the body can stand at a pose."""
        pose = pose_at(x, y, yaw)
        if not self.sweeps_clear(pose, Move(0, 0), pose):
            return False
        # It overlaps no surface, so it is wholly outside or wholly inside. Look at one spot of it.
        spot = Point(0, 0)
        if self.count:
            a, b = self.corners[0], self.corners[1]
            middle, inward = between(a, b, 0.5), 1e-4 / distance(a, b)
            spot = Point(middle.x + inward * (a.y - b.y), middle.y + inward * (b.x - a.x))
            spot = spot if self.contains(spot) else between(spot, middle, 2)
        spot = placed(pose, spot)
        return not self.obstacles.is_solid(spot.x, spot.y)

    def can_move(self, start: Pose, move: Move) -> cython.bint:
        """Whether a body that fits at `start` stays clear throughout a move of any size."""
        longest = max(self.reach, TILE)
        pieces = 1 + cython.cast(cython.int, max(fabs(move.length) / longest, 2 * fabs(move.turn)))
        piece = part(move, 1.0 / pieces)
        offset = offset_of(piece)
        for _ in range(pieces):
            end = shifted(start, offset)
            if not self.sweeps_clear(start, piece, end):
                return False
            start = end
        return True

    def sweeps_clear(self, start: Pose, move: Move, end: Pose) -> cython.bint:
        """The same for a short move, which turns by at most a radian."""
        sweep = Sweep(start, end, move, 0.5 - TOUCH, 0.13 * fabs(move.turn))
        if move.turn and move.length:
            # A robot may drive straight from one pose of an arc to the next. Leave room for that.
            radius = fabs(move.length / move.turn)
            sweep.half += min(radius * 2 * M_PI / POSES_PER_TURN, 1) ** 2 / (8 * radius)
        near = self.tiles_near(start, end, self.reach + sweep.bulge * fabs(move.length))
        for row in range(near.bottom, near.top):
            for column in range(near.left, near.right):
                cells: uint64_t = self.obstacles.tiles[row, column]
                middle = Point(TILE * column + 3, TILE * row + 3)
                if not cells or not self.may_touch(cython.address(sweep), middle, 5.75):
                    continue
                while cells:
                    cell = cell_in_tile(column, row, lowest_bit(cells))
                    cells &= cells - 1
                    if self.may_touch(cython.address(sweep), cell, M_SQRT2 * sweep.half):  # noqa: SIM102
                        if self.touches(cython.address(sweep), cell):
                            return False
        return True

    def has_room(self, pose: Pose, room: cython.double) -> cython.bint:
        """Whether no obstacle is within about `room` of the box around the body."""
        sweep = Sweep(pose, pose, Move(0, 0), 0.5, 0)
        near = self.tiles_near(pose, pose, self.reach + room)
        for row in range(near.bottom, near.top):
            for column in range(near.left, near.right):
                cells: uint64_t = self.obstacles.tiles[row, column]
                middle = Point(TILE * column + 3, TILE * row + 3)
                if not cells or not self.may_touch(cython.address(sweep), middle, room + 5):
                    continue
                while cells:
                    cell = cell_in_tile(column, row, lowest_bit(cells))
                    cells &= cells - 1
                    if self.may_touch(cython.address(sweep), cell, room):
                        return False
        return True

    def tiles_near(self, a: Pose, b: Pose, reach: cython.double) -> Window:
        """The tiles within `reach` of two poses. They count from the border, at -1."""
        across, up = self.obstacles.tiles.shape[1], self.obstacles.tiles.shape[0]
        return Window(
            cython.cast(cython.int, max((min(a.x, b.x) - reach + 0.9) / TILE, 0)),
            cython.cast(cython.int, min((max(a.x, b.x) + reach + 1.1) / TILE + 1, across)),
            cython.cast(cython.int, max((min(a.y, b.y) - reach + 0.9) / TILE, 0)),
            cython.cast(cython.int, min((max(a.y, b.y) + reach + 1.1) / TILE + 1, up)),
        )

    def may_touch(
        self, sweep: cython.pointer(Sweep), point: Point, size: cython.double
    ) -> cython.bint:
        """False if all within `size` of a point stays beyond one side of the body's box."""
        a, b = seen_from(sweep.start, point), seen_from(sweep.end, point)
        size += sweep.bulge * (fabs(a.x - b.x) + fabs(a.y - b.y))
        return (
            (min(a.y, b.y) - size < self.high.y)
            & (max(a.y, b.y) + size > self.low.y)
            & (min(a.x, b.x) - size < self.high.x)
            & (max(a.x, b.x) + size > self.low.x)
        )

    def touches(self, sweep: cython.pointer(Sweep), cell: Point) -> cython.bint:
        """Whether the body overlaps the square around `cell` at any time in a sweep."""
        half = sweep.half
        if self.overlaps(sweep.end, cell, half) or self.overlaps(sweep.start, cell, half):
            return True
        # Seen from the body, the square makes the opposite move.
        forth = twist_of(sweep.move)
        back = forth
        back.slide, back.spin = -forth.slide, -forth.spin
        x, y = half, half
        for _ in range(4):
            a = seen_from(sweep.start, Point(cell.x + x, cell.y + y))
            x, y = -y, x
            b = seen_from(sweep.start, Point(cell.x + x, cell.y + y))
            for index in range(self.count):
                corner = self.corners[index]
                if meets_segment(corner, forth, a, b):
                    return True
                if meets_segment(a, back, corner, self.corners[index + 1]):
                    return True
            if not self.count:
                # A disc meets a side when its centre meets that side moved out by the radius.
                scale = self.radius / (2 * half)
                dx, dy = scale * (b.y - a.y), scale * (a.x - b.x)
                first, last = Point(a.x + dx, a.y + dy), Point(b.x + dx, b.y + dy)
                if meets_segment(Point(0, 0), forth, first, last):
                    return True
                if meets_circle(a, back, self.radius):
                    return True
        return False

    def overlaps(self, pose: Pose, cell: Point, half: cython.double) -> cython.bint:
        """Whether the body at a pose overlaps the square around `cell`."""
        pose.x, pose.y = pose.x - cell.x, pose.y - cell.y
        if not self.count:
            x, y = max(fabs(pose.x) - half, 0), max(fabs(pose.y) - half, 0)
            return x * x + y * y < self.radius * self.radius
        b = placed(pose, self.corners[0])
        for index in range(self.count):
            a, b = b, placed(pose, self.corners[index + 1])
            if segment_enters_square(a, b, half):
                return True
        return self.contains(seen_from(pose, Point(0, 0)))

    def contains(self, point: Point) -> cython.bint:
        """Whether a point in the body's frame is in the polygon, by the even-odd rule."""
        inside: cython.bint = False
        for index in range(self.count):
            a, b = self.corners[index], self.corners[index + 1]
            if (a.y > point.y) != (b.y > point.y):
                inside ^= point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y)
        return inside

    def cells_under(
        self, x: cython.double, y: cython.double, yaw: cython.double, only_solid: cython.bint
    ) -> tuple:
        """The (column, row) cells that the body overlaps, and how deep inside it each centre is."""
        span = cython.cast(cython.int, self.reach) + 1
        cells, depths = np.empty(((2 * span + 1) ** 2, 2), np.intp), np.empty((2 * span + 1) ** 2)
        out: cython.Py_ssize_t[:, ::1] = cells
        deep: cython.double[::1] = depths
        pose = pose_at(x, y, yaw)
        count: cython.Py_ssize_t = 0
        for row in range(cython.cast(cython.int, y) - span, cython.cast(cython.int, y) + span + 1):
            for column in range(
                cython.cast(cython.int, x) - span, cython.cast(cython.int, x) + span + 1
            ):
                cell = Point(column + 0.5, row + 0.5)
                if only_solid and not self.obstacles.is_solid(cell.x, cell.y):
                    continue
                if self.overlaps(pose, cell, 0.5 - TOUCH):
                    out[count, 0], out[count, 1] = column, row
                    deep[count] = self.depth(seen_from(pose, cell))
                    count += 1
        return cells[:count], depths[:count]

    def depth(self, point: Point) -> cython.double:
        """How far inside the outline a point in the body's frame is; negative if it is outside."""
        if not self.count:
            return self.radius - hypot(point.x, point.y)
        gap = INFINITY
        for index in range(self.count):
            gap = min(
                gap, to_segment(point.x, point.y, self.corners[index], self.corners[index + 1])
            )
        return gap if self.contains(point) else -gap

"""A vehicle's path as a chain of moves: making it cheaper, and laying poses along it."""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.curves import Curve, heading_towards
from cython.cimports.grid_planner.kernels.geometry.motion import (
    ANY_GEAR,
    Move,
    Pose,
    gear_of,
    move_between,
    offset_of,
    part,
    pose_at,
    poses_along,
    shifted,
)
from cython.cimports.grid_planner.kernels.search.open_list import grown
from cython.cimports.grid_planner.kernels.vehicle import Gap, Vehicle
from cython.cimports.libc.math import INFINITY, M_PI, fabs
from cython.cimports.libc.stdlib import free

FREE_GEAR = ANY_GEAR  # For Python, which cannot see a .pxd file.


class Course:
    """From a pose (x, y, yaw) that was reached in a gear, along (length, turn) moves."""

    def __init__(self, vehicle: Vehicle, start: tuple, gear: int = ANY_GEAR, moves=()) -> None:
        self.vehicle = vehicle
        self.begin(pose_at(start[0], start[1], start[2]), gear)
        for length, turn in moves:
            self.add(Move(length, turn))

    @staticmethod
    def through(vehicle: Vehicle, poses: np.ndarray, gear: int = ANY_GEAR) -> "Course":
        """The course along a path's poses (N×3)."""
        path: cython.double[:, ::1] = np.ascontiguousarray(poses)
        course: Course = Course(vehicle, tuple(poses[0]), gear)
        for index in range(1, path.shape[0]):
            start = course.pieces[index - 1].end
            end = pose_at(path[index, 0], path[index, 1], path[index, 2])
            move = move_between(start, end)
            course.append(move, end, vehicle.cost(start, move))
        return course

    @staticmethod
    def joining(vehicle: Vehicle, start: tuple, end: tuple, before: int, beyond: int) -> object:
        """The best clear curve between two poses and two gears, with its cost; or None."""
        a, b = pose_at(start[0], start[1], start[2]), pose_at(end[0], end[1], end[2])
        cost = vehicle.connect(Gap(a, b, before, beyond, INFINITY), True, 3)
        if cost == INFINITY:
            return None
        course: Course = Course(vehicle, start, before)
        course.add_curve(cython.address(vehicle.curve))
        return course, cost

    def __dealloc__(self) -> None:
        free(self.pieces)

    @property
    def cost(self) -> float:
        return self.pieces[self.size - 1].cost

    def costs(self) -> np.ndarray:
        """The cost up to each joint, from 0 at the start."""
        costs = np.empty(self.size)
        out: cython.double[::1] = costs
        for index in range(self.size):
            out[index] = self.pieces[index].cost
        return costs

    def begin(self, start: Pose, gear: cython.int) -> cython.int:
        self.size = 0
        self.append(Move(0, 0), start, 0)
        self.pieces[0].gear = gear
        return 0

    def add(self, move: Move) -> cython.int:
        """Drive on, in pieces of about a step."""
        count = 1 + cython.cast(cython.int, fabs(move.length) / self.vehicle.step - 0.25)
        move = part(move, 1.0 / count)
        offset = offset_of(move)
        for _ in range(count):
            start = self.pieces[self.size - 1].end
            self.append(move, shifted(start, offset), self.vehicle.cost(start, move))
        return 0

    def add_curve(self, curve: cython.pointer(Curve)) -> cython.int:
        for index in range(curve.count):
            self.add(curve.moves[index])
        return 0

    def append(self, move: Move, end: Pose, cost: cython.double) -> cython.int:
        if self.size == self.room:
            block = grown(self.pieces, cython.address(self.room), cython.sizeof(Piece))
            self.pieces = cython.cast(cython.pointer(Piece), block)
        steps = max(fabs(move.length) / self.vehicle.step, fabs(move.turn))
        if self.size:
            last = self.pieces[self.size - 1]
            # Closer samples may meet a blocked cell that the search's passed by. The body is clear.
            cost = cost if cost < INFINITY else self.vehicle.length_cost(move) * 100
            cost += last.cost + self.vehicle.shift_cost(last.gear, gear_of(move))
            steps += last.steps
        self.pieces[self.size] = Piece(move, end, gear_of(move), cost, steps)
        self.size += 1
        return 0

    def copy(self, other: "Course", index: cython.int) -> cython.int:
        piece, last = other.pieces[index], other.pieces[index - 1]
        cost = piece.cost - last.cost - self.vehicle.shift_cost(last.gear, piece.gear)
        return self.append(piece.move, piece.end, cost)

    def shortened(
        self, span: cython.double, free_start: cython.bint, free_end: cython.bint
    ) -> "Course":
        """This course with a curve in place of each stretch of `span` steps, where that is cheaper.

        A free end may change its heading.
        """
        new: Course = Course(self.vehicle, (0, 0, 0))
        with cython.nogil:
            new.take_shortcuts(self, span, free_start, free_end)
        return new

    def take_shortcuts(
        self, old: "Course", span: cython.double, free_start: cython.bint, free_end: cython.bint
    ) -> cython.int:
        self.begin(old.pieces[0].end, old.pieces[0].gear)
        first, final = 0, old.size - 1
        radius = self.vehicle.comfortable_radius
        while first < final:
            last = first + 1
            while last < final and old.pieces[last].steps < old.pieces[first].steps + span:
                last += 1
            a, b = old.pieces[first], old.pieces[last]
            gear_after = old.pieces[last + 1].gear if last < final else ANY_GEAR
            gap = Gap(a.end, b.end, self.pieces[self.size - 1].gear, gear_after, b.cost - a.cost)
            gap.limit += self.vehicle.shift_cost(b.gear, gear_after) - 1e-6
            gap.limit -= self.vehicle.shift_cost(a.gear, old.pieces[first + 1].gear)
            gap.limit += self.vehicle.shift_cost(gap.gear_before, old.pieces[first + 1].gear)
            reverses: cython.bint = False
            for index in range(first + 1, last + 1):
                reverses |= old.pieces[index].gear < 0

            fits: cython.bint = True
            if free_start and first == 0:
                back = pose_at(b.end.x, b.end.y, b.end.yaw + M_PI)
                bend = 0 if free_end and last == final else radius
                yaw = heading_towards(back, a.end.x, a.end.y, bend) + M_PI
                gap.start = pose_at(a.end.x, a.end.y, yaw)
                fits = self.vehicle.body.fits(a.end.x, a.end.y, yaw)
            if free_end and last == final:
                yaw = heading_towards(gap.start, b.end.x, b.end.y, radius)
                gap.end = pose_at(b.end.x, b.end.y, yaw)

            if fits and self.vehicle.connect(gap, reverses, 2) < INFINITY:
                self.pieces[self.size - 1].end = gap.start
                self.add_curve(cython.address(self.vehicle.curve))
                first = last
            else:
                for _ in range(max((last - first) // 2, 1)):
                    first += 1
                    self.copy(old, first)
        return 0

    def poses(self) -> np.ndarray:
        """N×3 (x, y, yaw), at most a cell length and 10° apart. Each joint has one."""
        count: cython.Py_ssize_t = 1
        for index in range(1, self.size):
            count += poses_along(self.pieces[index].move)
        poses = np.empty((count, 3))
        out: cython.double[:, ::1] = poses
        pose, count = self.pieces[0].end, 1
        out[0, 0], out[0, 1], out[0, 2] = pose.x, pose.y, pose.yaw
        for index in range(1, self.size):
            pose, move = self.pieces[index - 1].end, self.pieces[index].move
            offset = offset_of(part(move, 1.0 / poses_along(move)))
            if fabs(move.length) < 1e-4 and fabs(move.turn) < 1e-6:
                continue  # Its pose would be a double of the one before.
            for _ in range(poses_along(move)):
                pose = shifted(pose, offset)
                out[count, 0], out[count, 1], out[count, 2] = pose.x, pose.y, pose.yaw
                count += 1
        return poses[:count]

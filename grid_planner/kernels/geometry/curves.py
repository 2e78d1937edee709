"""The candidates for the shortest way between two poses, with no obstacles.

Going forward only, it is an arc, a line or an arc, and an arc (Dubins, 1957). With reversing it has
up to five parts (Reeds and Shepp, 1990). Each candidate begins on a turning circle of the start and
ends on one of the goal. Its middle part must span the distance between the centres of those two,
and the first arc swings that part round until it does.

A side is 1 for a circle on the left and -1 for one on the right.
"""

import cython
from cython.cimports.grid_planner.kernels.geometry.motion import Move, Pose, wrapped
from cython.cimports.libc.math import M_PI, M_PI_2, acos, atan2, cos, fabs, sin, sqrt

ROUNDING = cython.declare(cython.double, 1e-9)


class Curves:
    """Collects candidates in `found`. Set `count` to 0 to start afresh."""

    def __init__(self, reverse_penalty: float) -> None:
        self.reverse_penalty = reverse_penalty

    def between(self, start: tuple, end: tuple, radius: float, reverses: bool) -> list:
        """Every candidate between two (x, y, yaw), each as a list of (length, turn)."""
        self.count = 0
        a = Pose(start[0], start[1], start[2], cos(start[2]), sin(start[2]))
        b = Pose(end[0], end[1], end[2], cos(end[2]), sin(end[2]))
        self.add_arcs(a, b, radius, reverses)
        return [
            [
                (move.length, move.turn)
                for move in self.found[index].moves[: self.found[index].count]
            ]
            for index in range(self.count)
        ]

    def add_arcs(
        self, start: Pose, end: Pose, radius: cython.double, reverses: cython.bint
    ) -> None:
        """Dubins's curves or, if it `reverses`, those of Reeds and Shepp."""
        self.radius, self.reverses, self.turn = radius, reverses, end.yaw - start.yaw
        for first in range(-1, 2, 2):
            for last in range(-1, 2, 2):
                # From one circle's centre to the other's, in radii.
                x = (end.x - start.x) / radius - last * end.sin + first * start.sin
                y = (end.y - start.y) / radius + last * end.cos - first * start.cos
                self.first, self.last, self.apart = first, last, sqrt(x * x + y * y)
                self.bearing = atan2(y, x) - start.yaw if self.apart > ROUNDING else 0
                self.add_straight(0, 0)
                self.add_circles()
                if reverses:
                    self.add_straight(1, 0)
                    self.add_straight(0, 1)
                    if first != last:
                        self.add_straight(1, 1)

    def add_turns_on_the_spot(self, start: Pose, end: Pose, reverses: cython.bint) -> None:
        """Turn, drive straight, and turn again."""
        x, y = end.x - start.x, end.y - start.y
        length = sqrt(x * x + y * y)
        moves = cython.declare(Move[3])
        for backwards in range(1 + reverses):
            heading = atan2(y, x) + backwards * M_PI if length > ROUNDING else start.yaw
            moves[0] = Move(0, wrapped(heading - start.yaw))
            moves[1] = Move(-length if backwards else length, 0)
            moves[2] = Move(0, wrapped(end.yaw - heading))
            self.keep(moves, 3)

    def add_straight(self, before: cython.int, beyond: cython.int) -> None:
        """A line in the middle, with 0 or 1 quarter circles `before` it and `beyond` it."""
        # The line leaves a circle on one side and joins one on the other, or on the same.
        leaves = -self.first if before else self.first
        joins = -self.last if beyond else self.last
        aside: cython.double = joins - leaves
        squared = self.apart * self.apart - aside * aside
        if squared < -ROUNDING:
            return
        span = sqrt(squared) if squared > aside * aside * ROUNDING else 0
        length = span - 2 * (before + beyond)  # Each quarter circle adds a diameter to the span.
        if length < 0:
            return
        middle = cython.declare(Move[3])
        for gear in range(1, -2 if self.reverses else 0, -2):
            middle[0] = Move(before * gear * M_PI_2, before * gear * leaves * M_PI_2)
            middle[1] = Move(gear * length, 0)
            middle[2] = Move(beyond * gear * M_PI_2, beyond * gear * joins * M_PI_2)
            if before:
                self.add(middle, 3, -gear * leaves * aside, leaves * span)
            else:
                self.add(middle, 3, gear * span, aside)

    def add_circles(self) -> None:
        """One more circle in the middle, or two that are driven equally far."""
        side, apart = self.first, self.apart
        middle = cython.declare(Move[2])
        for sign in range(-1, 2, 2):
            if side == self.last and apart <= 4:
                turn = sign * acos(1 - apart * apart / 8)
                middle[0] = self.arc(-side, turn)
                self.add(middle, 1, -2 * side * sin(turn), 2 * side * (cos(turn) - 1))
            if side != self.last and self.reverses and apart <= 2:  # A cusp between the two.
                turn = sign * acos((2 + apart) / 4)
                middle[0], middle[1] = Move(-side * turn, turn), Move(side * turn, turn)
                self.add(middle, 2, side * apart * sin(turn), -side * apart * cos(turn))
            if side != self.last and self.reverses and 2 <= apart <= 6:
                turn = sign * acos((20 - apart * apart) / 16)
                middle[0], middle[1] = Move(-side * turn, turn), Move(-side * turn, -turn)
                self.add(middle, 2, -2 * side * sin(turn), 2 * side * (cos(turn) - 2))

    def add(
        self, middle: cython.pointer(Move), count: cython.int, x: cython.double, y: cython.double
    ) -> None:
        """Complete a middle part that leads from the first centre to (x, y) from it, in radii."""
        moves: cython.pointer(Move) = self.draft
        turn = self.bearing - (atan2(y, x) if y or x < 0 else 0)
        moves[0] = self.arc(self.first, turn)
        for index in range(count):
            moves[index + 1] = middle[index]
            turn += middle[index].turn
        moves[count + 1] = self.arc(self.last, self.turn - turn)
        for index in range(count + 2):
            moves[index].length *= self.radius
        self.keep(moves, count + 2)

    def arc(self, side: cython.int, turn: cython.double) -> Move:
        """The cheaper way round a unit circle to a heading that differs by `turn`."""
        length = wrapped(side * turn)
        ahead = length + 2 * M_PI
        if length < -ROUNDING and (not self.reverses or ahead < -length * self.reverse_penalty):
            length = ahead
        return Move(length, side * length)

    def keep(self, moves: cython.pointer(Move), count: cython.int) -> None:
        curve = cython.address(self.found[self.count])
        self.count += 1
        curve.count = 0
        for index in range(count):
            length, turn = moves[index].length, moves[index].turn
            if fabs(turn) > ROUNDING or (not turn and fabs(length) > ROUNDING):
                curve.moves[curve.count] = moves[index]
                curve.count += 1


def heading_towards(
    start: Pose, x: cython.double, y: cython.double, radius: cython.double
) -> cython.double:
    """The heading at which a point is reached by turning towards it and then driving straight."""
    x, y = x - start.x, y - start.y
    side = 1 if start.cos * y > start.sin * x else -1
    x, y = x + side * radius * start.sin, y - side * radius * start.cos
    return atan2(y, x) + side * atan2(radius, sqrt(max(x * x + y * y - radius * radius, 0)))

"""Whether a point that is carried along by a move ever meets a segment or a circle.

Points are in the body's frame at the start of the move, which turns by less than half a circle.
With `spin` = tan(turn / 2), a point p follows

    p(u) = p + 2u (w + u spin w') / (1 + (u spin)²)    for u from 0 to 1,

where w = (slide - spin p.y, spin p.x), and w' is w turned left by a right angle. This covers arcs,
lines and turns on the spot alike, and each contact is a root of a quadratic in u.
"""

import cython
from cython.cimports.grid_planner.kernels.geometry.motion import Move
from cython.cimports.grid_planner.kernels.geometry.sight import Point
from cython.cimports.libc.math import copysign, fabs, sqrt, tan


def twist_of(move: Move) -> Twist:
    if fabs(move.turn) < 1e-12:
        return Twist(move.length / 2, 0)
    spin = tan(move.turn / 2)
    return Twist(spin * move.length / move.turn, spin)


def meets_segment(point: Point, twist: Twist, a: Point, b: Point) -> cython.bint:
    spin = twist.spin
    wx, wy = twist.slide - spin * point.y, spin * point.x
    dx, dy = b.x - a.x, b.y - a.y
    # The point's place and its w, each across the segment and along it.
    off = dx * (point.y - a.y) - dy * (point.x - a.x)
    on = dx * (point.x - a.x) + dy * (point.y - a.y)
    across, along = dx * wy - dy * wx, dx * wx + dy * wy
    times = roots(spin * (off * spin + 2 * along), 2 * across, off)
    for second in range(2):
        u = times.y if second else times.x
        if 0 <= u <= 1:
            reached = on + 2 * u * (along - u * spin * across) / (1 + u * u * spin * spin)
            if -1e-9 <= reached / (dx * dx + dy * dy) <= 1 + 1e-9:
                return True
    return False


def meets_circle(point: Point, twist: Twist, radius: cython.double) -> cython.bint:
    """The circle lies around the frame's origin."""
    spin = twist.spin
    wx, wy = twist.slide - spin * point.y, spin * point.x
    off = point.x * point.x + point.y * point.y - radius * radius
    bend = off * spin * spin + 4 * spin * (point.y * wx - point.x * wy) + 4 * (wx * wx + wy * wy)
    times = roots(bend, 4 * (point.x * wx + point.y * wy), off)
    return 0 <= times.x <= 1 or 0 <= times.y <= 1


def segment_enters_square(a: Point, b: Point, half: cython.double) -> cython.bint:
    """The square lies around the origin, along the axes. No axis may separate the two."""
    if min(a.x, b.x) > half or max(a.x, b.x) < -half:
        return False
    if min(a.y, b.y) > half or max(a.y, b.y) < -half:
        return False
    return fabs(a.x * b.y - a.y * b.x) <= half * (fabs(b.x - a.x) + fabs(b.y - a.y))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def roots(a: cython.double, b: cython.double, c: cython.double) -> Point:
    """Both roots of a u² + b u + c, in a form that holds as a nears 0. A missing root is -1."""
    discriminant = b * b - 4 * a * c
    if discriminant < 0:
        return Point(-1, -1)
    q = -(b + copysign(sqrt(discriminant), b)) / 2
    return Point(q / a if a else -1, c / q if q else -1)

# Poses, and the moves between them. Lengths are in cell lengths, and angles in radians.

from libc.math cimport M_PI, cos, fabs, floor, sin

cdef enum:
    # A gear is 1 forward, -1 in reverse and 0 for a turn on the spot. This one stands for any.
    ANY_GEAR = 2
    # A path has a pose in each cell length, and this many in a full turn.
    POSES_PER_TURN = 37

cdef struct Pose:
    double x
    double y
    double yaw
    double cos
    double sin

# An arc, a straight line (no turn) or a turn on the spot (no length). Reversing is negative length.
cdef struct Move:
    double length
    double turn

cdef inline Pose pose_at(double x, double y, double yaw) noexcept nogil:
    return Pose(x, y, yaw, cos(yaw), sin(yaw))

cdef inline Move part(Move move, double share) noexcept nogil:
    """So much of a move. A share of -1 undoes it."""
    return Move(move.length * share, move.turn * share)

cdef inline int gear_of(Move move) noexcept nogil:
    return (move.length > 0) - (move.length < 0)

cdef inline double wrapped(double angle) noexcept nogil:
    """The same direction, from -pi to pi."""
    return angle - 2 * M_PI * floor(angle / (2 * M_PI) + 0.5)

cdef inline Pose offset_of(Move move) noexcept nogil:
    """Where a move ends, as seen from where it begins."""
    if fabs(move.turn) < 1e-12:
        return Pose(move.length, 0, 0, 1, 0)
    cdef double c = cos(move.turn / 2), s = sin(move.turn / 2)
    cdef double chord = 2 * s * move.length / move.turn
    return Pose(chord * c, chord * s, move.turn, c * c - s * s, 2 * s * c)

cdef inline Pose shifted(Pose pose, Pose offset) noexcept nogil:
    return Pose(
        pose.x + pose.cos * offset.x - pose.sin * offset.y,
        pose.y + pose.sin * offset.x + pose.cos * offset.y,
        pose.yaw + offset.yaw,
        pose.cos * offset.cos - pose.sin * offset.sin,
        pose.sin * offset.cos + pose.cos * offset.sin,
    )

cdef inline Pose after(Pose pose, Move move) noexcept nogil:
    return shifted(pose, offset_of(move))

cdef inline Move move_between(Pose start, Pose end) noexcept nogil:
    """The move that joins two neighbouring poses of a path."""
    cdef double turn = wrapped(end.yaw - start.yaw)
    cdef double x = end.x - start.x, y = end.y - start.y
    cdef double along = x * (start.cos + end.cos) + y * (start.sin + end.sin)
    cdef double length = along / 2 if fabs(turn) < 1e-9 else along * turn / (2 * sin(turn))
    return Move(length if fabs(length) > 1e-9 else 0, turn if fabs(turn) > 1e-11 else 0)

cdef inline int poses_along(Move move) noexcept nogil:
    """How many poses a move adds to a path."""
    return 1 + <int>(max(fabs(move.length), fabs(move.turn) * POSES_PER_TURN / (2 * M_PI)) - 1e-9)

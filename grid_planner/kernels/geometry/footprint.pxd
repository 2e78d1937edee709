cimport cython
from grid_planner.kernels.geometry.motion cimport Move, Pose
from grid_planner.kernels.geometry.obstacles cimport Obstacles
from grid_planner.kernels.geometry.sight cimport Point

cdef struct Sweep:
    Pose start
    Pose end
    Move move
    double half  # Half the side of a cell's square.
    double bulge  # How far a point's arc strays from its chord, as a share of that chord.

cdef struct Window:
    int left
    int right
    int bottom
    int top

@cython.final
cdef class Footprint:
    cdef Obstacles obstacles
    cdef double[:, ::1] outline
    cdef Point *corners  # The first is repeated after the last.
    cdef int count
    cdef double radius
    cdef Point low, high
    cdef readonly double reach

    cpdef bint fits(self, double x, double y, double yaw) noexcept nogil
    cdef bint can_move(self, Pose start, Move move) noexcept nogil
    cdef bint sweeps_clear(self, Pose start, Move move, Pose end) noexcept nogil
    cdef bint has_room(self, Pose pose, double room) noexcept nogil
    cdef inline Window tiles_near(self, Pose a, Pose b, double reach) noexcept nogil
    cdef inline bint may_touch(self, Sweep *sweep, Point point, double size) noexcept nogil
    cdef bint touches(self, Sweep *sweep, Point cell) noexcept nogil
    cdef bint overlaps(self, Pose pose, Point cell, double half) noexcept nogil
    cdef bint contains(self, Point point) noexcept nogil
    cdef double depth(self, Point point) noexcept nogil

cdef inline Point cell_in_tile(int column, int row, unsigned int bit) noexcept nogil:
    return Point(8 * column - 0.5 + bit % 8, 8 * row - 0.5 + bit // 8)

cdef inline Point placed(Pose pose, Point point) noexcept nogil:
    """From the body's frame to the map's."""
    return Point(
        pose.x + pose.cos * point.x - pose.sin * point.y,
        pose.y + pose.sin * point.x + pose.cos * point.y,
    )

cdef inline Point seen_from(Pose pose, Point point) noexcept nogil:
    """From the map's frame to the body's."""
    cdef double x = point.x - pose.x, y = point.y - pose.y
    return Point(pose.cos * x + pose.sin * y, pose.cos * y - pose.sin * x)

from grid_planner.kernels.geometry.motion cimport Move
from grid_planner.kernels.geometry.sight cimport Point

# A move in the form that makes a point's path a ratio of quadratics.
cdef struct Twist:
    double slide
    double spin

cdef Twist twist_of(Move move) noexcept nogil
cdef bint meets_segment(Point point, Twist twist, Point a, Point b) noexcept nogil
cdef bint meets_circle(Point point, Twist twist, double radius) noexcept nogil
cdef bint segment_enters_square(Point a, Point b, double half) noexcept nogil

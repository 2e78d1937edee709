cimport cython
from grid_planner.kernels.geometry.motion cimport Move, Pose

cdef enum:
    MOST_MOVES = 5
    MOST_CURVES = 96  # Enough for two radii.

cdef struct Curve:
    int count
    Move[MOST_MOVES] moves

@cython.final
cdef class Curves:
    cdef Curve[MOST_CURVES] found
    cdef Move[MOST_MOVES] draft
    cdef int count
    cdef double radius, reverse_penalty
    cdef bint reverses
    cdef double turn, apart, bearing
    cdef int first, last

    cdef void add_arcs(self, Pose start, Pose end, double radius, bint reverses) noexcept nogil
    cdef void add_turns_on_the_spot(self, Pose start, Pose end, bint reverses) noexcept nogil
    cdef void add_straight(self, int before, int beyond) noexcept nogil
    cdef void add_circles(self) noexcept nogil
    cdef void add(self, Move *middle, int count, double x, double y) noexcept nogil
    cdef inline Move arc(self, int side, double turn) noexcept nogil
    cdef void keep(self, Move *moves, int count) noexcept nogil

cdef double heading_towards(Pose start, double x, double y, double radius) noexcept nogil

cimport cython
from libc.stdint cimport int64_t
from grid_planner.kernels.lattice cimport Lattice

cpdef enum Metric:
    ZERO, OCTILE, MANHATTAN, EUCLIDEAN

cdef enum:
    MOST_ACTIVE = 8

@cython.final
cdef class Heuristic:
    cdef Metric metric
    cdef double weight
    cdef int stride, goal_x, goal_y, line_x, line_y, goal, count, active
    cdef const int[:, ::1] landmarks
    cdef const int *rows[MOST_ACTIVE]
    cdef int[MOST_ACTIVE] at_goal

    cdef void aim(self, Lattice lattice, int start, int goal) noexcept
    cdef void enlist(self, int cell) noexcept nogil
    cdef void add(self, int *cells, int64_t *keys, int count) noexcept nogil
    cdef int64_t estimate(self, int cell) noexcept nogil

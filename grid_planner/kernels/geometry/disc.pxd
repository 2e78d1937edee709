cimport cython
from libc.stdint cimport uint8_t
from grid_planner.kernels.geometry.sight cimport Point, Sight
from grid_planner.kernels.grid_graph cimport OBSTACLE, GridGraph

cdef struct Contact:
    int count  # How many solid squares lie within reach.
    double gap  # The distance to the nearest, or the reach if there is none.

@cython.final
cdef class Disc:
    cdef readonly GridGraph graph
    cdef readonly double radius
    cdef readonly bint inflated
    cdef uint8_t highest_solid

    cdef bint passes(self, Point a, Point b, Sight sight) noexcept nogil
    cdef double room(self, double[:, ::1] xy, Py_ssize_t first, Py_ssize_t last, double limit) noexcept nogil
    cdef Contact contact(self, Point a, Point b, double reach, bint first_only) noexcept nogil
    cdef bint any_solid(self, Py_ssize_t first, Py_ssize_t end) noexcept nogil

    cdef inline bint is_solid(self, Py_ssize_t cell) noexcept nogil:
        return OBSTACLE <= self.graph.costs[cell] <= self.highest_solid

cdef double gap(Point a, Point b, int column, int row) noexcept nogil
cdef double to_segment(double x, double y, Point a, Point b) noexcept nogil
cdef double to_square(Point point, int column, int row) noexcept nogil

cimport cython
from grid_planner.kernels.lattice cimport Lattice

cdef struct Point:
    double x
    double y

cdef double distance(Point a, Point b) noexcept nogil
cdef Point between(Point a, Point b, double share) noexcept nogil
cdef double line_cost(Lattice lattice, Point a, Point b) noexcept nogil

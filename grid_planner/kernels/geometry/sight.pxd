cimport cython
from grid_planner.kernels.grid_graph cimport GridGraph

cdef struct Point:
    double x
    double y

cdef double distance(Point a, Point b) noexcept nogil
cdef Point between(Point a, Point b, double share) noexcept nogil
cdef double line_cost(GridGraph graph, Point a, Point b) noexcept nogil

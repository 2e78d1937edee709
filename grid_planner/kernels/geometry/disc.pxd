from grid_planner.kernels.grid_graph cimport GridGraph
from grid_planner.kernels.geometry.sight cimport Point

cdef bint keeps_clear(GridGraph graph, double radius, Point a, Point *via, Point b) noexcept nogil
cdef double gap(Point a, Point b, int column, int row) noexcept nogil
cdef double to_segment(double x, double y, Point a, Point b) noexcept nogil
cdef double to_square(Point point, int column, int row) noexcept nogil

cimport cython
from grid_planner.kernels.geometry.disc cimport Disc
from grid_planner.kernels.grid_graph cimport GridGraph
from grid_planner.kernels.geometry.sight cimport Point, Sight

cdef struct Vertex:
    Point at
    double cost  # Of the segment that ends here.
    bint settled  # It could not be dropped, and its neighbours have not moved since.

@cython.final
cdef class Polyline:
    cdef GridGraph graph
    cdef Disc disc
    cdef double savings
    cdef Vertex *vertices
    cdef Py_ssize_t size

    cdef bint drop_alternate(self, double slack) noexcept nogil
    cdef bint accepts(self, Point a, Point b, Sight new, double old, double slack) noexcept nogil

cdef Vertex *allocate(Py_ssize_t count) except NULL
cdef bint lies_between(Point a, Point via, Point b) noexcept nogil

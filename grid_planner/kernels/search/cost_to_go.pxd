cimport cython
from libc.stdint cimport int64_t
from grid_planner.kernels.search.workspace cimport Workspace

@cython.final
cdef class CostToGo:
    cdef Workspace tree
    cdef int64_t limit
    cdef int stride, start_x, start_y
    cdef bint diagonals

    cdef int64_t bound(self, int x, int y) noexcept nogil

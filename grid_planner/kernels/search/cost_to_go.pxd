cimport cython
from libc.stdint cimport int64_t
from grid_planner.kernels.search.workspace cimport Workspace

cdef enum:
    MOST_SHORTCUTS = 8

cdef struct Shortcut:
    int left, bottom, right, top  # Its first and last columns and rows, in the bordered array.
    int64_t least  # The least cost from any of its cells to the goal.

@cython.final
cdef class CostToGo:
    cdef Workspace tree
    cdef int64_t limit
    cdef int stride, start_x, start_y, count
    cdef bint diagonals
    cdef Shortcut[MOST_SHORTCUTS] shortcuts

    cdef inline int64_t length(self, int dx, int dy) noexcept nogil
    cdef inline int64_t as_searched(self, int x, int y) noexcept nogil
    cdef int64_t bound(self, int x, int y) noexcept nogil

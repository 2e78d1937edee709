cimport cython
from libc.stdint cimport int64_t
from grid_planner.kernels.lattice cimport Lattice
from grid_planner.kernels.open_list cimport OpenList

cdef enum:
    CLOSED = 1
    FLAGS = 15

@cython.final
cdef class Tree:
    cdef int64_t[::1] labels
    cdef int[::1] parents
    cdef int64_t zero, span
    cdef OpenList open

    cdef int begin(self, Lattice lattice) except -1
    cdef bint reached(self, int cell) noexcept nogil
    cdef int64_t g(self, int cell) noexcept nogil

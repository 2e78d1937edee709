from libc.stdint cimport int64_t
from grid_planner.kernels.search.kernel cimport Kernel

cdef class AStar(Kernel):
    cdef bint reopens

    cdef int run(self, Py_ssize_t until) except -1 nogil
    cdef int close(self, int cell) except -1 nogil
    cdef int expand(self, int cell) except -1 nogil
    cdef int relax(self, int parent, int cell, int64_t g, int direction) except -1 nogil
    cdef int64_t priority(self, int cell) noexcept nogil

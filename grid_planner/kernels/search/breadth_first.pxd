from libc.stdint cimport int64_t
from grid_planner.kernels.search.kernel cimport Kernel

cdef class BreadthFirst(Kernel):
    cdef int[::1] queue
    cdef Py_ssize_t head, tail

    cdef int run(self, Py_ssize_t until) except -1 nogil
    cdef inline int visit(self, int parent, int cell, int64_t g, int direction) except -1 nogil
    cdef int make_room(self) except -1

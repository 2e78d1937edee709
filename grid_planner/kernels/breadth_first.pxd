from libc.stdint cimport int64_t
from grid_planner.kernels.kernel cimport Kernel

cdef class BreadthFirst(Kernel):
    cdef int[::1] queue
    cdef Py_ssize_t head, tail

    cdef int begin(self) except -1
    cdef int run(self, Py_ssize_t until) except -1 nogil
    cdef inline void visit(self, int cell, int64_t label, int direction) noexcept nogil
    cdef int make_room(self) except -1

cimport cython
from grid_planner.kernels.search.batched cimport BatchedAStar

@cython.final
cdef class CoarseFlood(BatchedAStar):
    cdef double scale
    cdef int target
    cdef bint ended

    cdef bint prepare(self, Py_ssize_t cells) except -1 nogil
    cdef double at(self, double x, double y) except -1 nogil

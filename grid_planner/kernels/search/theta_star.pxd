from grid_planner.kernels.geometry.disc cimport Disc
from grid_planner.kernels.geometry.sight cimport Point
from grid_planner.kernels.search.batched cimport BatchedAStar

cdef class ThetaStar(BatchedAStar):
    cdef Disc disc

    cdef int close(self, int cell) except -1 nogil
    cdef int expand_batch(self, int count) except -1 nogil
    cdef void take_shortcut(self, int cell) noexcept nogil
    cdef int parent(self, int cell) noexcept nogil
    cdef inline Point centre(self, int cell) noexcept nogil

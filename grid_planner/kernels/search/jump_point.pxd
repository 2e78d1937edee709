from libc.stdint cimport int64_t
from grid_planner.kernels.search.a_star cimport AStar
from grid_planner.kernels.search.jumps cimport Jumps

cdef class JumpPoint(AStar):
    cdef Jumps jumps

    cdef int expand(self, int cell) except -1 nogil
    cdef int64_t priority(self, int cell) noexcept nogil
    cdef int directions(self, int cell) noexcept nogil
    cdef int parent(self, int cell) noexcept nogil

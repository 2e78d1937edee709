from libc.stdint cimport int64_t
from grid_planner.kernels.search.a_star cimport AStar

cdef class Greedy(AStar):
    cdef int64_t priority(self, int cell) noexcept nogil

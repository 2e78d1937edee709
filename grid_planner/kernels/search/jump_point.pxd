cimport cython
from libc.stdint cimport int64_t
from grid_planner.kernels.grid_graph cimport GridGraph
from grid_planner.kernels.search.a_star cimport AStar

@cython.final
cdef class Jumps:
    cdef GridGraph graph
    cdef short[:, ::1] table
    cdef bint stored
    cdef int reach

    cdef inline int length(self, int cell, int direction) noexcept nogil
    cdef int scan(self, int cell, int direction) noexcept nogil
    cdef inline int forced(self, int cell, int direction) noexcept nogil

cdef class JumpPoint(AStar):
    cdef Jumps jumps

    cdef int expand(self, int cell) except -1 nogil
    cdef int64_t priority(self, int cell) noexcept nogil
    cdef int directions(self, int cell) noexcept nogil
    cdef int parent(self, int cell) noexcept nogil

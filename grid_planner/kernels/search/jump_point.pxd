from libc.stdint cimport int64_t
from grid_planner.kernels.search.batched cimport BatchedAStar
from grid_planner.kernels.search.jumps cimport Jumps

cdef enum:
    MOST_JUMPING = 16  # Cells in a batch.

cdef struct Jump:
    int origin, target
    int64_t g
    int direction

cdef class JumpPoint(BatchedAStar):
    cdef Jumps jumps
    cdef Jump[8 * MOST_JUMPING + 1] found

    cdef int expand(self, int cell) except -1 nogil
    cdef int expand_batch(self, int count) except -1 nogil
    cdef inline Jump *jump(self, int cell, Jump *end) noexcept nogil
    cdef inline int land(self, Jump *end) except -1 nogil
    cdef inline int directions(self, int cell) noexcept nogil
    cdef int parent(self, int cell) noexcept nogil

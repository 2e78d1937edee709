cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t

cdef enum:
    MAX_COST = 252
    OBSTACLE = 254
    FREE = 256
    # Searches add integers, so that equal routes tie exactly. These are one step on free ground.
    # Every step is a multiple of 16, which leaves the tree its lowest four bits.
    STRAIGHT_BITS = 20
    STRAIGHT = 1048576
    DIAGONAL = 1482912

@cython.final
cdef class Lattice:
    cdef const uint8_t[::1] costs
    cdef readonly int stride, width, height
    cdef readonly double multiplier
    cdef uint16_t[::1] moves
    cdef int[8] dx, dy, offsets
    cdef double[256] weights
    cdef int64_t[2][256] half_steps

    cpdef int cell(self, int column, int row) noexcept nogil
    cdef void find_moves(self, Py_ssize_t first, Py_ssize_t end, int directions) noexcept

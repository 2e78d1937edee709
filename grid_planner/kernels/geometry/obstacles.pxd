cimport cython
from libc.stdint cimport uint8_t, uint64_t

cdef enum:
    TILE = 8

@cython.final
cdef class Obstacles:
    cdef const uint8_t[:, ::1] rows
    cdef uint64_t[:, ::1] tiles
    cdef int width, height

    cdef bint is_solid(self, double x, double y) noexcept nogil

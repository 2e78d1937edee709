cimport cython
from libc.stdint cimport int64_t

cdef enum:
    MOST_SHORTCUTS = 8

cdef struct Shortcut:
    int64_t least  # At most the cost from where a route leaves it to the goal.
    int left, bottom, right, top  # Its first and last columns and rows, in the bordered array.

@cython.final
cdef class Shortcuts:
    cdef Shortcut[MOST_SHORTCUTS] boxes
    cdef int count
    cdef bint diagonals

    cdef int64_t lowered(self, int64_t bound, int x, int y) noexcept nogil

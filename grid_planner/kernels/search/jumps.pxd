cimport cython
from libc.stdint cimport uint32_t, uint64_t
from grid_planner.kernels.grid_graph cimport GridGraph

cdef enum:
    WORD = 32  # Cells that are tested at once.

@cython.final
cdef class Jumps:
    cdef GridGraph graph
    cdef short[:, ::1] table
    cdef uint64_t[:, ::1] words
    cdef bint stored

    cdef int length(self, int cell, int direction) noexcept nogil
    cdef int scan_diagonal(self, int cell, int direction) noexcept nogil
    cdef inline int scan_straight(self, int cell, int place, int direction) noexcept nogil
    cdef inline int place(self, int cell, int direction) noexcept nogil
    cdef uint64_t fill_word(self, int number, int direction) noexcept nogil
    cdef int forced(self, int cell, int direction) noexcept nogil

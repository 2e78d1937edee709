cimport cython
from grid_planner.kernels.best_first cimport BestFirst
from grid_planner.kernels.lattice cimport Lattice

@cython.final
cdef class Jumps:
    cdef Lattice lattice
    cdef short[:, ::1] table
    cdef bint stored
    cdef int reach

    cdef int length(self, int cell, int direction) noexcept nogil
    cdef int scan(self, int cell, int direction) noexcept nogil
    cdef int forced(self, int cell, int direction) noexcept nogil

cdef class JumpPoint(BestFirst):
    cdef Jumps jumper

    cdef int begin(self) except -1
    cdef void configure(self) noexcept
    cdef void expand(self, int count) noexcept nogil
    cdef void jump_from(self, int cell) noexcept nogil
    cdef int directions(self, int cell) noexcept nogil
    cdef int parent(self, int cell) noexcept nogil

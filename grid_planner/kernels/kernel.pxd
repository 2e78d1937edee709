from grid_planner.kernels.heuristic cimport Heuristic
from grid_planner.kernels.lattice cimport Lattice
from grid_planner.kernels.recorder cimport Recorder
from grid_planner.kernels.tree cimport Tree

cdef class Kernel:
    cdef Lattice lattice
    cdef Tree tree
    cdef Heuristic heuristic
    cdef Recorder recorder
    cdef object jumps
    cdef double radius
    cdef int start, goal
    cdef bint textbook, recording, done
    cdef readonly Py_ssize_t expanded

    cdef int begin(self) except -1
    cdef int run(self, Py_ssize_t until) except -1 nogil
    cdef int parent(self, int cell) noexcept nogil

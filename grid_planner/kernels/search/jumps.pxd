cimport cython
from libc.stdint cimport uint64_t
from grid_planner.kernels.grid_graph cimport GridGraph
from grid_planner.kernels.search.intrinsics cimport prefetch
from grid_planner.kernels.search.workspace cimport Workspace

cdef enum:
    WORD = 64  # Cells that are tested at once.

cdef struct Word:
    uint64_t stops, walls  # A scan stops at a wall, and just past a corner.
    uint64_t serial  # Of the graph for which it was worked out.

# The rows or the columns, as a scan in one direction meets their cells.
cdef struct Scan:
    Word *words
    Py_ssize_t lines
    int length
    int first  # The column or row at which a line begins.

@cython.final
cdef class Jumps:
    cdef GridGraph graph
    cdef short[:, ::1] table
    cdef uint64_t[:, ::1] memory
    cdef Scan[4] scans
    cdef bint stored

    cdef int lay_out_words(self, Workspace workspace) except -1
    cdef int length(self, int x, int y, int direction) noexcept nogil
    cdef inline int scan_diagonal(self, int x, int y, int direction) noexcept nogil
    cdef inline int scan_straight(self, int direction, int line, int at) noexcept nogil
    cdef void fill_word(self, Word *word, int direction, int line, int number) noexcept nogil
    cdef int forced(self, int cell, int direction) noexcept nogil

    cdef inline void fetch(self, int cell) noexcept nogil:
        """Start loading the jumps from a cell, if they are stored."""
        if self.stored:
            prefetch(&self.table[cell, 0])

    cdef inline int opened_up(self, int cell, int direction) noexcept nogil:
        """The directions that are legal from a cell, but were not a step before it."""
        return self.graph.moves[cell] & ~self.graph.moves[cell - self.graph.offsets[direction]]

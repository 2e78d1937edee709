cimport cython
from grid_planner.kernels.grid_graph cimport GridGraph
from grid_planner.kernels.search.heuristic cimport Heuristic
from grid_planner.kernels.search.intrinsics cimport prefetch
from grid_planner.kernels.search.open_list cimport OpenList
from grid_planner.kernels.search.recorder cimport Recorder
from grid_planner.kernels.search.workspace cimport Workspace

cdef enum:
    LOOK_AHEAD = 6  # Steps.

@cython.final
cdef class Problem:
    cdef readonly GridGraph graph
    cdef Workspace workspace
    cdef Recorder recorder
    cdef int start, goal

cdef class Kernel:
    cdef GridGraph graph
    cdef Workspace nodes
    cdef OpenList open
    cdef Heuristic heuristic
    cdef Recorder recorder
    cdef int start, goal
    cdef bint recording
    cdef readonly Py_ssize_t expanded

    cdef int run(self, Py_ssize_t until) except -1 nogil
    cdef int parent(self, int cell) noexcept nogil
    cdef int record_opening(self, int cell, int parent) except -1 nogil
    cdef int record_closing(self, int cell) except -1 nogil

    cdef inline void fetch(self, Py_ssize_t cell) noexcept nogil:
        """Start loading all that is known of a cell, which may lie off the map."""
        prefetch(self.nodes.labels + cell)
        prefetch(self.graph.moves + cell)
        prefetch(self.graph.costs + cell)
        self.heuristic.fetch(cell)

    cdef inline void fetch_ahead(self, Py_ssize_t cell, int direction) noexcept nogil:
        """A search mostly spreads the way it came. Without this, it waits for each new row."""
        self.fetch(cell + LOOK_AHEAD * <Py_ssize_t> self.graph.offsets[direction])

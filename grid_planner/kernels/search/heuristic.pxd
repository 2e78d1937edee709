cimport cython
from libc.stdint cimport int64_t
from grid_planner.kernels.grid_graph cimport GridGraph
from grid_planner.kernels.search.cost_to_go cimport CostToGo
from grid_planner.kernels.search.intrinsics cimport prefetch
from grid_planner.kernels.search.shortcuts cimport Shortcuts

cpdef enum Metric:
    ZERO, OCTILE, MANHATTAN, EUCLIDEAN, FUNCTION

cdef enum:
    MOST_ACTIVE = 8

@cython.final
cdef class Heuristic:
    cdef readonly Metric metric
    cdef object function, error
    cdef double weight
    cdef unsigned int stride
    cdef int goal_x, goal_y, goal, count, active
    cdef int64_t next_review
    cdef CostToGo guide
    cdef object cheaper
    cdef Shortcuts shortcuts
    cdef bint guided, has_shortcuts
    cdef const int[:, ::1] landmarks
    cdef const int *rows[MOST_ACTIVE]
    cdef int[MOST_ACTIVE] at_goal

    cpdef bint is_admissible(self, GridGraph graph) noexcept
    cdef int aim(self, GridGraph graph, int start, int goal) except -1
    cdef tuple shortcut(self, GridGraph graph, tuple window)
    cdef inline int64_t distance(self, unsigned int cell, Metric metric) noexcept nogil
    cdef int64_t ask(self, unsigned int cell) noexcept with gil
    cdef int raise_error(self) except -1
    cdef int64_t estimate(self, unsigned int cell) noexcept nogil
    cdef inline int64_t learnt(self, unsigned int cell) noexcept nogil
    cdef void add_estimates(self, int *cells, int64_t *keys, int count) noexcept nogil
    cdef void add_landmark(self, int cell) noexcept nogil

    cdef inline bint is_sharp(self) noexcept nogil:
        """Whether it knows of walls."""
        return self.active > 0 or self.guided

    cdef inline void fetch(self, Py_ssize_t cell) noexcept nogil:
        """Start loading what the estimate of a cell will read."""
        for rank in range(self.active):
            prefetch(self.rows[rank] + cell)
        if self.guided:
            prefetch(self.guide.tree.labels + cell)

    cdef inline void review(self, int cell, int64_t expanded) noexcept nogil:
        """Now and then, look for a landmark that helps where the search has got to."""
        if expanded > self.next_review:
            self.next_review = expanded + expanded // 8 + 64
            self.add_landmark(cell)

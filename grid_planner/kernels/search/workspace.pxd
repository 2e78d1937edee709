cimport cython
from libc.stdint cimport int64_t
from grid_planner.kernels.grid_graph cimport GRAIN, GridGraph
from grid_planner.kernels.search.open_list cimport OpenList

cdef enum:
    CLOSED = 1
    FLAGS = GRAIN - 1

cdef inline int64_t as_candidate(int64_t label) noexcept nogil:
    """Add a step's cost to this: the sum is below another label only if its g is lower."""
    return label | FLAGS

cdef inline int64_t as_label(int64_t candidate, int direction) noexcept nogil:
    """The label of an open cell that was entered in this direction."""
    return candidate & ~FLAGS | direction << 1

cdef inline bint marks_closed(int64_t label) noexcept nogil:
    return label & CLOSED

cdef inline int64_t g_of(int64_t label, int64_t zero) noexcept nogil:
    return (label & ~FLAGS) - zero

@cython.final
cdef class Workspace:
    cdef int64_t[::1] label_array
    cdef int64_t *labels
    cdef int[::1] parents
    cdef int64_t zero, unreached
    cdef OpenList open
    cdef object words

    cdef int begin(self, GridGraph graph) except -1
    cdef int keep_parents(self) except -1
    cdef object scratch(self, int rows, int columns)

    cdef inline bint is_reached(self, Py_ssize_t cell) noexcept nogil:
        return self.labels[cell] < self.unreached

    cdef inline bint is_closed(self, Py_ssize_t cell) noexcept nogil:
        return self.is_reached(cell) & marks_closed(self.labels[cell])

    cdef inline int64_t g(self, Py_ssize_t cell) noexcept nogil:
        """The cost of the best known route. For a cell not yet reached, more than any route's."""
        return g_of(self.labels[cell], self.zero)

    cdef inline int arrival(self, Py_ssize_t cell) noexcept nogil:
        """The direction in which that route enters the cell."""
        return (self.labels[cell] & FLAGS) >> 1

    cdef inline void reach(self, Py_ssize_t cell, int64_t g, int direction) noexcept nogil:
        """Give a cell a new best route, which also makes it open."""
        self.labels[cell] = as_label(self.zero + g, direction)

    cdef inline void close(self, Py_ssize_t cell) noexcept nogil:
        self.labels[cell] |= CLOSED

from libc.stdint cimport int64_t
from grid_planner.kernels.search.a_star cimport AStar

cdef enum:
    LARGEST_BATCH = 128
    PATIENCE = 16  # Expansions that may come no nearer to the goal before a search counts as stuck.

cdef class BatchedAStar(AStar):
    cdef int[LARGEST_BATCH] batch
    cdef int[8 * LARGEST_BATCH] opened
    cdef int64_t[8 * LARGEST_BATCH] keys
    cdef int batch_size, opened_size
    cdef Py_ssize_t reopened, stalled
    cdef int64_t width  # Of a bucket.
    cdef int64_t limit, margin, nearest
    cdef bint may_batch, batching, prunes

    cdef int run(self, Py_ssize_t until) except -1 nogil
    cdef int close(self, int cell) except -1 nogil
    cdef int relax(self, int parent, int cell, int64_t g, int direction) except -1 nogil
    cdef int start_batching(self) except -1 nogil
    cdef inline int run_batch(self) except -1 nogil
    cdef int without_goal(self, int count) noexcept nogil
    cdef int expand_batch(self, int count) except -1 nogil
    cdef inline void offer_step(self, Py_ssize_t cell, int64_t here, int direction, int legal, bint terrain) noexcept nogil
    cdef inline void offer(self, Py_ssize_t cell, int64_t candidate, int direction) noexcept nogil
    cdef inline int push_opened(self) except -1 nogil
    cdef int record_batch(self, int count) except -1 nogil

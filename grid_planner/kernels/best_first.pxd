from libc.stdint cimport int64_t
from grid_planner.kernels.kernel cimport Kernel
from grid_planner.kernels.open_list cimport OpenList

cdef enum:
    LARGEST_BATCH = 512
    STRUCK = 0  # A border cell, which no search opens.

cdef class BestFirst(Kernel):
    cdef OpenList open
    cdef int[LARGEST_BATCH] batch
    cdef int[9 * LARGEST_BATCH] offered
    cdef int64_t[9 * LARGEST_BATCH] keys
    cdef int struck, offers
    cdef Py_ssize_t reopened, stalled, next_review
    cdef int batch_size, shift
    cdef int64_t *labels
    cdef int64_t limit, g_weight, unreached, nearest
    cdef bint reopens, hurries, prunes

    cdef int begin(self) except -1
    cdef void configure(self) noexcept
    cdef int run(self, Py_ssize_t until) except -1 nogil
    cdef inline int pace(self) noexcept nogil
    cdef void expand(self, int count) noexcept nogil
    cdef int approach_goal(self, int count) noexcept nogil
    cdef inline bint close(self, int index) noexcept nogil
    cdef inline bint offer(self, Py_ssize_t cell, int64_t candidate, int direction) noexcept nogil
    cdef int open_offers(self, int count) except -1 nogil
    cdef void sort_offers(self) noexcept nogil
    cdef int64_t off_line(self, int cell) noexcept nogil
    cdef int64_t key(self, int cell) noexcept nogil
    cdef int record_batch(self, int count) except -1 nogil
    cdef void record(self, int cell, bint closes) noexcept nogil

cdef class Greedy(BestFirst):
    cdef void configure(self) noexcept

cimport cython
from libc.stdint cimport int64_t

cdef enum:
    BUCKETS = 512

cdef struct Bucket:
    int *cells
    int size
    int room

cdef struct Entry:
    int64_t key
    int cell

@cython.final
cdef class OpenList:
    cdef Entry *heap
    cdef int heap_size, heap_room
    cdef Entry[8] newest
    cdef int newest_size
    cdef int stride, goal_x, goal_y, line_x, line_y
    cdef Bucket[BUCKETS] ring
    cdef int64_t cursor, span
    cdef int shift, ring_size

    cdef void clear(self, int stride, int start, int goal) noexcept
    cdef int pop(self) except -1 nogil
    cdef int push_newest(self) except -1 nogil
    cdef inline int64_t off_line(self, int cell) noexcept nogil
    cdef int start_buckets(self, int64_t width) except -1 nogil
    cdef void stop_buckets(self) noexcept nogil
    cdef int push_batch(self, int *cells, int64_t *keys, int count) except -1 nogil
    cdef int pop_batch(self, int *cells, int most, int64_t limit) noexcept nogil
    cdef inline int push_heap(self, int cell, int64_t key) except -1 nogil
    cdef inline int pop_heap(self) noexcept nogil

    cdef inline void push(self, int cell, int64_t key) noexcept nogil:
        """Add a cell. At most eight may be added between one `pop` and the next."""
        self.newest[self.newest_size] = Entry(key, cell)
        self.newest_size += 1

cdef void *grown(void *block, int *room, size_t item) except NULL nogil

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
    cdef Bucket[BUCKETS] ring
    cdef Entry *heap
    cdef int64_t cursor, span
    cdef int shift, ring_size, heap_size, heap_room

    cdef void clear(self, int shift) noexcept
    cdef int push(self, int *cells, int64_t *keys, int count) except -1 nogil
    cdef int pop(self, int *cells, int most, int64_t limit) noexcept nogil
    cdef int push_heap(self, int cell, int64_t key) except -1 nogil
    cdef int pop_heap(self) noexcept nogil

cdef void *grown(void *block, int *room, size_t item) except NULL nogil

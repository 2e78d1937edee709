cimport cython
from libc.stdint cimport int64_t

@cython.final
cdef class Recorder:
    cdef int[:, ::1] links
    cdef float[:, ::1] values
    cdef Py_ssize_t size, room

    cdef int grow(self) except -1
    cdef int log(self, int cell, int parent, int64_t g, int64_t h, bint closes) except -1 nogil

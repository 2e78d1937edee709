from libc.stdint cimport uint8_t

cpdef list changed_windows(const uint8_t[:, ::1] old, const uint8_t[:, ::1] new, tuple within, Py_ssize_t gap=*)

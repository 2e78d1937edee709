from libc.stdint cimport uint8_t

cpdef object look_up(const uint8_t[::1] table, const uint8_t[:, :] keys)

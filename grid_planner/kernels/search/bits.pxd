cdef extern from *:
    # The index of the lowest set bit: one instruction in GCC and Clang.
    int lowest_bit "__builtin_ctzll" (unsigned long long bits) noexcept nogil

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static __inline int lowest_bit(unsigned long long bits) {
        unsigned long index;
        _BitScanForward64(&index, bits);
        return (int) index;
    }
    #else
    #define lowest_bit __builtin_ctzll
    #endif
    """
    # The index of the lowest set bit. It takes one instruction, which C has no standard name for.
    int lowest_bit(unsigned long long bits) noexcept nogil

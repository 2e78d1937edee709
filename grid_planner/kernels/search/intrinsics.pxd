# Single instructions for which C has no standard name.
cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    static __inline int lowest_bit(unsigned long long bits) {
        unsigned long index;
        _BitScanForward64(&index, bits);
        return (int) index;
    }
    #ifdef _M_ARM64
    #define prefetch __prefetch
    #else
    #define prefetch(address) _mm_prefetch((const char *) (address), _MM_HINT_T0)
    #endif
    #else
    #define lowest_bit __builtin_ctzll
    /* Without the asm, GCC takes a function that only prefetches to do nothing, and drops it. */
    #define prefetch(address) do { __builtin_prefetch(address); __asm__ volatile (""); } while (0)
    #endif
    """
    # The index of the lowest set bit.
    int lowest_bit(unsigned long long bits) noexcept nogil
    # Start loading memory into the cache, without waiting for it. Any address is safe.
    void prefetch(const void *address) noexcept nogil

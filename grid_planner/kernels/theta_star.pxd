from grid_planner.kernels.best_first cimport BestFirst
from grid_planner.kernels.sight cimport Point

cdef class ThetaStar(BestFirst):
    cdef void configure(self) noexcept
    cdef void expand(self, int count) noexcept nogil
    cdef void take_shortcut(self, int cell) noexcept nogil
    cdef int parent(self, int cell) noexcept nogil
    cdef Point centre(self, int cell) noexcept nogil

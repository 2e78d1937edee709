cimport cython
from libc.stdint cimport uint64_t
from grid_planner.kernels.geometry.curves cimport Curve
from grid_planner.kernels.geometry.motion cimport Move, Pose
from grid_planner.kernels.search.pose_tree cimport PoseTree
from grid_planner.kernels.search.recorder cimport Recorder
from grid_planner.kernels.vehicle cimport Vehicle

@cython.final
cdef class HybridAStar:
    cdef Vehicle vehicle
    cdef PoseTree forward, backward
    cdef Recorder recorder
    cdef bint recording, both_ends
    cdef double weight, step
    cdef int headings, level
    cdef Py_ssize_t limit, found_at
    cdef readonly Py_ssize_t expanded
    cdef readonly double cost
    cdef int[2] joined
    cdef Curve link

    cdef int run(self, Py_ssize_t until) except -1 nogil
    cdef int grow(self, PoseTree tree, PoseTree other) except -1 nogil
    cdef int expand(self, PoseTree tree, int index) except -1 nogil
    cdef int branch(self, PoseTree tree, int parent, Move move, int level) except -1 nogil
    cdef void reach_across(self, PoseTree tree, int index, PoseTree other) noexcept nogil
    cdef void join(self, PoseTree tree, int index, PoseTree other, int target) noexcept nogil
    cdef inline uint64_t bin_of(self, Pose pose, int gear, int level) noexcept nogil
    cdef int record(self, PoseTree tree, int index) except -1 nogil

cimport cython
from libc.stdint cimport uint64_t
from grid_planner.kernels.geometry.motion cimport Move, Pose
from grid_planner.kernels.search.coarse_flood cimport CoarseFlood
from grid_planner.kernels.search.open_list cimport OpenList

cdef struct Node:
    Pose pose
    Move move  # From the parent. In a tree that grows from the goal, it is driven the other way.
    double g
    double h
    int parent  # A root is its own.
    short gear
    short level  # How many times the steps and bins around it are halved.

cdef struct Slot:
    uint64_t bin
    int node

@cython.final
cdef class PoseTree:
    cdef Node *nodes
    cdef int size, room, roots
    cdef OpenList open
    cdef CoarseFlood flood
    cdef int direction
    cdef Slot *slots
    cdef readonly int closed
    cdef int slot_bits
    cdef int nearest, stalled

    cdef int add(self, Node node, double key) except -1 nogil
    cdef double least_key(self) noexcept nogil
    cdef int occupant(self, uint64_t bin) noexcept nogil
    cdef int occupy(self, uint64_t bin, int node) except -1 nogil
    cdef inline Slot *slot_of(self, uint64_t bin) noexcept nogil
    cdef void note_progress(self, int node, double gain) noexcept nogil
    cdef int cusps(self, int node) noexcept nogil
    cdef int ancestor(self, int node, double length) noexcept nogil

cimport cython
from grid_planner.kernels.geometry.curves cimport Curve
from grid_planner.kernels.geometry.motion cimport Move, Pose
from grid_planner.kernels.vehicle cimport Vehicle

# A move, where it ends, and the course's cost and steps up to there. The first only marks the start.
cdef struct Piece:
    Move move
    Pose end
    int gear
    double cost
    double steps

@cython.final
cdef class Course:
    cdef Vehicle vehicle
    cdef Piece *pieces
    cdef int size, room

    cdef int begin(self, Pose start, int gear) except -1 nogil
    cdef int add(self, Move move) except -1 nogil
    cdef int add_curve(self, Curve *curve) except -1 nogil
    cdef int append(self, Move move, Pose end, double cost) except -1 nogil
    cdef int copy(self, Course other, int index) except -1 nogil
    cdef int take_shortcuts(self, Course old, double span, bint free_start, bint free_end) except -1 nogil

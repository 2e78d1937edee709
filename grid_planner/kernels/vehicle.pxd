cimport cython
from grid_planner.kernels.geometry.curves cimport MOST_CURVES, Curve, Curves
from grid_planner.kernels.geometry.footprint cimport Footprint
from grid_planner.kernels.geometry.motion cimport ANY_GEAR, Move, Pose
from grid_planner.kernels.grid_graph cimport GridGraph

# Two poses to join, the gears on either side, and the cost to stay under.
cdef struct Gap:
    Pose start
    Pose end
    int gear_before
    int gear_after
    double limit

@cython.final
cdef class Vehicle:
    cdef GridGraph graph
    cdef readonly Footprint body
    cdef Curves curves
    cdef double[MOST_CURVES] least_costs
    cdef Curve curve
    cdef readonly double radius, comfortable_radius, step, reverse_penalty, turn_cost, stop_cost
    cdef readonly bint reverses
    cdef double spacing, snug_weight

    cdef double weight_at(self, double x, double y) noexcept nogil
    cdef double cost(self, Pose start, Move move) noexcept nogil
    cdef double connect(self, Gap gap, bint may_reverse, int tries) noexcept nogil
    cdef double least_cost(self, Curve *curve, Gap *gap) noexcept nogil
    cdef double clear_cost(self, Curve *curve, Gap *gap, double least) noexcept nogil
    cdef bint can_move(self, Pose start, Move move) noexcept nogil

    cdef inline double length_cost(self, Move move) noexcept nogil:
        return move.length if move.length >= 0 else -move.length * self.reverse_penalty

    cdef inline double shift_cost(self, int gear, int following) noexcept nogil:
        """Half of `stop_cost` to or from a turn on the spot, and all of it to change direction."""
        if gear == ANY_GEAR or following == ANY_GEAR:
            return 0
        return self.stop_cost / 2 * (gear - following if gear > following else following - gear)

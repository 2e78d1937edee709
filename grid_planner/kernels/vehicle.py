"""What a vehicle can do on a map, and what that costs: the pose search's counterpart of GridGraph.

A move costs its length times the weight of the ground under the body's origin, and more in reverse.
Small charges for turning and for stopping keep a path from weaving or shuffling.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.curves import Curve, Curves
from cython.cimports.grid_planner.kernels.geometry.footprint import Footprint
from cython.cimports.grid_planner.kernels.geometry.motion import (
    Move,
    Pose,
    after,
    gear_of,
    move_between,
    offset_of,
    part,
    pose_at,
    poses_along,
    shifted,
)
from cython.cimports.grid_planner.kernels.grid_graph import INSCRIBED, MAX_COST, GridGraph
from cython.cimports.libc.math import INFINITY, M_PI_2, fabs, floor

# In steps on free ground: for each radian of turning, and for each change of direction.
TURN_COST, STOP_COST = 0.25, 2.5


class Vehicle:
    """For one search at a time. Lengths and costs are in cell lengths.

    Args:
        graph: Gives the ground's weights.
        body: Its footprint, among the map's obstacles.
        step: How far the search drives at a time, in the open.
        radius: The tightest turn; 0 turns on the spot.
        reverse_penalty: What a length in reverse costs; infinite if it cannot reverse.
        snug: Whether the origin may enter an inscribed cell. Away from that cell's centre, the body
            may still fit.
    """

    def __init__(
        self,
        graph: GridGraph,
        body: Footprint,
        step: float,
        radius: float,
        reverse_penalty: float,
        snug: bool,
    ) -> None:
        self.graph, self.body, self.step, self.radius = graph, body, step, radius
        self.reverse_penalty, self.reverses = reverse_penalty, reverse_penalty < INFINITY
        self.curves = Curves(reverse_penalty)
        self.comfortable_radius = max(radius, step)
        self.turn_cost, self.stop_cost = TURN_COST * step, STOP_COST * step
        self.spacing = max(step / 3, 0.5)
        self.snug_weight = graph.weights[MAX_COST] if snug else INFINITY

    def weight_at(self, x: cython.double, y: cython.double) -> cython.double:
        if not (0 <= x < self.graph.width and 0 <= y < self.graph.height):
            return INFINITY
        cell = (cython.cast(cython.int, y) + 1) * self.graph.stride + cython.cast(cython.int, x) + 1
        return self.snug_weight if self.graph.costs[cell] == INSCRIBED else self.graph.weight(cell)

    def cost(self, start: Pose, move: Move) -> cython.double:
        """From the ground at points `spacing` apart. It does not check the body."""
        if not move.length:
            return self.turn_cost * fabs(move.turn)
        pieces = 1 + cython.cast(cython.int, fabs(move.length) / self.spacing - 1e-6)
        half = offset_of(part(move, 0.5 / pieces))
        pose, piece = shifted(start, half), shifted(half, half)
        weights: cython.double = 0
        for _ in range(pieces):
            weights += self.weight_at(pose.x, pose.y)
            pose = shifted(pose, piece)
        return self.length_cost(move) * weights / pieces + self.turn_cost * fabs(move.turn)

    def connect(self, gap: Gap, may_reverse: cython.bint, tries: cython.int) -> cython.double:
        """The cost of the best clear curve across a gap, which is left in `curve`.

        Only the `tries` shortest are looked at. It is infinite if none is under the gap's limit.
        """
        reverses: cython.bint = may_reverse and self.reverses
        self.curves.count = 0
        self.curves.add_arcs(gap.start, gap.end, self.comfortable_radius, reverses)
        if not self.radius:
            self.curves.add_turns_on_the_spot(gap.start, gap.end, reverses)
        elif self.radius < self.comfortable_radius:
            self.curves.add_arcs(gap.start, gap.end, self.radius, reverses)
        least: cython.p_double = self.least_costs
        for index in range(self.curves.count):
            least[index] = self.least_cost(
                cython.address(self.curves.found[index]), cython.address(gap)
            )

        best = INFINITY
        for _ in range(tries):
            shortest: cython.int = 0
            for index in range(self.curves.count):
                shortest = index if least[index] < least[shortest] else shortest
            if least[shortest] >= gap.limit:
                break
            curve = cython.address(self.curves.found[shortest])
            cost = self.clear_cost(curve, cython.address(gap), least[shortest])
            least[shortest] = INFINITY
            if cost < gap.limit:
                best, gap.limit, self.curve = cost, cost, curve[0]
        return best

    def least_cost(self, curve: cython.pointer(Curve), gap: cython.pointer(Gap)) -> cython.double:
        """What a curve would cost on free ground."""
        cost: cython.double = 0
        gear = gap.gear_before
        for index in range(curve.count):
            move = curve.moves[index]
            cost += self.length_cost(move) + self.turn_cost * fabs(move.turn)
            cost += self.shift_cost(gear, gear_of(move))
            gear = gear_of(move)
        return cost + self.shift_cost(gear, gap.gear_after)

    def clear_cost(
        self, curve: cython.pointer(Curve), gap: cython.pointer(Gap), least: cython.double
    ) -> cython.double:
        """What it really costs; infinite if that is over the limit or the body touches anything."""
        pose, cost = gap.start, least
        for index in range(curve.count):
            move = curve.moves[index]
            cost += (
                self.cost(pose, move) - self.length_cost(move) - self.turn_cost * fabs(move.turn)
            )
            if cost >= gap.limit:
                return INFINITY
            pose = after(pose, move)
        pose = gap.start
        for index in range(curve.count):
            if not self.can_move(pose, curve.moves[index]):
                return INFINITY
            pose = after(pose, curve.moves[index])
        return cost

    def can_drive(self, poses: np.ndarray) -> bool:
        """Whether the body stays clear along a path's poses (N×3), and they on the map."""
        path: cython.double[:, ::1] = np.ascontiguousarray(poses)
        clear: cython.bint = self.body.fits(path[0, 0], path[0, 1], path[0, 2])
        with cython.nogil:
            end = pose_at(path[0, 0], path[0, 1], path[0, 2])
            for index in range(1, path.shape[0]):
                start, end = end, pose_at(path[index, 0], path[index, 1], path[index, 2])
                clear = clear and self.body.sweeps_clear(start, move_between(start, end), end)
                clear = clear and 0 <= end.x < self.graph.width and 0 <= end.y < self.graph.height
        return clear

    def can_move(self, start: Pose, move: Move) -> cython.bint:
        """Whether the body stays clear throughout a move, and its origin on allowed ground."""
        if not self.body.can_move(start, move):
            return False
        width, height = self.graph.width, self.graph.height
        to_edge = min(start.x, start.y, width - start.x, height - start.y)
        if self.snug_weight < INFINITY and fabs(move.length) < to_edge:
            return True  # Where the body is clear, so is its origin.
        # An arc reaches furthest towards an edge where it heads along an axis.
        first, last = min(start.yaw, start.yaw + move.turn), max(start.yaw, start.yaw + move.turn)
        yaw = M_PI_2 * (floor(first / M_PI_2) + 1)
        while yaw < last:
            furthest = after(start, part(move, (yaw - start.yaw) / move.turn))
            if self.weight_at(furthest.x, furthest.y) == INFINITY:
                return False
            yaw += M_PI_2
        pieces = poses_along(move)
        offset = offset_of(part(move, 1.0 / pieces))
        for _ in range(pieces):
            start = shifted(start, offset)
            if self.weight_at(start.x, start.y) == INFINITY:
                return False
        return True

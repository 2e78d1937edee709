"""Hybrid A* (Dolgov, Thrun, Montemerlo and Diebel, 2008): A* over poses, by drivable moves.

Poses are exact, but only the first to be closed in each bin of place and heading is expanded. No
chain of moves lands exactly on the goal, so the last stretch is a curve that is worked out.

A tree grows from the start. If it stalls, a second grows back from the goal, since a tight spot is
easier to leave than to enter. A curve then joins the two.
"""

import cython
from cython.cimports.grid_planner.kernels.course import Course
from cython.cimports.grid_planner.kernels.geometry.motion import (
    Move,
    Pose,
    after,
    gear_of,
    part,
)
from cython.cimports.grid_planner.kernels.grid_graph import NOWHERE, STRAIGHT
from cython.cimports.grid_planner.kernels.search.pose_tree import Node, PoseTree
from cython.cimports.grid_planner.kernels.search.recorder import Recorder
from cython.cimports.grid_planner.kernels.vehicle import Gap, Vehicle
from cython.cimports.libc.math import INFINITY, M_PI, fabs, floor, hypot
from cython.cimports.libc.stdint import int64_t, uint64_t

# Expansions that come no nearer to the goal, before the second tree starts to grow.
STALL = cython.declare(cython.int, 100)
# Once there is a path, a better one is sought for at least so many expansions.
PATIENCE = cython.declare(cython.int, 60)
BIN = cython.declare(cython.double, 0.7)  # A bin's side in steps, so that each step leaves its bin.
AIM = cython.declare(cython.double, 6)  # Curves to the other end are tried within so many radii.
CELLS_PER_POSE = cython.declare(cython.int, 32)  # An expansion takes as long as closing so many.


class HybridAStar:
    """One search. `cost` is infinite until it has a path.

    Args:
        vehicle: What moves there are, and what they cost.
        forward, backward: New trees, from the start and from the goal.
        weight: On the heuristic.
        level: How many more times to halve the steps and the bins beside obstacles.
        limit: The expansions after which it gives up.
    """

    def __init__(
        self,
        vehicle: Vehicle,
        forward: PoseTree,
        backward: PoseTree,
        weight: float,
        level: int,
        limit: int,
        recorder: Recorder = None,
    ) -> None:
        self.vehicle, self.forward, self.backward = vehicle, forward, backward
        self.weight, self.level, self.limit = weight, level, limit
        self.recorder, self.recording = recorder, recorder is not None
        self.step, self.cost = vehicle.step, INFINITY
        # A step at full lock turns by about one of these.
        self.headings = 8 * min(max(round(2 * M_PI * vehicle.radius / vehicle.step / 8), 2), 16)

    def advance(self, work: cython.Py_ssize_t) -> bool:
        """Do as much work as closing so many cells, without the GIL. True once it has ended."""
        with cython.nogil:
            ended: cython.bint = self.run(self.expanded + work // CELLS_PER_POSE + 1)
        return ended

    def run(self, until: cython.Py_ssize_t) -> cython.int:
        cells = CELLS_PER_POSE * (until - self.expanded)
        if not self.forward.flood.prepare(cells):
            return False
        while self.expanded < until:
            if self.expanded >= self.limit:
                return True
            if max(self.forward.least_key(), self.backward.least_key()) >= self.weight * self.cost:
                return True  # A tree has nothing left to try, or nothing better.
            self.both_ends |= self.forward.stalled > STALL and self.cost == INFINITY
            if self.both_ends and not self.backward.flood.prepare(cells):
                return False
            if self.both_ends and self.backward.stalled < self.forward.stalled:
                self.grow(self.backward, self.forward)
            else:
                self.grow(self.forward, self.backward)
        return False

    def grow(self, tree: PoseTree, other: PoseTree) -> cython.int:
        """Close and expand a tree's best node, unless it is too dear, too late or blocked."""
        index = tree.open.pop()
        node = tree.nodes[index]
        if node.g + node.h >= self.cost:
            return 0
        if node.parent != index:
            bin = self.bin_of(node.pose, node.gear, node.level)
            if tree.occupant(bin) != NOWHERE:
                return 0
            # Most nodes are never closed, so the body is checked only now.
            if not self.vehicle.can_move(tree.nodes[node.parent].pose, node.move):
                return 0
            tree.occupy(bin, index)
            tree.note_progress(index, self.step / 4)
        self.expanded += 1
        if self.recording:
            self.record(tree, index)
        self.reach_across(tree, index, other)
        return self.expand(tree, index)

    def expand(self, tree: PoseTree, index: cython.int) -> cython.int:
        """Open a step straight on and a step to each side, in each gear."""
        pose, radius = tree.nodes[index].pose, self.vehicle.radius
        # Beside an obstacle the steps are halved, so that narrow doors are not missed.
        has_room = self.vehicle.body.has_room(pose, self.step / 2)
        level = self.level // 2 if has_room else self.level + 1
        step, notch = self.step / (1 << level), 2 * M_PI / (self.headings << level)
        for gear in range(1, -2 if self.vehicle.reverses else 0, -2):
            sign = gear * tree.direction
            self.branch(tree, index, Move(sign * step, 0), level)
            for side in range(-1, 2, 2):
                # Turns end on whole notches, so that the body can line up with the map's walls.
                turn = side * floor(side * pose.yaw / notch + 1.25) * notch - pose.yaw
                tightest = radius * fabs(turn)
                if tightest < 0.7 * step:
                    self.branch(tree, index, Move(sign * step, turn), level)
                if radius or gear == 1:  # A turn on the spot is the same in both gears.
                    self.branch(tree, index, Move(sign * tightest, turn), level)
        return 0

    def branch(
        self, tree: PoseTree, parent: cython.int, move: Move, level: cython.int
    ) -> cython.int:
        """Open the node at the end of a move. From the goal, moves are made backwards in time."""
        start = cython.address(tree.nodes[parent])
        end, driven = after(start.pose, move), part(move, tree.direction)
        gear = gear_of(driven)
        if tree.occupant(self.bin_of(end, gear, level)) != NOWHERE:
            return 0
        if self.vehicle.weight_at(end.x, end.y) == INFINITY:
            return 0
        g = start.g + self.vehicle.cost(start.pose if tree.direction > 0 else end, driven)
        g += self.vehicle.shift_cost(start.gear, gear)
        h = tree.flood.at(end.x, end.y) if g < self.cost else INFINITY
        if g + h < self.cost:
            tree.add(Node(end, move, g, h, parent, gear, level), g + self.weight * h)
        return 0

    def reach_across(self, tree: PoseTree, index: cython.int, other: PoseTree) -> None:
        """Try a curve to the other end if that is near, and to the other tree if that is here."""
        node = tree.nodes[index]
        near = self.vehicle.comfortable_radius
        # The first root is the best. The others take it in turns.
        target = 1 if self.expanded % 2 else 1 + self.expanded // 2 % other.roots
        goal = other.nodes[target].pose
        is_near: cython.bint = hypot(goal.x - node.pose.x, goal.y - node.pose.y) < AIM * near
        if is_near and (tree.stalled < STALL or tree.stalled % 7 == 0):
            self.join(tree, index, other, target)
        target = other.occupant(self.bin_of(node.pose, node.gear, node.level))
        if target != NOWHERE:
            # The two poses differ a little, and a curve needs room to make up for that.
            self.join(tree, tree.ancestor(index, near), other, other.ancestor(target, near))

    def join(self, tree: PoseTree, index: cython.int, other: PoseTree, target: cython.int) -> None:
        """Take the path through a node of each tree, if a curve joins them and it is the best."""
        first, last = (index, target) if tree.direction > 0 else (target, index)
        a, b = self.forward.nodes[first], self.backward.nodes[last]
        gap = Gap(a.pose, b.pose, a.gear, b.gear, self.cost - a.g - b.g)
        cost = a.g + self.vehicle.connect(gap, True, 3) + b.g
        if cost < self.cost:
            self.found_at = self.found_at or self.expanded
            self.cost, self.link = cost, self.vehicle.curve
            self.joined[0], self.joined[1] = first, last
            # The more a path shuffles, the likelier it is that there is a better one.
            cusps: cython.int = self.forward.cusps(first) + self.backward.cusps(last)
            gear: cython.int = a.gear
            for move in range(self.link.count):
                cusps += gear * gear_of(self.link.moves[move]) == -1
                gear = gear_of(self.link.moves[move])
            cusps = min(cusps + (gear * b.gear == -1), 4)
            self.limit = self.found_at + self.found_at // 4 + PATIENCE * (1 + cusps * cusps * cusps)

    def bin_of(self, pose: Pose, gear: cython.int, level: cython.int) -> uint64_t:
        """One number for a place, a heading, whether it is in reverse, and the bin's size."""
        scale, headings = (1 << level) / (BIN * self.step), self.headings << level
        turns = pose.yaw / (2 * M_PI) + 0.5 / headings
        bin = cython.cast(uint64_t, cython.cast(int64_t, pose.x * scale))
        bin = bin << 24 ^ cython.cast(int64_t, pose.y * scale)
        bin = bin << 12 ^ cython.cast(int64_t, (turns - floor(turns)) * headings)
        return bin << 4 ^ level << 1 ^ (gear < 0)

    def record(self, tree: PoseTree, index: cython.int) -> cython.int:
        """Log a closing. The recorder takes a node's number, doubled, plus 1 in the goal's tree."""
        node = tree.nodes[index]
        odd: cython.int = tree.direction < 0
        g, h = cython.cast(int64_t, node.g * STRAIGHT), cython.cast(int64_t, node.h * STRAIGHT)
        return self.recorder.log(2 * index + odd, 2 * node.parent + odd, g, h, True)

    def course(self) -> tuple:
        """The path that was found, and the index of the start and of the goal that it joins."""
        moves, index = [], self.joined[0]
        while self.forward.nodes[index].parent != index:
            moves.append(index)
            index = self.forward.nodes[index].parent
        start = self.forward.nodes[index]
        course: Course = Course(
            self.vehicle, (start.pose.x, start.pose.y, start.pose.yaw), start.gear
        )
        for each in reversed(moves):
            course.add(self.forward.nodes[each].move)
        course.add_curve(cython.address(self.link))
        last = self.joined[1]
        while self.backward.nodes[last].parent != last:
            course.add(part(self.backward.nodes[last].move, -1))
            last = self.backward.nodes[last].parent
        return course, index - 1, last - 1

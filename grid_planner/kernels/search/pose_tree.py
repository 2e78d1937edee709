"""The poses that a search has reached from one end: its nodes, open list and closed bins.

There are too many bins for an array, so the closed ones are kept in a hash table.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.motion import Move, pose_at
from cython.cimports.grid_planner.kernels.grid_graph import NOWHERE, STRAIGHT
from cython.cimports.grid_planner.kernels.search.coarse_flood import CoarseFlood
from cython.cimports.grid_planner.kernels.search.open_list import OpenList, grown
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free

GOLDEN = cython.declare(uint64_t, 0x9E3779B97F4A7C15)  # Multiplying by it scatters the bins.


class PoseTree:
    """`direction` is 1 from the start, and -1 from the goal. Nodes count from 1, after NOWHERE.

    `roots` has a row (x, y, yaw, cost, gear) for each pose that the path may have at that end.
    """

    def __init__(self, direction: int, roots: np.ndarray, flood: CoarseFlood) -> None:
        self.direction, self.flood = direction, flood
        self.open = OpenList()
        self.open.clear(1, NOWHERE, NOWHERE)
        self.size, self.roots = 1, len(roots)
        for x, y, yaw, g, gear in roots.tolist():
            self.add(Node(pose_at(x, y, yaw), Move(0, 0), g, 0, self.size, int(gear), 0), 0)

    def __dealloc__(self) -> None:
        free(self.nodes)
        free(self.slots)

    def add(self, node: Node, key: cython.double) -> cython.int:
        """Put a node on the open list."""
        if self.size >= self.room:
            block = grown(self.nodes, cython.address(self.room), cython.sizeof(Node))
            self.nodes = cython.cast(cython.pointer(Node), block)
        self.nodes[self.size] = node
        self.open.push(self.size, cython.cast(int64_t, key * STRAIGHT))
        self.open.push_newest()
        self.size += 1
        return 0

    def least_key(self) -> cython.double:
        if not self.open.heap_size:
            return INFINITY
        return self.open.heap[0].key / cython.cast(cython.double, STRAIGHT)

    def occupant(self, bin: uint64_t) -> cython.int:
        """The node that closed a bin, or NOWHERE."""
        return self.slot_of(bin).node if self.closed else NOWHERE

    def occupy(self, bin: uint64_t, node: cython.int) -> cython.int:
        if 2 * (self.closed + 1) > 1 << self.slot_bits:
            old, count, bits = self.slots, 1 << self.slot_bits, max(self.slot_bits + 2, 10)
            block = calloc(1 << bits, cython.sizeof(Slot))
            if not block:
                with cython.gil:
                    raise MemoryError
            self.slots, self.slot_bits = cython.cast(cython.pointer(Slot), block), bits
            for index in range(count if self.closed else 0):
                if old[index].node:
                    self.slot_of(old[index].bin)[0] = old[index]
            free(old)
        self.slot_of(bin)[0] = Slot(bin, node)
        self.closed += 1
        return 0

    def slot_of(self, bin: uint64_t) -> cython.pointer(Slot):
        """The slot that holds a bin, or the empty one that would."""
        index: uint64_t = bin * GOLDEN >> 64 - self.slot_bits
        while self.slots[index].node and self.slots[index].bin != bin:
            index = (index + 1) & ((1 << self.slot_bits) - 1)
        return cython.address(self.slots[index])

    def note_progress(self, node: cython.int, gain: cython.double) -> None:
        """Count the nodes closed since one came at least `gain` nearer to the other end."""
        self.stalled += 1
        if not self.nearest or self.nodes[node].h < self.nodes[self.nearest].h - gain:
            self.nearest, self.stalled = node, 0

    def cusps(self, node: cython.int) -> cython.int:
        """How often the branch to a node changes between forward and reverse."""
        count: cython.int = 0
        while self.nodes[node].parent != node:
            count += self.nodes[node].gear * self.nodes[self.nodes[node].parent].gear == -1
            node = self.nodes[node].parent
        return count

    def ancestor(self, node: cython.int, length: cython.double) -> cython.int:
        """The node that lies so far back along a branch, or else the branch's root."""
        while length > 0 and self.nodes[node].parent != node:
            length -= fabs(self.nodes[node].move.length)
            node = self.nodes[node].parent
        return node

    @property
    def is_spent(self) -> bool:
        """Whether it has nowhere left to grow."""
        return not self.open.heap_size

    @property
    def furthest(self) -> tuple:
        """The (x, y) at which it came nearest to the other end."""
        pose = self.nodes[self.nearest or 1].pose
        return pose.x, pose.y

    def poses(self) -> np.ndarray:
        """Each node's (x, y, yaw), by its number."""
        poses = np.zeros((self.size, 3))
        out: cython.double[:, ::1] = poses
        for index in range(1, self.size):
            pose = self.nodes[index].pose
            out[index, 0], out[index, 1], out[index, 2] = pose.x, pose.y, pose.yaw
        return poses

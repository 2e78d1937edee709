"""The ground around a route in which every path passes each obstacle on the same side as it does.

The route is thickened cell by cell, but a cell is left out if it would close a loop. So a thin
fence remains behind each obstacle, where the ground from its two sides would have met. This is
thickening by simple points (Yokoi, Toriwaki and Fukumura, 1975).
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.grid_graph import turned


def grow_corridor(ground: np.ndarray, chain: np.ndarray, width: cython.int) -> np.ndarray:
    """The corridor over a bordered mask that reaches `width` cells out from a chain of indices.

    Returns each cell's depth: 1 on the chain, -1 on ground just outside, and else 0.
    """
    is_ground: cython.uchar[::1] = ground.reshape(-1).view(np.uint8)
    seeds: cython.Py_ssize_t[::1] = chain
    result = np.zeros(ground.shape, np.intc)
    depths: cython.int[::1] = result.reshape(-1)
    queue: cython.int[::1] = np.empty(ground.size, np.intc)
    stride: cython.int = ground.shape[1]
    offsets = cython.declare(cython.int[8])
    offsets = [1, stride + 1, stride, stride - 1, -1, -stride - 1, -stride, 1 - stride]
    head: cython.Py_ssize_t = 0
    tail: cython.Py_ssize_t = 0

    with cython.nogil:
        for index in range(seeds.shape[0]):
            if not depths[seeds[index]]:
                depths[seeds[index]], queue[tail] = 1, seeds[index]
                tail += 1
        while head < tail:
            cell = queue[head]
            head += 1
            for direction in range(8):
                near = cell + offsets[direction]
                if depths[near] > 0 or not is_ground[near]:
                    continue
                if depths[cell] <= width and is_simple(cython.address(depths[near]), offsets):
                    depths[near], queue[tail] = depths[cell] + 1, near
                    tail += 1
                else:
                    depths[near] = -1
    return result


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_simple(depth: cython.p_int, offsets: cython.p_int) -> cython.bint:
    """Whether the corridor touches a cell's sides along exactly one stretch of its outline."""
    inside = cython.declare(cython.int[8])
    for direction in range(8):
        inside[direction] = depth[offsets[direction]] > 0
    stretches: cython.int = 0
    for side in range(0, 8, 2):
        goes_on = inside[turned(side, 1)] & inside[turned(side, 2)]
        stretches += inside[side] & (1 - goes_on)
    return stretches == 1

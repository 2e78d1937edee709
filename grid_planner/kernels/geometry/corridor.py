"""The ground around a route in which every path passes each obstacle on the same side as it does.

The route is thickened cell by cell, but a cell is left out if it would close a loop. So a thin
fence remains behind each obstacle, where the ground from its two sides would have met. This is
thickening by simple points (Yokoi, Toriwaki and Fukumura, 1975).
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.disc import Disc
from cython.cimports.grid_planner.kernels.grid_graph import GridGraph, turned

IGNORED = cython.declare(cython.int, -1)  # In place of a depth: not inside, and not an obstacle.


def grow_corridor(
    disc: Disc, chain: np.ndarray, ignored: np.ndarray, width: cython.int
) -> tuple[np.ndarray, np.ndarray]:
    """The corridor that reaches `width` cells out from a chain of cells that share sides.

    It grows through the `ignored` cells of the map as if they were not solid. Returns each cell's
    depth, which is 1 on the chain and 0 or less outside, and the passable cells that fence it in.
    """
    graph = disc.graph
    # The system hands out these pages as they are touched, so a narrow corridor stays cheap.
    depth_array, queue_array = np.zeros(graph.size, np.intc), np.empty(graph.size, np.intc)
    seeds = np.unique(chain)
    depth_array[ignored] = IGNORED
    depth_array[seeds], queue_array[: len(seeds)] = 1, seeds
    depths: cython.int[::1] = depth_array
    queue: cython.int[::1] = queue_array
    refused: cython.Py_ssize_t[::1] = np.empty(graph.size, np.intp)
    is_refused: cython.uchar[::1] = np.zeros(graph.size, np.uint8)
    head: cython.Py_ssize_t = 0
    tail: cython.Py_ssize_t = len(seeds)
    count: cython.Py_ssize_t = 0

    with cython.nogil:
        while head < tail:
            cell = queue[head]
            head += 1
            for direction in range(8):
                near = graph.neighbour(cell, direction)
                if depths[near] > 0 or (disc.is_solid(near) and depths[near] != IGNORED):
                    continue
                if depths[cell] <= width and is_simple(graph, cython.address(depths[0]), near):
                    depths[near], queue[tail] = depths[cell] + 1, near
                    tail += 1
                elif graph.is_passable(near) and not is_refused[near]:
                    is_refused[near], refused[count] = True, near
                    count += 1
    fence = np.asarray(refused)[:count]
    return depth_array, fence[depth_array[fence] <= 0]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_simple(graph: GridGraph, depths: cython.p_int, cell: cython.int) -> cython.bint:
    """Whether the corridor touches this cell's sides along exactly one stretch of its outline."""
    inside = cython.declare(cython.int[8])
    for direction in range(8):
        inside[direction] = depths[graph.neighbour(cell, direction)] > 0
    stretches: cython.int = 0
    for side in range(0, 8, 2):
        goes_on = inside[turned(side, 1)] & inside[turned(side, 2)]
        stretches += inside[side] & (1 - goes_on)
    return stretches == 1

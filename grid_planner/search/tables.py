"""Tables that speed up later searches, and the conditions under which they stay true."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grid_planner.costmap import INSCRIBED, MAX_COST, CostMap
from grid_planner.grid import Mask
from grid_planner.kernels import LANDMARK_SCALE, BestFirst, Heuristic, Jumps, Lattice, Metric, Tree
from grid_planner.search.deadline import Deadline

MOST_LANDMARKS = 32
MOST_REGIONS = 4


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The cost from each of a few landmarks to every cell: `distances[landmark, cell]`."""

    distances: NDArray[np.int32]
    floor: NDArray[np.uint8]
    multiplier: float
    connectivity: int

    @classmethod
    def build(
        cls, costmap: CostMap, multiplier: float, connectivity: int, budget: int, deadline: Deadline
    ) -> "Landmarks | None":
        """As many landmarks as fit in `budget` bytes, each far out and far from the others."""
        size = costmap.bordered.size
        count = min((budget - size) // (4 * size), MOST_LANDMARKS)
        if count < 1:
            return None
        lattice, tree = Lattice(costmap.bordered, multiplier, connectivity), Tree()
        distances = np.zeros((count, size), np.int32)
        # No route joins two regions, so one row has room for a landmark in each.
        sizes = costmap.regions.sizes()
        for region in np.argsort(-sizes)[: min(MOST_REGIONS, np.count_nonzero(sizes))]:
            cells = np.flatnonzero(costmap.regions.mask(region))
            landmark, nearest = cells[0], np.full(len(cells), np.inf)
            # A landmark helps the queries that it lies behind, so the outskirts count for more.
            y, x = (axis.astype(np.float32) for axis in np.divmod(cells, lattice.stride))
            outward = np.hypot(x - x.mean(), y - y.mean())
            del x, y
            for row in distances:
                deadline.run(BestFirst(lattice, tree, landmark, 0, Heuristic(Metric.ZERO)))
                costs = tree.distances(cells)
                # Capping the distances only shrinks their differences, so they stay lower bounds.
                row[cells] = np.minimum(costs * LANDMARK_SCALE, 2**31 - 1)
                np.minimum(nearest, costs, out=nearest)
                landmark = cells[np.argmax(np.multiply(nearest, outward, out=costs))]
        floor = np.minimum(costmap.bordered, INSCRIBED)
        if not multiplier:
            floor[floor <= MAX_COST] = 0
        return cls(distances, floor, multiplier, connectivity)

    def holds(self, costmap: CostMap, multiplier: float, connectivity: int) -> bool:
        """They are lower bounds for as long as no cell is cheaper than when they were built."""
        return (
            (self.multiplier, self.connectivity) == (multiplier, connectivity)
            and self.floor.shape == costmap.bordered.shape
            and not (costmap.bordered < self.floor).any()
        )


@dataclass(frozen=True, eq=False)
class JumpTable:
    """Every jump of jump point search."""

    jumps: Jumps
    passable: Mask

    BYTES_PER_CELL = 18

    @classmethod
    def build(cls, costmap: CostMap) -> "JumpTable":
        return cls(Jumps(Lattice(costmap.bordered, 0, 8), True), costmap.bordered <= MAX_COST)

    def holds(self, costmap: CostMap) -> bool:
        """A jump is exact, so the same cells must be passable."""
        return np.array_equal(self.passable, costmap.bordered <= MAX_COST)


@dataclass(frozen=True)
class Tables:
    landmarks: Landmarks | None = None
    jump_table: JumpTable | None = None

    @property
    def nbytes(self) -> int:
        total = (
            self.landmarks.distances.nbytes + self.landmarks.floor.nbytes if self.landmarks else 0
        )
        if self.jump_table:
            total += JumpTable.BYTES_PER_CELL * self.jump_table.passable.size
        return total

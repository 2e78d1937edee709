"""Tables that speed up later searches, and the conditions under which they stay true."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from grid_planner.graph.baseline import Baseline
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.flood import Flood
from grid_planner.graph.regions import Regions
from grid_planner.grid import Floats, Ints, Window
from grid_planner.kernels import NO_INFORMATION, GridGraph, Jumps, Workspace

MOST_LANDMARKS = 32
MOST_REGIONS = 4  # Only the largest regions get landmarks.
CANDIDATES = 2000  # Runs of a region, on which its landmarks are sought.
OVERHEAD = 0.02  # The share of the budget that is left for small things while building.


class Table(ABC):
    """Built by its constructor, within `budget` bytes at the peak."""

    LEAST_BYTES_PER_CELL: ClassVar[int]
    SURVIVES_OBSTACLES: ClassVar[bool] = False  # Whether it holds when more cells are blocked.
    nbytes: int

    @abstractmethod
    def __init__(
        self,
        graph: GridGraph,
        regions: Regions,
        budget: int,
        deadline: Deadline,
        workspace: Workspace,
    ): ...

    @abstractmethod
    def holds(self, graph: GridGraph) -> bool:
        """Whether a search on this graph may use it."""

    @abstractmethod
    def release(self) -> None:
        """Give back its memory, whoever still holds it. Their later searches run without it."""


TableT = TypeVar("TableT", bound=Table)


class Landmarks(Table):
    """The cost from each of a few landmarks to every cell: `distances[landmark, cell]`."""

    # One landmark, the costs that it was built on, and the labels of its flood.
    LEAST_BYTES_PER_CELL = 4 + 1 + 8
    SURVIVES_OBSTACLES = True

    def __init__(
        self,
        graph: GridGraph,
        regions: Regions,
        budget: int,
        deadline: Deadline,
        workspace: Workspace,
    ) -> None:
        """As many landmarks as fit, each far out and far from the others."""
        graph = self._weighed(graph)
        self._baseline, self._reading = Baseline(graph), graph.reading
        spare = budget * (1 - OVERHEAD) - self.LEAST_BYTES_PER_CELL * graph.size
        count = min(1 + max(int(spare // (4 * graph.size)), 0), MOST_LANDMARKS)
        self.distances: NDArray[np.int32] | None = np.zeros((count, graph.size), np.int32)
        self.nbytes = self.distances.nbytes + graph.size
        # No route joins two regions, so one row has room for a landmark in each.
        sizes = regions.sizes()
        for region in np.argsort(-sizes)[: min(MOST_REGIONS, np.count_nonzero(sizes))]:
            runs = regions.runs(region)
            cells, outward = _candidates(graph, runs)
            landmark, nearest = cells[0], np.full(len(cells), np.inf)
            for row in self.distances:
                costs = Flood(graph, landmark, deadline, workspace).costs_of(cells)
                workspace.store(row, runs[0, 0], runs[-1, 1])
                np.minimum(nearest, costs, out=nearest)
                landmark = cells[np.argmax(nearest * outward)]

    def holds(self, graph: GridGraph) -> bool:
        """They are lower bounds for as long as no cell is cheaper than when they were built."""
        graph = self._weighed(graph)
        return self._reading == graph.reading and not self._baseline.has_cheaper(graph)

    def release(self) -> None:
        self.distances = None

    def serves(self, graph: GridGraph) -> bool:
        """Whether a search may use them, if it allows for the `shortcuts`."""
        return self._reading == self._weighed(graph).reading

    def shortcuts(self, graph: GridGraph) -> list[Window]:
        """Where a later graph has become cheaper."""
        return self._baseline.cheaper(self._weighed(graph))

    def _weighed(self, graph: GridGraph) -> GridGraph:
        return graph


def _candidates(graph: GridGraph, runs: Ints) -> tuple[Ints, Floats]:
    """The ends and middles of some of a region's runs, and how far out each lies.

    A landmark helps most where it lies beyond the start or the goal, on the outskirts of the map.
    """
    middles, lengths = runs.sum(axis=1) // 2, runs[:, 1] - runs[:, 0]
    every = len(runs) // CANDIDATES + 1
    cells = np.concatenate([(runs[::every] - (0, 1)).ravel(), middles[::every]])
    if (known := graph.bordered.take(cells) != NO_INFORMATION).any():
        cells = cells[known]
    mean_y, mean_x = (np.average(axis, weights=lengths) for axis in divmod(middles, graph.stride))
    y, x = np.divmod(cells, graph.stride)
    return cells, np.hypot(x - mean_x, y - mean_y)


class LengthLandmarks(Landmarks):
    """Landmarks for a search that minimises length and ignores costs."""

    def _weighed(self, graph: GridGraph) -> GridGraph:
        return graph.unweighted()


class JumpTable(Table):
    """Every jump of jump point search: `jumps[cell, direction]`."""

    LEAST_BYTES_PER_CELL = 17

    def __init__(
        self,
        graph: GridGraph,
        regions: Regions,
        budget: int,
        deadline: Deadline,
        workspace: Workspace,
    ) -> None:
        self.jumps: NDArray[np.int16] | None = Jumps.tabulate(graph)
        self.nbytes = self.jumps.nbytes + graph.size
        self._baseline, self._unweighted = Baseline(graph), graph.unweighted().reading

    def holds(self, graph: GridGraph) -> bool:
        """A jump is exact, so the same cells must be passable."""
        graph, before = graph.unweighted(), self._baseline.costs
        return self._unweighted == graph.reading and all(
            np.array_equal(
                graph.weights_of(before[window]), graph.weights_of(graph.bordered[window])
            )
            for window in self._baseline.differences(graph)
        )

    def release(self) -> None:
        self.jumps = None


class Tables:
    """At most one table of each kind."""

    def __init__(self, *tables: Table) -> None:
        self._by_kind = {type(table): table for table in tables}
        self.nbytes = sum(table.nbytes for table in tables)

    def __iter__(self) -> Iterator[Table]:
        return iter(self._by_kind.values())

    def get(self, kind: type[TableT]) -> TableT | None:
        return self._by_kind.get(kind)  # type: ignore[return-value]


def affordable(kinds: Sequence[type[Table]], graph: GridGraph, budget: int) -> list[type[Table]]:
    """Those kinds that fit in `budget` bytes together. The earlier ones have first claim."""
    chosen = []
    for kind in kinds:
        if (least := kind.LEAST_BYTES_PER_CELL * graph.size) <= budget:
            chosen.append(kind)
            budget -= least
    return chosen

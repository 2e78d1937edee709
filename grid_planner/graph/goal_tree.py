"""A search from the goal, kept to guide the replans of a drive while the map changes."""

from grid_planner.graph.baseline import Baseline
from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Window
from grid_planner.kernels import (
    BatchedAStar,
    CostToGo,
    GridGraph,
    Heuristic,
    Metric,
    Problem,
    Workspace,
)

MARGIN = 48  # Cell lengths by which a detour may be dearer, and still be covered exactly.


class GoalTree:
    """The least cost to the goal from every cell on a good route from the start.

    The two cells are indices of the graph, and a route must join them. It keeps the workspace.
    """

    BYTES_PER_CELL = 9

    def __init__(
        self, graph: GridGraph, start: int, goal: int, deadline: Deadline, workspace: Workspace
    ) -> None:
        self._goal, self._start, self._reading = goal, start, graph.reading
        self._baseline = Baseline(graph)
        heuristic = Heuristic(Metric.OCTILE if graph.connectivity == 8 else Metric.MANHATTAN)
        kernel = BatchedAStar(Problem(graph, workspace, goal, start), heuristic, prunes=True)
        kernel.go_beyond(MARGIN)
        deadline.run(kernel)
        # The path's cost may be a little over the least, by the search's guarantee.
        limit = kernel.path(start)[1] * 0.9999 + MARGIN
        self.cost_to_go = CostToGo(graph, workspace, start, limit)
        self._expanded, self._outdated = kernel.expanded, False

    def serves(self, graph: GridGraph, goal: int) -> bool:
        return (goal, graph.reading) == (self._goal, self._reading) and not self._outdated

    def shortcuts(self, graph: GridGraph) -> list[Window]:
        """Where a later graph has become cheaper."""
        return self._baseline.cheaper(graph)

    def note_search(self, expanded: int, steps: int) -> None:
        """Retire the tree if a search that it guided took so long that a new one would soon pay."""
        self._outdated |= expanded > max(self._expanded // 2, 16 * steps)

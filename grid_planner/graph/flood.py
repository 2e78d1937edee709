"""Dijkstra's algorithm with no goal: the least cost from one cell to every other."""

from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats, Ints
from grid_planner.kernels import BatchedAStar, GridGraph, Heuristic, Metric, Problem, Workspace


class Flood:
    """Runs when it is made, and can be read until its workspace is used again.

    Cells are indices of the graph, and costs are in cell lengths, infinite where unreachable.
    """

    def __init__(
        self, graph: GridGraph, start: int, deadline: Deadline, workspace: Workspace | None = None
    ) -> None:
        self._graph, self._workspace = graph, workspace or Workspace()
        problem = Problem(graph, self._workspace, start, goal=None)
        self._kernel = BatchedAStar(problem, Heuristic(Metric.ZERO), prunes=True)
        deadline.run(self._kernel)

    def costs(self) -> Floats:
        """The cost of every cell of the map, `[row, column]`."""
        return self._workspace.costs().reshape(self._graph.bordered.shape)[1:-1, 1:-1]

    def costs_of(self, cells: Ints) -> Floats:
        return self._workspace.costs(cells)

    def path_to(self, cell: int) -> Ints:
        """The (column, row) cells from the start to one that was reached."""
        return self._kernel.path(cell)[0]

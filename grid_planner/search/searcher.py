"""Running the configured algorithm on a cost map."""

import copy
import math
from typing import NamedTuple

from grid_planner.algorithms import ALGORITHMS, Setup
from grid_planner.costmap import CostMap
from grid_planner.errors import (
    GoalOccupied,
    GoalOutsideMap,
    NoPath,
    PlanningError,
    StartOccupied,
    StartOutsideMap,
)
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.flood import Flood
from grid_planner.graph.tables import Table, Tables, affordable
from grid_planner.grid import Cell, Floats, Ints
from grid_planner.kernels import INSCRIBED, Disc, GridGraph, Metric, Problem, Recorder, Workspace
from grid_planner.search.explain import Disconnected
from grid_planner.search.trace import Trace
from grid_planner.settings import Settings

END_ERRORS: dict[str, tuple[type[PlanningError], type[PlanningError]]] = {
    "start": (StartOutsideMap, StartOccupied),
    "goal": (GoalOutsideMap, GoalOccupied),
}


class Search(NamedTuple):
    """The (column, row) cells from start to goal, their cost in cell lengths, and the work done."""

    cells: Ints
    cost: float
    expanded: int


class Searcher:
    """One cost map, settings and tables. It never changes, so threads may share it.

    A searcher made from an `old` one reuses its graph as far as it can, and shares its pool of
    workspaces. That pool grows only when searches overlap in time.
    """

    def __init__(
        self, costmap: CostMap, settings: Settings, tables: Tables, old: "Searcher | None" = None
    ) -> None:
        self.costmap, self.settings = costmap, settings
        self.algorithm = ALGORITHMS[settings.algorithm]
        self.graph: GridGraph = self._make_graph(old)
        self.disc = Disc(self.graph, costmap.model.radius, costmap.model.inflated)
        self.fence: Ints | None = None
        self._workspaces: list[Workspace] = old._workspaces if old else []

        automatic = settings.heuristic == "auto"
        self._budget = settings.table_memory * 10**6
        self._wanted = affordable(self.algorithm.tables, self.graph, automatic * self._budget)
        self.tables = tables if tables.nbytes <= self._budget else Tables()
        self.usable_tables = Tables(*filter(self._can_use, self.tables))
        metric = None if automatic else Metric[settings.heuristic.upper()]
        self._setup = Setup(metric, settings.heuristic_weight, self.usable_tables, self.disc)

    @property
    def lacks_tables(self) -> bool:
        return not all(map(self.usable_tables.get, self._wanted))

    def build_tables(self, deadline: Deadline) -> Tables:
        """The tables that this search can use, within the budget. Those that hold are kept."""
        if not self.lacks_tables:
            return self.tables
        built, budget = [], self._budget
        for kind in self._wanted:
            table = self.usable_tables.get(kind)
            if table is None or table.nbytes > budget:
                table = kind(self.graph, self.costmap.regions, budget, deadline)
            built.append(table)
            budget -= table.nbytes
        return Tables(*built)

    def fenced(self, fence: Ints) -> "Searcher":
        """A searcher that also keeps out of these cells, which are indices of the graph."""
        fenced = copy.copy(self)
        fenced.fence = fence
        if len(fence):
            costs = self.graph.bordered.copy()
            costs.put(fence, INSCRIBED)
            fenced.graph = self.graph.edited(costs, slice(int(fence.min()), int(fence.max()) + 1))
            fenced.disc = Disc(fenced.graph, self.disc.radius, self.disc.inflated)
            tables = Tables(*(table for table in self.usable_tables if table.SURVIVES_OBSTACLES))
            fenced._setup = self._setup._replace(tables=tables, disc=fenced.disc)
        return fenced

    def search(
        self, start: Cell, goal: Cell, deadline: Deadline, recorder: Recorder | None = None
    ) -> Search:
        source, here = self._locate("start", start)
        target, there = self._locate("goal", goal)
        if here != there:
            raise Disconnected(self.costmap, start, goal)
        workspace = self._take_workspace()
        try:
            problem = Problem(self.graph, workspace, source, target, recorder)
            kernel = self.algorithm.kernel(problem, self._setup)
            deadline.run(kernel)
            if self.fence is not None and not kernel.reached(target):
                raise NoPath("the fence leaves no way to the goal")
            return Search(*kernel.path(target), kernel.expanded)
        finally:
            self._workspaces.append(workspace)

    def trace(self, start: Cell, goal: Cell, deadline: Deadline) -> Trace:
        recorder = Recorder()
        path, cost, _ = self.search(start, goal, deadline, recorder)
        return Trace.read(recorder, self.costmap, self.algorithm, path, cost)

    def flood(self, start: Cell, deadline: Deadline) -> Floats:
        source, workspace = self._locate("start", start)[0], self._take_workspace()
        try:
            return Flood(self.graph, source, deadline, workspace).costs()
        finally:
            self._workspaces.append(workspace)

    def notes(self) -> list[str]:
        """Where the map or the settings are not taken at face value."""
        notes, connectivity = [], self.graph.connectivity
        if connectivity != self.settings.connectivity:
            notes.append(f"{self.settings.algorithm} always uses 8 neighbours")
        if self.algorithm.informed and self._setup.metric == Metric.MANHATTAN and connectivity == 8:
            notes.append("manhattan overestimates with 8 neighbours, so a better path may exist")
        if self.costmap.model.binary:
            notes.append("the map is binary, so 1 or True is taken as an obstacle")
        return notes

    def _locate(self, end: str, cell: Cell) -> tuple[int, int]:
        """The index and the region of the start or the goal, which must be passable."""
        graph = self.graph
        if not (0 <= cell[0] < graph.width and 0 <= cell[1] < graph.height):
            outside = END_ERRORS[end][0]
            raise outside(f"the {end} {cell} is off the {graph.width}×{graph.height} map")
        index = graph.cell(*cell)
        if (region := self.costmap.regions.of(index)) < 0:
            occupied = END_ERRORS[end][1]
            raise occupied(f"the {end} cell {cell} is blocked")
        return index, region

    def _take_workspace(self) -> Workspace:
        try:
            return self._workspaces.pop()
        except IndexError:
            return Workspace()

    def _can_use(self, table: Table) -> bool:
        return type(table) in self._wanted and table.holds(self.graph, self.costmap.regions)

    def _make_graph(self, old: "Searcher | None") -> GridGraph:
        """The old searcher's cost map is this one, or the one that this was made from."""
        connectivity = 8 if self.algorithm.needs_diagonals else self.settings.connectivity
        multiplier, model = self.settings.cost_travel_multiplier, self.costmap.model
        # Nav2 gives unknown ground the highest cost, and no more.
        unknown_weight = 1 + multiplier if model.inflated else self.settings.unknown_cost
        reading = multiplier, connectivity, unknown_weight if model.allow_unknown else math.inf
        if old and reading == (
            old.graph.multiplier,
            old.graph.connectivity,
            old.graph.unknown_weight,
        ):
            if old.costmap is self.costmap:
                return old.graph
            if self.costmap.changed:
                return old.graph.edited(self.costmap.bordered, self.costmap.changed)
        return GridGraph(self.costmap.bordered, *reading)

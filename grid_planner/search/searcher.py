"""Running the configured algorithm on a cost map."""

import math
import weakref
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from grid_planner.algorithms import ALGORITHMS, SMALL_MAP, Setup, grid_metric
from grid_planner.costmap import CostMap
from grid_planner.errors import NoPath
from grid_planner.graph.deadline import Deadline
from grid_planner.graph.flood import Flood
from grid_planner.graph.goal_tree import GoalTree
from grid_planner.graph.tables import Landmarks, Table, Tables, affordable
from grid_planner.grid import NO_CELLS, Cell, Floats, Ints, Window, altered
from grid_planner.kernels import (
    BatchedAStar,
    Disc,
    GridGraph,
    Metric,
    Problem,
    Recorder,
    Workspace,
)
from grid_planner.search.cell_ends import between_centres, index_of
from grid_planner.search.explain import Disconnected
from grid_planner.search.goal_trees import GoalTrees
from grid_planner.search.heuristic_check import HeuristicCheck, check_heuristic
from grid_planner.search.pose_searcher import PoseMemory, PoseProblem, PoseSearcher
from grid_planner.search.pose_trace import cells_of, trace_poses
from grid_planner.search.stuck import failure
from grid_planner.search.trace import Trace
from grid_planner.search.workspaces import WorkspacePool
from grid_planner.settings import Settings

Guide = GoalTree | Landmarks  # Made on an earlier map, and good for a replan on this one.


class Search(NamedTuple):
    """The (column, row) cells from start to goal, their cost in cell lengths, and the work done."""

    cells: Ints
    cost: float
    expanded: int


class Aids(NamedTuple):
    """What a search ran with besides its snapshot, so that it can be run again.

    The guide is held weakly, since it is too large for every plan to keep it alive. With a
    `junction`, the search ran only to that cell, where it met the previous route.
    """

    fence: Ints | None = None
    guide: "weakref.ref[Guide] | None" = None
    shortcuts: Sequence[Window] = ()
    junction: Cell | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Aids, (self.fence, None, (), self.junction)

    def applied_to(self, searcher: "Searcher") -> "Searcher":
        if self.guide and (guide := self.guide()):
            searcher = searcher.guided(guide, self.shortcuts)
        return searcher if self.fence is None else searcher.fenced(self.fence)


NO_AIDS = Aids()


class Searcher:
    """One cost map, settings and tables. It never changes, so threads may share it.

    A searcher made from an `old` one shares its goal trees and its pools of workspaces.
    """

    def __init__(
        self, costmap: CostMap, settings: Settings, tables: Tables, old: "Searcher | None" = None
    ) -> None:
        self.costmap, self.settings = costmap, settings
        self.algorithm = ALGORITHMS[settings.algorithm]
        self.graph: GridGraph = self._make_graph()
        self.disc = Disc(self.graph, costmap.model.radius, costmap.model.inflated)
        self.aids = NO_AIDS
        self._workspaces: WorkspacePool = old._workspaces if old else WorkspacePool()
        self.goal_trees: GoalTrees = old.goal_trees if old else GoalTrees(self._workspaces)
        self._pose_memory: PoseMemory = old._pose_memory if old else PoseMemory()

        automatic = settings.heuristic == "auto"
        self._budget = settings.table_memory * 10**6
        self._wanted = affordable(self.algorithm.tables, self.graph, automatic * self._budget)
        self.tables = tables if tables.nbytes <= self._budget else Tables()
        is_large = self.graph.size > SMALL_MAP
        is_guidable = automatic and self.algorithm.takes_guide and is_large
        self.takes_guide = is_guidable and settings.heuristic_weight >= 1
        self.mends = is_guidable and settings.heuristic_weight == 1  # Only then is a ceiling exact.

    @cached_property
    def usable_tables(self) -> Tables:
        return Tables(*filter(self._can_use, self.tables))

    @cached_property
    def _setup(self) -> Setup:
        chosen, function = self.settings.heuristic, None
        if isinstance(chosen, str):
            metric = None if chosen == "auto" else Metric[chosen.upper()]
        else:
            metric, function = Metric.FUNCTION, chosen
        weight = self.settings.heuristic_weight
        return Setup(metric, weight, self.usable_tables, self.disc, function=function)

    @cached_property
    def poses(self) -> PoseSearcher:
        """The search over poses on the same map."""
        return PoseSearcher(self.costmap, self.graph, self.settings, self._pose_memory)

    @property
    def lacks_tables(self) -> bool:
        return not all(map(self.usable_tables.get, self._wanted))

    @property
    def room_for_trees(self) -> int:
        """How many goal trees fit in the budget, beside the tables."""
        return (self._budget - self.tables.nbytes) // (GoalTree.BYTES_PER_CELL * self.graph.size)

    def build_tables(self, deadline: Deadline) -> Tables:
        """The tables that this search can use, within the budget. Those that hold are kept."""
        if not self.lacks_tables:
            return self.tables
        built, budget = [], self._budget
        for kind in self._wanted:
            table = self.usable_tables.get(kind)
            if table is None or table.nbytes > budget:
                with self.goal_trees.paused(), self._workspaces.borrowed() as workspace:
                    table = kind(self.graph, self.costmap.regions, budget, deadline, workspace)
            built.append(table)
            budget -= table.nbytes
        return Tables(*built)

    def fenced(self, fence: Ints) -> "Searcher":
        """A searcher that also keeps out of these cells, which are indices of the graph."""
        fenced = altered(self)
        fenced.aids = self.aids._replace(fence=fence)
        if len(fence):
            fenced.graph = self.costmap.fenced(self.graph, fence)
            fenced.disc = Disc(fenced.graph, self.disc.radius, self.disc.inflated)
            tables = Tables(*(table for table in self._setup.tables if table.SURVIVES_OBSTACLES))
            fenced._setup = self._setup._replace(tables=tables, disc=fenced.disc)
        return fenced

    def guided(self, guide: Guide, shortcuts: Sequence[Window]) -> "Searcher":
        """A searcher that takes its bounds from the guide. A tree is good for its goal alone."""
        guided = altered(self, aids=Aids(None, weakref.ref(guide), shortcuts))
        if isinstance(guide, GoalTree):
            tables, cost_to_go = Tables(), guide.cost_to_go
        else:
            tables, cost_to_go = Tables(guide), None
        weight = self.settings.heuristic_weight
        guided._setup = Setup(None, weight, tables, self.disc, cost_to_go, cheaper=shortcuts)
        return guided

    def search(
        self,
        start: Cell,
        goal: Cell,
        deadline: Deadline,
        recorder: Recorder | None = None,
        ceiling: float = math.inf,
    ) -> Search:
        """A ceiling needs `mends`. If no route is under it, the cost may come out as infinite."""
        if self.algorithm.kernel is None:
            return self._search_poses(between_centres(self.poses, start, goal), deadline)
        source, target = index_of(self.graph, "start", start), index_of(self.graph, "goal", goal)
        if has_regions := self.costmap.has_regions:
            self.check_regions(start, goal)
        workspace = self._workspaces.take()
        try:
            problem = Problem(self.graph, workspace, source, target, recorder)
            kernel = self.algorithm.kernel(problem, self._setup)
            if ceiling < math.inf:
                assert isinstance(kernel, BatchedAStar)
                kernel.stop_short(ceiling)
            if has_regions:
                deadline.run(kernel)
            elif not deadline.run(kernel, len(self.costmap.passability.base.edges) + 2**13):
                # After a patch, the regions are worth finding only for a search that runs long.
                self.check_regions(start, goal)
                deadline.run(kernel)
            if kernel.reached(target):
                return Search(*kernel.path(target), kernel.expanded)
        finally:
            self._workspaces.put_back(workspace)
        if ceiling < math.inf:
            return Search(NO_CELLS, math.inf, kernel.expanded)
        if self.aids.fence is None:
            raise Disconnected(self.costmap, start, goal)
        raise NoPath("the fence leaves no way to the goal")

    def trace(self, start: Cell, goal: Cell, deadline: Deadline) -> Trace:
        if self.algorithm.over_poses:
            return trace_poses(self.poses, between_centres(self.poses, start, goal), deadline)
        recorder = Recorder()
        path, cost, _ = self.search(start, goal, deadline, recorder)
        return Trace.read(recorder, self.costmap, self.algorithm, path, cost)

    def flood(self, start: Cell, deadline: Deadline) -> Floats:
        source = index_of(self.graph, "start", start)
        with self._workspaces.borrowed() as workspace:
            return Flood(self.graph, source, deadline, workspace).costs()

    def check_heuristic(self, goal: Cell, deadline: Deadline) -> HeuristicCheck:
        index = index_of(self.graph, "goal", goal)
        metric = grid_metric(Problem(self.graph, Workspace(), index, index))
        heuristic = self._setup._replace(tables=Tables()).heuristic(metric)
        # A step costs the same both ways, so a flood from the goal gives each cell's cost to it.
        return check_heuristic(
            heuristic, self.costmap, self.graph, goal, self.flood(goal, deadline)
        )

    def check_regions(self, start: Cell, goal: Cell) -> None:
        """Raises `Disconnected` unless a route joins the two."""
        region, index = self.costmap.regions.of, self.graph.cell
        if region(index(*start)) != region(index(*goal)):
            raise Disconnected(self.costmap, start, goal)

    def notes(self) -> list[str]:
        """Where the map or the settings are not taken at face value."""
        notes, connectivity = [], self.graph.connectivity
        if self.algorithm.over_poses:
            connectivity = 0  # Neither this setting nor `heuristic` applies to it.
        elif connectivity != self.settings.connectivity:
            notes.append(f"{self.settings.algorithm} always uses 8 neighbours")
        if self.algorithm.informed and self._setup.metric == Metric.MANHATTAN and connectivity == 8:
            notes.append("manhattan overestimates with 8 neighbours, so a better path may exist")
        if self.settings.minimum_turning_radius and not self.algorithm.over_poses:
            notes.append("only hybrid_astar keeps to minimum_turning_radius")
        if self.costmap.model.binary:
            notes.append("the map is binary, so 1 or True is taken as an obstacle")
        return notes

    def _search_poses(self, problem: PoseProblem, deadline: Deadline) -> Search:
        outcome = self.poses.search(problem, deadline)
        if outcome is None or outcome.course is None:
            raise failure(self.poses, problem, outcome)
        return Search(cells_of(outcome.course.poses()), outcome.course.cost, outcome.steps)

    def _can_use(self, table: Table) -> bool:
        return type(table) in self._wanted and table.holds(self.graph)

    def _make_graph(self) -> GridGraph:
        connectivity = 8 if self.algorithm.needs_diagonals else self.settings.connectivity
        multiplier = self.settings.cost_travel_multiplier
        # Nav2 gives unknown ground the highest cost, and no more.
        unknown = 1 + multiplier if self.costmap.model.inflated else self.settings.unknown_cost
        return self.costmap.graph(multiplier, connectivity, unknown)

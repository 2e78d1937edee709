"""Running the configured algorithm on a cost map."""

from typing import NamedTuple

from grid_planner.algorithms import ALGORITHMS
from grid_planner.costmap import CostMap
from grid_planner.errors import GoalOccupied, GoalOutsideMap, StartOccupied, StartOutsideMap
from grid_planner.grid import Cell, Ints
from grid_planner.kernels import Heuristic, JumpPoint, Lattice, Metric, Recorder, Tree
from grid_planner.search.deadline import Deadline
from grid_planner.search.explain import Disconnected
from grid_planner.search.tables import JumpTable, Landmarks, Tables
from grid_planner.search.trace import Trace
from grid_planner.settings import Settings


class Search(NamedTuple):
    """The (column, row) cells from start to goal, their cost in cell lengths, and the work done."""

    cells: Ints
    cost: float
    expanded: int


class Searcher:
    """One cost map, settings and tables. It never changes, so threads may share it.

    Searchers that descend from one another share a pool of working memory, which grows only when
    searches overlap in time.
    """

    def __init__(
        self, costmap: CostMap, settings: Settings, tables: Tables, old: "Searcher | None" = None
    ) -> None:
        self.costmap, self.settings = costmap, settings
        self._trees: list[Tree] = old._trees if old else []
        self._budget = settings.table_memory * 10**6
        self.tables = tables = tables if tables.nbytes <= self._budget else Tables()
        self.algorithm = algorithm = ALGORITHMS[settings.algorithm]
        # In cells. A Nav2 costmap has its own robot built in, whatever robot_radius says.
        self.radius = (
            0 if costmap.inflation.inflated else settings.robot_radius / costmap.grid.resolution
        )
        self._connectivity: int = 8 if algorithm.needs_diagonals else settings.connectivity
        self.lattice: Lattice = self._make_lattice(old)
        self._height, self._width = costmap.costs.shape
        self._metric = self._choose_metric()
        self._weight = settings.heuristic_weight if algorithm.informed else 1.0

        automatic = settings.heuristic == "auto"
        self._textbook = not automatic
        self._multiplier = settings.cost_travel_multiplier if algorithm.sees_cost else 0.0
        self._wants_landmarks = automatic and algorithm.uses_landmarks
        self._wants_jumps = automatic and algorithm.kernel is JumpPoint
        self._landmarks = self._jumps = None
        if self._wants_landmarks and (landmarks := tables.landmarks):
            holds = landmarks.holds(costmap, self._multiplier, self._connectivity)
            self._landmarks = landmarks.distances if holds else None
        if self._wants_jumps and tables.jump_table and tables.jump_table.holds(costmap):
            self._jumps = tables.jump_table.jumps

    @property
    def usable_tables(self) -> Tables:
        landmarks = None if self._landmarks is None else self.tables.landmarks
        return Tables(landmarks, self.tables.jump_table if self._jumps else None)

    @property
    def lacks_tables(self) -> bool:
        """Whether there is a table that this search could use, and that does not hold."""
        return (self._wants_landmarks and self._landmarks is None) or (
            self._wants_jumps and self._jumps is None and self._jump_bytes() > 0
        )

    def search(
        self, start: Cell, goal: Cell, deadline: Deadline, recorder: Recorder | None = None
    ) -> Search:
        if not (0 <= start[0] < self._width and 0 <= start[1] < self._height):
            raise StartOutsideMap(f"the start {start} is off the {self._width}×{self._height} map")
        if not (0 <= goal[0] < self._width and 0 <= goal[1] < self._height):
            raise GoalOutsideMap(f"the goal {goal} is off the {self._width}×{self._height} map")
        source, target = self.lattice.cell(*start), self.lattice.cell(*goal)
        here, there = self.costmap.regions.of(source), self.costmap.regions.of(target)
        if here < 0:
            raise StartOccupied(f"the start cell {start} is blocked")
        if there < 0:
            raise GoalOccupied(f"the goal cell {goal} is blocked")
        if here != there:
            raise Disconnected(self.costmap, start, goal)

        try:
            tree = self._trees.pop()
        except IndexError:
            tree = Tree()
        try:
            heuristic = Heuristic(self._metric, self._weight, self._landmarks)
            kernel = self.algorithm.kernel(
                self.lattice,
                tree,
                source,
                target,
                heuristic,
                recorder,
                self._jumps,
                self.radius,
                self._textbook,
            )
            deadline.run(kernel)
            return Search(*kernel.path(target), kernel.expanded)
        finally:
            self._trees.append(tree)

    def trace(self, start: Cell, goal: Cell, deadline: Deadline) -> Trace:
        recorder = Recorder()
        path = self.search(start, goal, deadline, recorder).cells
        return Trace.read(recorder, self.costmap, self.algorithm, path)

    def build_tables(self, deadline: Deadline) -> Tables:
        """The tables that this search can use, within the budget. Those that hold are kept."""
        if not self.lacks_tables:
            return self.tables
        jump_bytes = self._jump_bytes()
        landmarks = self.tables.landmarks
        if self._landmarks is None or self._landmarks.nbytes + jump_bytes > self._budget:
            landmarks = Landmarks.build(
                self.costmap,
                self._multiplier,
                self._connectivity,
                self._budget - jump_bytes,
                deadline,
            )
        return Tables(landmarks, JumpTable.build(self.costmap) if jump_bytes else None)

    def notes(self) -> list[str]:
        """Where the settings do not mean what they say."""
        notes = []
        if self._connectivity != self.settings.connectivity:
            notes.append(f"{self.settings.algorithm} always uses 8 neighbours")
        if self._metric == Metric.MANHATTAN and self._connectivity == 8:
            notes.append("manhattan overestimates with 8 neighbours, so a better path may exist")
        return notes

    def _make_lattice(self, old: "Searcher | None") -> Lattice:
        """The old searcher's cost map is this one, or the one that this was made from."""
        reading = self.settings.cost_travel_multiplier, self._connectivity
        if old and reading == (old.lattice.multiplier, old._connectivity):
            if old.costmap is self.costmap:
                return old.lattice
            if self.costmap.changed:
                return Lattice(self.costmap.bordered, *reading, old.lattice, self.costmap.changed)
        return Lattice(self.costmap.bordered, *reading)

    def _jump_bytes(self) -> int:
        size = JumpTable.BYTES_PER_CELL * self.costmap.bordered.size
        return size if self._wants_jumps and size <= self._budget else 0

    def _choose_metric(self) -> Metric:
        if not self.algorithm.informed:
            return Metric.ZERO
        if self.settings.heuristic != "auto":
            return Metric[self.settings.heuristic.upper()]
        if self.algorithm.any_angle:
            return Metric.EUCLIDEAN
        return Metric.OCTILE if self._connectivity == 8 else Metric.MANHATTAN

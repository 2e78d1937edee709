"""The table of algorithms. The settings, the node, the command line and the tests all read it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grid_planner import kernels
from grid_planner.graph.tables import JumpTable, Landmarks, LengthLandmarks, Table, Tables
from grid_planner.grid import Cell, Window
from grid_planner.kernels import CostToGo, Disc, Heuristic, Kernel, Metric, Problem

SMALL_MAP = 2**14  # Cells. Up to this size, cells always close in exact order.

HeuristicFunction = Callable[[Cell, Cell], float]  # Of a cell and the goal, in cell lengths.


class Setup(NamedTuple):
    """What the settings give an algorithm to build its kernel from."""

    metric: Metric | None  # None if the heuristic is `auto`.
    weight: float
    tables: Tables  # Those that it asked for and may use on this map.
    disc: Disc  # The robot, on the graph that is searched.
    guide: CostToGo | None = None  # For a replan, if its entry takes one.
    function: HeuristicFunction | None = None  # For `Metric.FUNCTION`.
    cheaper: Sequence[Window] = ()  # Where the map has become so since the tables or the guide.

    def heuristic(self, automatic: Metric, landmarks: type[Landmarks] = Landmarks) -> Heuristic:
        """The chosen heuristic, or this metric if none was chosen, with any landmarks."""
        table = self.tables.get(landmarks)
        metric = automatic if self.metric is None else self.metric
        distances = table.distances if table else None
        return Heuristic(metric, self.weight, distances, self.guide, self.function, self.cheaper)


def grid_metric(problem: Problem) -> Metric:
    """The length of the shortest path on an empty map."""
    return Metric.OCTILE if problem.graph.connectivity == 8 else Metric.MANHATTAN


def needs_exact_order(problem: Problem, heuristic: Heuristic) -> bool:
    """Small maps are for watching, and an overestimate would reopen batches without end."""
    may_overestimate = heuristic.metric == Metric.FUNCTION or not heuristic.is_admissible(
        problem.graph
    )
    return problem.graph.size <= SMALL_MAP or may_overestimate


def best_first(problem: Problem, setup: Setup, heuristic: Heuristic) -> Kernel:
    if needs_exact_order(problem, heuristic):
        return kernels.AStar(problem, heuristic)
    # Whoever names a heuristic wants the textbook's picture, with every neighbour opened.
    return kernels.BatchedAStar(problem, heuristic, setup.metric is None)


def a_star(problem: Problem, setup: Setup) -> Kernel:
    return best_first(problem, setup, setup.heuristic(grid_metric(problem)))


def dijkstra(problem: Problem, setup: Setup) -> Kernel:
    return best_first(problem, setup, Heuristic(Metric.ZERO))


def breadth_first(problem: Problem, setup: Setup) -> Kernel:
    return kernels.BreadthFirst(problem)


def greedy(problem: Problem, setup: Setup) -> Kernel:
    return kernels.Greedy(problem, setup.heuristic(grid_metric(problem)))


def jump_point(problem: Problem, setup: Setup) -> Kernel:
    table = setup.tables.get(JumpTable)
    jumps = kernels.Jumps(problem, table.jumps if table else None)
    heuristic = setup.heuristic(Metric.OCTILE, LengthLandmarks)
    return kernels.JumpPoint(problem, heuristic, jumps, needs_exact_order(problem, heuristic))


def theta_star(problem: Problem, setup: Setup) -> Kernel:
    heuristic = setup.heuristic(Metric.EUCLIDEAN)
    exact = needs_exact_order(problem, heuristic)
    return kernels.ThetaStar(problem, heuristic, setup.disc, exact)


@dataclass(frozen=True)
class Algorithm:
    title: str
    kernel: Callable[[Problem, Setup], Kernel] | None  # None for the search over poses.
    guarantee: str
    tables: tuple[type[Table], ...] = ()  # What `prepare` builds for it, the most useful first.
    takes_guide: bool = False  # Its g is the cost model's, so a search from the goal bounds h.
    informed: bool = True  # It takes a heuristic.
    sees_cost: bool = True
    needs_diagonals: bool = False
    any_angle: bool = False  # Its path holds only the cells at which it turns.
    ranks_by: str = "f"  # Which of a trace's f, g and h orders its open list.

    @property
    def over_poses(self) -> bool:
        """Whether it plans for the body and its heading, where the others plan for a disc."""
        return self.kernel is None

    @property
    def figures(self) -> str:
        """Which of g, h and f a picture shows. Without a heuristic there is only g."""
        return "ghf" if self.informed else "g"


ALGORITHMS = {
    "astar": Algorithm("A*", a_star, "least cost", tables=(Landmarks,), takes_guide=True),
    "dijkstra": Algorithm("Dijkstra", dijkstra, "least cost", informed=False, ranks_by="g"),
    "bfs": Algorithm(
        "BFS", breadth_first, "fewest steps", informed=False, sees_cost=False, ranks_by="g"
    ),
    "greedy": Algorithm("Greedy", greedy, "some path", sees_cost=False, ranks_by="h"),
    "jps": Algorithm(
        "JPS",
        jump_point,
        "shortest length",
        tables=(JumpTable, LengthLandmarks),
        sees_cost=False,
        needs_diagonals=True,
    ),
    "theta_star": Algorithm(
        "Theta*", theta_star, "any angle", needs_diagonals=True, any_angle=True
    ),
    "hybrid_astar": Algorithm("Hybrid A*", None, "drivable", needs_diagonals=True),
}

DEFAULT_PLANNER = "GridBased"  # Nav2's usual planner_id.


def planner_settings(planner_id: str) -> dict[str, str] | None:
    """The settings that a Nav2 `planner_id` asks for, or None if it names no algorithm.

    Nav2's default and an empty one ask for nothing, so the configured algorithm runs.
    """
    name = planner_id.strip().lower()
    if name in ("", DEFAULT_PLANNER.lower()):
        return {}
    return {"algorithm": name} if name in ALGORITHMS else None

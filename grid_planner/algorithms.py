"""The table of algorithms. The settings, the node, the command line and the tests all read it."""

from dataclasses import dataclass

from grid_planner import kernels


@dataclass(frozen=True)
class Algorithm:
    title: str
    kernel: type[kernels.Kernel]
    guarantee: str
    informed: bool = True  # It takes a heuristic.
    uses_landmarks: bool = False
    sees_cost: bool = True
    needs_diagonals: bool = False
    any_angle: bool = False  # Its path holds only the cells at which it turns.
    ranks_by: str = "f"  # Which of a trace's f, g and h orders its open list.


ALGORITHMS = {
    "astar": Algorithm("A*", kernels.BestFirst, "least cost", uses_landmarks=True),
    "dijkstra": Algorithm("Dijkstra", kernels.BestFirst, "least cost", informed=False),
    "bfs": Algorithm("BFS", kernels.BreadthFirst, "fewest steps", informed=False, sees_cost=False),
    "greedy": Algorithm("Greedy", kernels.Greedy, "some path", sees_cost=False, ranks_by="h"),
    "jps": Algorithm(
        "JPS",
        kernels.JumpPoint,
        "shortest length",
        uses_landmarks=True,
        sees_cost=False,
        needs_diagonals=True,
    ),
    "theta_star": Algorithm(
        "Theta*", kernels.ThetaStar, "any angle", needs_diagonals=True, any_angle=True
    ),
}

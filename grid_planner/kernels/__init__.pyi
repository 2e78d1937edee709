from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Window = tuple[slice, slice]

MAX_COST: int
INSCRIBED: int
OBSTACLE: int
NO_INFORMATION: int
LANDMARK_SCALE: int
FREE_GEAR: int

class GridGraph:
    bordered: NDArray[np.uint8]
    stride: int
    width: int
    height: int
    size: int
    connectivity: int
    multiplier: float
    unknown_weight: float
    history: tuple[Any, ...]
    reading: tuple[object, ...]
    def __init__(
        self,
        bordered: NDArray[np.uint8],
        multiplier: float,
        connectivity: int,
        unknown_weight: float = ...,
        moves: NDArray[np.uint16] | None = ...,
        history: tuple[Any, ...] = ...,
        terrain: bytes | None = ...,
    ) -> None: ...
    def cell(self, column: int, row: int) -> int: ...
    def passable_cell(self, column: int, row: int) -> int: ...
    def unweighted(self) -> GridGraph: ...
    def forbid_climbing(self, ceiling: int) -> None: ...
    def weights_of(self, costs: NDArray[np.uint8]) -> NDArray[np.float64]: ...
    def cheaper_than(self, other: NDArray[np.uint8], within: _Window) -> _Window | None: ...
    def steps(
        self, cells: NDArray[np.intp], direction: int
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]: ...

class Disc:
    graph: GridGraph
    radius: float
    inflated: bool
    def __init__(self, graph: GridGraph, radius: float, inflated: bool) -> None: ...
    def is_clear(self, points: ArrayLike) -> bool: ...
    def clearance(self, points: ArrayLike, limit: float) -> float: ...
    def overlaps(self, points: ArrayLike) -> int: ...
    def are_solid(self, costs: NDArray[np.uint8]) -> NDArray[np.bool_]: ...
    def enclosed(self, loop: NDArray[np.intp]) -> NDArray[np.intp]: ...

class Workspace:
    def costs(self, cells: NDArray[np.intp] | None = ...) -> NDArray[np.float64]: ...

class Metric(IntEnum):
    ZERO = 0
    OCTILE = 1
    MANHATTAN = 2
    EUCLIDEAN = 3
    FUNCTION = 4

class CostToGo:
    def __init__(
        self, graph: GridGraph, tree: Workspace, start: int, limit: float, cheaper: list[_Window]
    ) -> None: ...

class Heuristic:
    metric: Metric
    def __init__(
        self,
        metric: Metric,
        weight: float = ...,
        landmarks: NDArray[np.int32] | None = ...,
        guide: CostToGo | None = ...,
        function: Callable[[tuple[int, int], tuple[int, int]], float] | None = ...,
    ) -> None: ...
    def is_admissible(self, graph: GridGraph) -> bool: ...
    def estimates(
        self, graph: GridGraph, goal: int, cells: NDArray[np.intp]
    ) -> NDArray[np.float64]: ...

class Recorder:
    def events(self, cells: int) -> tuple[NDArray[Any], ...]: ...

class Jumps:
    def __init__(self, graph: GridGraph, table: NDArray[np.int16] | None = ...) -> None: ...
    @staticmethod
    def tabulate(graph: GridGraph) -> NDArray[np.int16]: ...

class Problem:
    graph: GridGraph
    def __init__(
        self,
        graph: GridGraph,
        workspace: Workspace,
        start: int,
        goal: int | None,
        recorder: Recorder | None = ...,
    ) -> None: ...

class Kernel:
    expanded: int
    def advance(self, expansions: int) -> bool: ...
    def reached(self, cell: int) -> bool: ...
    def path(self, end: int) -> tuple[NDArray[np.intp], float]: ...

class BreadthFirst(Kernel):
    def __init__(self, problem: Problem) -> None: ...

class AStar(Kernel):
    def __init__(self, problem: Problem, heuristic: Heuristic) -> None: ...

class Greedy(AStar): ...

class BatchedAStar(AStar):
    def __init__(self, problem: Problem, heuristic: Heuristic, prunes: bool) -> None: ...
    def go_beyond(self, margin: float) -> None: ...

class JumpPoint(AStar):
    def __init__(self, problem: Problem, heuristic: Heuristic, jumps: Jumps) -> None: ...

class ThetaStar(BatchedAStar):
    def __init__(self, problem: Problem, heuristic: Heuristic, disc: Disc, exact: bool) -> None: ...

class Polyline:
    def __init__(self, disc: Disc, points: NDArray[np.float64]) -> None: ...
    def points(self) -> NDArray[np.float64]: ...
    def drop_vertices(self, slack: float = ...) -> None: ...
    def cut_corners(self, least_turn: float, slack: float = ...) -> None: ...

class Obstacles:
    nbytes: int
    def __init__(self, solid: NDArray[np.bool_]) -> None: ...

class Footprint:
    reach: float
    def __init__(
        self, obstacles: Obstacles, corners: NDArray[np.float64], radius: float
    ) -> None: ...
    def fits(self, x: float, y: float, yaw: float) -> bool: ...
    def cells_under(
        self, x: float, y: float, yaw: float
    ) -> tuple[NDArray[np.intp], NDArray[np.float64]]: ...

class Curves:
    def __init__(self, reverse_penalty: float) -> None: ...
    def between(
        self, start: tuple[float, ...], end: tuple[float, ...], radius: float, reverses: bool
    ) -> list[list[tuple[float, float]]]: ...

class Vehicle:
    stop_cost: float
    def __init__(
        self,
        graph: GridGraph,
        body: Footprint,
        step: float,
        radius: float,
        reverse_penalty: float,
        snug: bool,
    ) -> None: ...
    def can_drive(self, poses: NDArray[np.float64]) -> bool: ...

class Course:
    cost: float
    def __init__(
        self,
        vehicle: Vehicle,
        start: tuple[float, ...],
        gear: int = ...,
        moves: Iterable[tuple[float, float]] = ...,
    ) -> None: ...
    @staticmethod
    def through(vehicle: Vehicle, poses: NDArray[np.float64], gear: int = ...) -> Course: ...
    @staticmethod
    def joining(
        vehicle: Vehicle, start: tuple[float, ...], end: tuple[float, ...], before: int, beyond: int
    ) -> tuple[Course, float] | None: ...
    def costs(self) -> NDArray[np.float64]: ...
    def shortened(self, span: float, free_start: bool, free_end: bool) -> Course: ...
    def poses(self) -> NDArray[np.float64]: ...

class CoarseFlood(BatchedAStar):
    def __init__(
        self, graph: GridGraph, scale: float, workspace: Workspace, source: int, target: int
    ) -> None: ...

class PoseTree:
    is_spent: bool
    furthest: tuple[float, float]
    def __init__(self, direction: int, roots: NDArray[np.float64], flood: CoarseFlood) -> None: ...
    def poses(self) -> NDArray[np.float64]: ...

class HybridAStar:
    expanded: int
    cost: float
    def __init__(
        self,
        vehicle: Vehicle,
        forward: PoseTree,
        backward: PoseTree,
        weight: float,
        level: int,
        limit: int,
        recorder: Recorder | None = ...,
    ) -> None: ...
    def advance(self, work: int) -> bool: ...
    def course(self) -> tuple[Course, int, int]: ...

def segment_costs(graph: GridGraph, points: NDArray[np.float64]) -> NDArray[np.float64]: ...
def cells_along(graph: GridGraph, points: ArrayLike) -> NDArray[np.intp]: ...
def grow_corridor(
    ground: NDArray[np.bool_], chain: NDArray[np.intp], width: int
) -> NDArray[np.int32]: ...
def find_moves(
    bordered: NDArray[np.uint8], moves: NDArray[np.uint16], allow_unknown: bool, window: _Window
) -> None: ...
def changed_windows(
    old: NDArray[np.uint8], new: NDArray[np.uint8], within: _Window, gap: int = ...
) -> list[_Window]: ...
def dilate(solid: NDArray[np.bool_], heights: NDArray[np.int16]) -> NDArray[np.bool_]: ...
def squared_clearance(obstacles: NDArray[np.bool_], reach: int) -> NDArray[np.int32]: ...
def label_runs(edges: NDArray[np.intp], stride: int) -> NDArray[np.int32]: ...
def fill_runs(runs: NDArray[np.intp], cells: NDArray[np.uint8]) -> None: ...

"""Which goals have a tree, and when one is worth building."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager

from grid_planner.graph.deadline import Deadline
from grid_planner.graph.goal_tree import GoalTree
from grid_planner.kernels import GridGraph
from grid_planner.search.workspaces import WorkspacePool

KEPT = 2  # Trees, for the newest goals, if there is room.
# Expansions that the replans to one goal may take before it gets a tree. Old landmarks mostly do as
# well as one, once the robot has passed what has changed.
PATIENCE, PATIENCE_WITH_LANDMARKS = 2**15, 2**18
MOST_GOALS = 64  # Whose expansions are counted.


class GoalTrees:
    """All the snapshots of a map share one, from any thread. Goals are indices of the graph."""

    def __init__(self, workspaces: WorkspacePool) -> None:
        self._workspaces = workspaces
        self._trees: list[GoalTree] = []  # The newest first. It is replaced, and never changed.
        self._is_paused = False
        self._spent: dict[int, int] = {}

    def find(self, graph: GridGraph, goal: int) -> GoalTree | None:
        for tree in self._trees:
            if tree.serves(graph, goal):
                return tree
        return None

    def note_search(self, goal: int, expanded: int) -> None:
        """Count a replan that had no tree."""
        if len(self._spent) > MOST_GOALS:
            self._spent = {}
        self._spent[goal] = self._spent.get(goal, 0) + expanded

    def is_due(self, goal: int, has_landmarks: bool) -> bool:
        patience = PATIENCE_WITH_LANDMARKS if has_landmarks else PATIENCE
        return self._spent.get(goal, 0) > patience and not self._is_paused

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Drop the trees, and build none meanwhile, so that their memory can go to tables."""
        self._trees, self._is_paused = [], True
        try:
            yield
        finally:
            self._is_paused = False

    def build(
        self, graph: GridGraph, start: int, goal: int, deadline: Deadline, room: int = 1
    ) -> GoalTree:
        """A route must join the two. `room` is how many trees fit, this one included."""
        self._trees = self._trees[: min(room, KEPT) - 1]
        workspace = self._workspaces.take()
        tree = GoalTree(graph, start, goal, deadline, workspace)
        # Memory that has been used before is several times faster to search in than new pages.
        weakref.finalize(tree, self._workspaces.put_back, workspace).atexit = False
        self._trees = [tree, *self._trees][:KEPT]
        self._spent.pop(goal, None)
        return tree

"""Searching again for the same goal, with what earlier maps have taught."""

import math

from grid_planner.graph.deadline import Deadline
from grid_planner.graph.goal_tree import GoalTree
from grid_planner.graph.tables import Landmarks
from grid_planner.grid import Cell
from grid_planner.search.cell_ends import index_of
from grid_planner.search.searcher import Guide, Search, Searcher


def search_again(
    searcher: Searcher, start: Cell, goal: Cell, deadline: Deadline, ceiling: float = math.inf
) -> tuple[Searcher, Search]:
    """`Searcher.search` with the best guide that there is, and the searcher that ran."""
    if not searcher.takes_guide:
        return searcher, searcher.search(start, goal, deadline, None, ceiling)
    if guide := _guide(searcher, start, goal, deadline):
        searcher = searcher.guided(guide, guide.shortcuts(searcher.graph))
    search = searcher.search(start, goal, deadline, None, ceiling)
    if isinstance(guide, GoalTree):
        guide.note_search(search.expanded, len(search.cells))
    else:
        searcher.goal_trees.note_search(searcher.graph.cell(*goal), search.expanded)
    return searcher, search


def is_undercut(
    searcher: Searcher, start: Cell, goal: Cell, ceiling: float, deadline: Deadline
) -> bool:
    """Whether some route between two cells costs less than this, for a searcher that `mends`."""
    dx, dy = abs(goal[0] - start[0]), abs(goal[1] - start[1])
    if max(dx, dy) + (math.sqrt(2) - 1) * min(dx, dy) >= ceiling:
        return False  # Not even on an empty map.
    return search_again(searcher, start, goal, deadline, ceiling)[1].cost < ceiling


def _guide(searcher: Searcher, start: Cell, goal: Cell, deadline: Deadline) -> Guide | None:
    """The goal's tree, or else landmarks that no longer hold. Those that hold need no help."""
    graph, trees = searcher.graph, searcher.goal_trees
    target = index_of(graph, "goal", goal)
    if (tree := trees.find(graph, target)) or searcher.usable_tables.nbytes:
        return tree
    landmarks = searcher.tables.get(Landmarks)
    if landmarks and not landmarks.serves(graph):
        landmarks = None
    if not (searcher.room_for_trees and trees.is_due(target, landmarks is not None)):
        return landmarks
    source = index_of(graph, "start", start)
    searcher.check_regions(start, goal)
    return trees.build(graph, source, target, deadline, searcher.room_for_trees)

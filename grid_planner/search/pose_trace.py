"""The record of a search over poses, in the form that every picture is drawn from."""

import numpy as np

from grid_planner.algorithms import ALGORITHMS
from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats, Ints
from grid_planner.kernels import Recorder
from grid_planner.search.pose_searcher import PoseProblem, PoseSearcher
from grid_planner.search.stuck import failure
from grid_planner.search.trace import NEVER, Events, Trace, Tree


def cells_of(poses: Floats) -> Ints:
    """The (column, row) cells that a path's poses lie in, one after another."""
    cells = poses[:, :2].astype(np.intp)
    moved = np.ones(len(cells), bool)
    moved[1:] = (cells[1:, 0] != cells[:-1, 0]) | (cells[1:, 1] != cells[:-1, 1])
    return cells.compress(moved, axis=0)


def trace_poses(
    searcher: PoseSearcher,
    problem: PoseProblem,
    deadline: Deadline,
    known: tuple[Floats, float] | None = None,
) -> Trace:
    """Search, and record the last level. Raises `NoPath`, unless a path and cost are `known`.

    Only poses that were closed are in it: the others were never checked against the obstacles.
    """
    recorders: list[Recorder] = []
    outcome = searcher.search(problem, deadline, recorders)
    if outcome and outcome.course and known is None:
        known = outcome.course.poses(), outcome.course.cost
    if outcome is None or known is None:
        raise failure(searcher, problem, outcome)
    trees = outcome.forward.poses(), outcome.backward.poses()
    count = 2 * max(map(len, trees))
    every = np.zeros((count, 3))
    for odd, own in enumerate(trees):
        every[odd : 2 * len(own) : 2] = own
    nodes, parents, _, g, h, step, _ = recorders[-1].events(count)
    closing = np.zeros(count, np.int32)
    closing[nodes] = step - 1
    poses, parents = every[nodes], closing[parents]
    path, cost = known
    tree = Tree(poses, parents.astype(np.intp), path, searcher.corners)

    # Events have a single root, so every other root takes the first as its parent.
    parents = np.where(parents == step - 1, np.int32(0), parents)
    cells = poses[:, :2].astype(np.int32)
    closed = Events(step, np.full_like(step, NEVER), cells, cells[parents], g, h)
    opening = parents + (step > 1)
    opened = Events(opening, step, cells, cells[parents], g, h)[np.argsort(opening, kind="stable")]
    algorithm = ALGORITHMS["hybrid_astar"]
    return Trace(algorithm, opened, closed, cells_of(path), cost, searcher.costmap, tree)

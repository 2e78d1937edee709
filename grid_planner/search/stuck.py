"""Why a search over poses found no path."""

import math
from dataclasses import replace
from functools import cached_property

from grid_planner.errors import NoPath, Timeout
from grid_planner.graph.deadline import Deadline
from grid_planner.grid import Floats, cell_of, place
from grid_planner.search.explain import GOAL, Disconnected
from grid_planner.search.pose_searcher import Outcome, PoseProblem, PoseSearcher


class Stuck(NoPath):
    """The inscribed disc can reach the goal, but the search found no way for the vehicle.

    Whether reversing would help takes another search, which runs when the message is first read.

    Attributes:
        position: Where the search got stuck, in metres.
    """

    def __init__(
        self, searcher: PoseSearcher, problem: PoseProblem, outcome: Outcome, name: str
    ) -> None:
        super().__init__()
        self._searcher, self._problem, self._name = searcher, problem, name
        self._expanded = outcome.expanded
        # Blame the end whose tree ran out of moves, and otherwise the start.
        self._at_goal = outcome.backward.is_spent and not outcome.forward.is_spent
        tree = outcome.backward if self._at_goal else outcome.forward
        self._is_spent = tree.is_spent
        root = (problem.goals if self._at_goal else problem.starts)[0, :2]
        room = 2 * (searcher.radius + searcher.body.reach)
        self._is_at_end = tree.is_spent and math.dist(tree.furthest, root) < room
        point = root if self._is_at_end else tree.furthest
        self.position: Floats = searcher.costmap.grid.to_metres(point)

    def __str__(self) -> str:
        return self.cause() + self._explanation

    def __repr__(self) -> str:
        return f"NoPath({str(self)!r})"

    @cached_property
    def _explanation(self) -> str:
        where, name = place(self.position), self._name
        if not self._is_at_end:
            reason = f"the gap near {where} is too narrow for the body, or has no room to turn in"
            reason = reason if name == GOAL else f"{name} cannot be reached: {reason}"
        elif self._at_goal:
            reason = f"there is no room to turn into the pose of {name} {where}"
        else:
            reason = f"there is no room to turn at {where}, on the way to {name}"
        how = "with no move left to try" if self._is_spent else f"after {self._expanded:,} poses"
        return (
            f"{reason}{self._on_reversing()}. The search gave up {how}, "
            "which does not prove that there is no way"
        )

    def _on_reversing(self) -> str:
        if self._searcher.settings.allow_reverse:
            return ", even in reverse"
        problem = replace(self._problem, limit=self._problem.limit // 3)
        try:
            deadline = Deadline(self._searcher.settings.max_planning_time)
            outcome = self._searcher.reversing().search(problem, deadline)
        except Timeout:
            return ""
        if outcome and outcome.course:
            return "; reversing would help, so set allow_reverse if the robot can"
        return "; reversing did not help"


def failure(
    searcher: PoseSearcher, problem: PoseProblem, outcome: Outcome | None, name: str = GOAL
) -> NoPath:
    """The error for a search that found no course. `name` is what to call the goal."""
    costmap = searcher.costmap
    start, goal = (
        costmap.nearest_passable(ends[0, :2], searcher.body.reach + 2)
        for ends in (problem.starts, problem.goals)
    )
    if len(start) and len(goal):
        here, there = (costmap.regions.of(costmap.index(*cells[0])) for cells in (start, goal))
        if here != there:
            return Disconnected(costmap, cell_of(start[0]), cell_of(goal[0]), name)
    if outcome is None:
        return NoPath(f"the gap between the start and {name} is too narrow for the body")
    return Stuck(searcher, problem, outcome, name)

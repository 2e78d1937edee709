"""A request together with how it went, for whatever shows or compares results."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import Event
from typing import Any

import numpy as np

from grid_planner.algorithms import ALGORITHMS
from grid_planner.costmap import OBSTACLE
from grid_planner.errors import PlanningError
from grid_planner.planner import Plan, Planner, Pose
from grid_planner.search.trace import Trace

LARGEST_TRACE = 20_000_000  # Expansions. Recording takes about 200 bytes for each.


@dataclass(frozen=True, eq=False)
class Attempt:
    planner: Planner
    start: Pose
    goal: Pose
    via: Sequence[Pose]
    result: Plan | PlanningError

    @classmethod
    def run(
        cls, planner: Planner, start: Pose, goal: Pose, via: Sequence[Pose] = (), **options: Any
    ) -> "Attempt":
        """The options are those of `Planner.plan`."""
        try:
            return cls(planner, start, goal, via, planner.plan(start, goal, via=via, **options))
        except PlanningError as error:
            # A traceback would tie the error, and with it a whole map, into a reference cycle.
            return cls(planner, start, goal, via, error.with_traceback(None))

    @property
    def plan(self) -> Plan | None:
        return self.result if isinstance(self.result, Plan) else None

    @property
    def title(self) -> str:
        return ALGORITHMS[self.planner.settings.algorithm].title

    @property
    def summary(self) -> str:
        """The figures of the plan, or why there is none."""
        if isinstance(self.result, PlanningError):
            return f"{self.result.code}: {self.result}"
        plan = self.result
        return (
            f"{plan.length:.2f} m, cost {plan.cost:.1f}, {plan.expanded:,} expanded, "
            f"{plan.seconds * 1000:.1f} ms"
        )

    def trace(self, cancel: Event | None = None) -> Trace | None:
        """The plan's search, run again and recorded, unless it is too large."""
        if self.plan is None or self.plan.expanded > LARGEST_TRACE:
            return None
        start, goal = self.plan.search.cells[[0, -1]].tolist()
        return self.planner.trace(start, goal, cancel=cancel)

    @cached_property
    def clearance(self) -> float | None:
        """The least distance in metres from a pose to an obstacle's centre, if there are both."""
        from scipy.spatial import cKDTree  # Slow to import, and seldom needed.

        solid = self.planner.costmap.bordered == OBSTACLE
        inner = solid[:-2, 1:-1] & solid[2:, 1:-1] & solid[1:-1, :-2] & solid[1:-1, 2:]
        surface = np.argwhere(solid[1:-1, 1:-1] & ~inner)[:, ::-1]
        if self.plan is None or not len(surface):
            return None
        poses = cKDTree(self.plan.poses[:, :2])
        obstacles = self.planner.grid.centres(surface)
        bound = np.hypot(*(obstacles - self.plan.poses[0, :2]).T).min()
        return float(min(poses.query(obstacles, distance_upper_bound=bound)[0].min(), bound))


def compare(planner: Planner, start: Pose, goal: Pose, **options: Any) -> list[Attempt]:
    """The same request under every algorithm."""
    attempts = []
    for name in ALGORITHMS:
        variant = copy.copy(planner)
        variant.update(algorithm=name)
        attempts.append(Attempt.run(variant, start, goal, **options))
    return attempts

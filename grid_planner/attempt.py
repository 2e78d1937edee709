"""A request together with how it went, for whatever shows or compares results."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Event

from grid_planner.algorithms import ALGORITHMS
from grid_planner.errors import PlanningError, detached
from grid_planner.path.shape import lengths
from grid_planner.query import Plan, Query
from grid_planner.search.trace import Trace
from grid_planner.snapshot import Snapshot

LARGEST_TRACE = 20_000_000  # Expansions. Recording takes about 200 bytes for each.


@dataclass(frozen=True, eq=False)
class Attempt:
    """A query, the snapshot that answered it (with the query's overrides), and the answer."""

    snapshot: Snapshot
    query: Query
    result: Plan | PlanningError

    @classmethod
    def run(cls, snapshot: Snapshot, query: Query, cancel: Event | None = None) -> "Attempt":
        """Plan, and keep a `PlanningError` as the result. Raises `InputError`."""
        snapshot = snapshot.overridden(query.overrides)
        try:
            return cls(snapshot, query, snapshot.plan(query, cancel))
        except PlanningError as error:
            return cls(snapshot, query, detached(error))

    @property
    def plan(self) -> Plan | None:
        return self.result if isinstance(self.result, Plan) else None

    @property
    def title(self) -> str:
        return ALGORITHMS[self.snapshot.settings.algorithm].title

    @property
    def summary(self) -> str:
        """The figures of the plan, or why there is none."""
        if isinstance(self.result, PlanningError):
            return f"{self.result.code}: {self.result}"
        plan = self.result
        smoothed = f"smoothed to {plan.length:.2f} m, " if self.smoothed else ""
        return (
            f"{self.searched_length:.2f} m, cost {plan.cost:.1f}, {smoothed}"
            f"{plan.expanded:,} expanded, {plan.seconds * 1000:.1f} ms"
        )

    @property
    def smoothed(self) -> bool:
        """Whether there is a plan whose poses leave the path that the search found."""
        return bool(self.plan and self.snapshot.settings.smooth and not self.plan.has_headings)

    @property
    def searched_length(self) -> float:
        """The metres of the path whose cost the plan gives, which is the one before smoothing."""
        assert self.plan
        if not self.smoothed:
            return self.plan.length
        return float(lengths(self.snapshot.grid.centres(self.plan.cells)).sum())

    def trace(self, cancel: Event | None = None) -> Trace | None:
        """The plan's search, run again and recorded, unless it is too large."""
        if self.plan is None or self.plan.expanded > LARGEST_TRACE:
            return None
        return self.snapshot.retrace(self.plan, cancel)

    @cached_property
    def clearance(self) -> float | None:
        """The least distance in metres from the path to anything solid, if there are both."""
        return self.snapshot.clearance(self.plan) if self.plan else None


def compare(
    snapshot: Snapshot,
    query: Query,
    cancel: Event | None = None,
    algorithms: Iterable[str] | None = None,
) -> list[Attempt]:
    """The same query under each of these algorithms, or under all, planned afresh."""
    queries = (
        replace(query, previous=None, overrides={**query.overrides, "algorithm": name})
        for name in algorithms or ALGORITHMS
    )
    return [Attempt.run(snapshot, each, cancel) for each in queries]

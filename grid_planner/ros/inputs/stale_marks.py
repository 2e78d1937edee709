"""Forgetting marks that cut a goal off. No scan clears a mark that is out of its sight."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import replace
from threading import Event, Lock

from grid_planner.attempt import Attempt
from grid_planner.errors import Cancelled, GoalOccupied, NoPath, detached
from grid_planner.layers import LayeredSnapshot
from grid_planner.query import Query
from grid_planner.ros.inputs.snapshots import SnapshotBuilder
from grid_planner.snapshot import Snapshot

GOALS_KEPT = 64  # How many goals are remembered as having forgotten marks already.


class StaleMarks:
    """Each goal may forget once, or a robot would go back and forth between two closed doors."""

    def __init__(self, snapshots: SnapshotBuilder, warn: Callable[[str], None]) -> None:
        self._snapshots, self._warn = snapshots, warn
        self._spent: deque[Hashable] = deque(maxlen=GOALS_KEPT)
        self._lock = Lock()

    def plan(self, snapshot: Snapshot, query: Query, goal: Hashable, cancel: Event) -> Attempt:
        """`Attempt.run`, which forgets the marks that are out of sight if that opens a way.

        `goal` is the same for every query to one goal. For workers.
        """
        attempt = Attempt.run(snapshot, query, cancel)
        if not isinstance(attempt.result, NoPath | GoalOccupied) or goal in self._spent:
            return attempt
        if not (isinstance(snapshot, LayeredSnapshot) and snapshot.layers.marks):
            return attempt
        with self._snapshots.editing() as store:
            stale = store.marks_out_of_sight(query.start)
        without = snapshot.updated(marks=snapshot.layers.marks.without(stale))
        if not (stale and Attempt.run(without, query, cancel).plan):
            return attempt
        with self._lock, self._snapshots.editing() as store:
            if cancel.is_set() or goal in self._spent:
                return attempt
            self._spent.append(goal)
            count, revision = store.forget_marks(stale), store.revision
        note = f"scanned obstacles closed the way, so {count:,} cells out of sight were forgotten"
        self._warn(note)

        try:
            newest = self._snapshots.wait_for(revision, cancel).snapshot
        except Cancelled as error:
            return replace(attempt, result=detached(error))
        attempt = Attempt.run(newest or snapshot, query, cancel)
        if plan := attempt.plan:
            attempt = replace(attempt, result=replace(plan, notes=[*plan.notes, note]))
        return attempt

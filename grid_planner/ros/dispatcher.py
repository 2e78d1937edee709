"""Feeding events to the tracker, and carrying out its effects."""

import threading
import time
from functools import partial
from itertools import count

from grid_planner.attempt import Attempt
from grid_planner.errors import printable
from grid_planner.ros.inputs.snapshots import SnapshotBuilder
from grid_planner.ros.inputs.stale_marks import StaleMarks
from grid_planner.ros.outputs.path import PathPublisher
from grid_planner.ros.outputs.reporter import Reporter
from grid_planner.ros.support.threads import Worker
from grid_planner.saved import SavedRequest
from grid_planner.tracking import events as ev
from grid_planner.tracking.errors import InternalError
from grid_planner.tracking.settings import TrackingSettings
from grid_planner.tracking.status import Status
from grid_planner.tracking.tracker import Tracker


class Dispatcher:
    """Any thread may dispatch, so a path is published by the very thread that found it.

    A lock covers each step of the tracker together with its effects, so paths go out in the order
    in which they were decided.
    """

    def __init__(
        self,
        settings: TrackingSettings,
        snapshots: SnapshotBuilder,
        paths: PathPublisher,
        reporter: Reporter,
    ) -> None:
        self._tracker = Tracker(settings)
        self._snapshots, self._paths, self._reporter = snapshots, paths, reporter
        self._marks = StaleMarks(snapshots, reporter.warn)
        self._lock = threading.RLock()
        self._requests = count(1)
        self._reported = self._tracker.status
        self.last_request: SavedRequest | None = None  # For `~/save_request`.
        self._stopped = False
        self._cancel_search = threading.Event()
        self._searcher = Worker("search", self.fault)
        self._explainer = Worker("explain", reporter.exception)

    def next_request(self) -> int:
        """The number for a new goal, cancel or action."""
        return next(self._requests)

    def dispatch(self, *events: ev.Event) -> None:
        """Hand the tracker these events, and before them the newest map."""
        with self._lock:
            if self._stopped:
                return
            if (latest := self._snapshots.latest) is not self._tracker.revision:
                events = ev.MapChanged(latest), *events
            try:
                self._step(*events)
            except Exception as error:
                self.fault(error)

    def fault(self, error: Exception) -> None:
        """Report an exception that leaves the path unwatched, drop the goal, and empty the path."""
        self._reporter.exception(error)
        with self._lock:
            self._step(ev.Fault(InternalError.of(error)))

    def cancel(self, reason: str) -> bool:
        """Drop the goal and empty the path. Returns whether there was a goal."""
        with self._lock:
            had_goal = self._tracker.has_goal
            self.dispatch(ev.Cancel(self.next_request(), reason))
            return had_goal

    def finish_action(self, done: ev.ActionDone) -> bool:
        """Dispatch an action's result. Returns whether the status now tells of it."""
        with self._lock:
            before = self._tracker.status
            self.dispatch(done)
            return self._tracker.owner == done.request and self._tracker.status is not before

    def last_attempt(self) -> tuple[Status, tuple[Attempt, str] | None]:
        """The status, with the last search that was reported and its frame."""
        with self._lock:
            return self._tracker.status, self._tracker.last_attempt

    def wait_for_search(self, seconds: float) -> None:
        self._searcher.wait(seconds)

    def stop(self) -> None:
        """Empty the path, since nothing will watch it any more, and take no further events."""
        with self._lock:
            if self._tracker.path or self._tracker.has_goal:
                self.cancel("the planner has shut down")
            self._stopped = True
            self._cancel_search.set()

    def close(self) -> None:
        self._searcher.close()
        self._explainer.close()

    def _step(self, *events: ev.Event) -> None:
        tracker, reported = self._tracker, self._tracker.last_attempt
        for event in events:
            if isinstance(event, ev.ActionDone) and isinstance(event.result, Attempt):
                self.last_request = SavedRequest.of(event.result, event.frame)
        for effect in tracker.handle(time.monotonic(), *events):
            match effect:
                case ev.Publish(plan, frame):
                    self._paths.publish(plan, frame)
                case ev.StartSearch():
                    self._cancel_search = threading.Event()
                    self._searcher.submit(partial(self._search, effect, self._cancel_search))
                case ev.StopSearch():
                    self._cancel_search.set()
                case ev.Explain():
                    self.last_request = SavedRequest.of(effect.attempt, tracker.status.frame)
                    self._explainer.submit(partial(self._explain, effect))
                case ev.Warn(message):
                    self._reporter.warn(message)
        if tracker.last_attempt and tracker.last_attempt is not reported:
            self.last_request = SavedRequest.of(*tracker.last_attempt)
        if tracker.status is not self._reported:
            self._reported = tracker.status
            self._reporter.status(tracker.status, tracker.replays)

    def _search(self, search: ev.StartSearch, cancel: threading.Event) -> None:
        attempt = self._marks.plan(search.snapshot, search.query, search.request, cancel)
        self.dispatch(ev.Searched(search.number, attempt))

    def _explain(self, explain: ev.Explain) -> None:
        message = printable(explain.attempt.result)
        self.dispatch(ev.Explained(explain.number, explain.attempt, message))

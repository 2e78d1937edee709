"""What Nav2's requests have in common, whether they come as actions or through the plugin."""

import time
from functools import partial
from importlib import import_module
from threading import Event

from grid_planner.errors import printable
from grid_planner.query import Plan
from grid_planner.ros.dispatcher import Dispatcher
from grid_planner.ros.outputs.reporter import Reporter
from grid_planner.ros.support.threads import Worker
from grid_planner.search.explain import Disconnected
from grid_planner.search.stuck import Stuck
from grid_planner.tracking.events import ActionDone, Failure

ROUTES_KEPT = 64  # The plugin is asked for each leg of a route through poses as a goal of its own.
REASON_WAIT = 0.1  # Seconds. The robot drives on along its old path until it hears of a failure.
REASON_PENDING = "there is no path; grid_planner's log will say why"
SLOW_TO_EXPLAIN = Disconnected, Stuck  # Their messages take another search.


class KeptRoutes:
    """The last plan to each recent goal, so that repeated requests keep their side."""

    def __init__(self) -> None:
        self._plans: dict[object, Plan] = {}

    def get(self, goal: object) -> Plan | None:
        return self._plans.get(goal)

    def put(self, goal: object, plan: Plan | None) -> None:
        """Remember a plan, or forget the goal if it has none."""
        self._plans.pop(goal, None)
        if plan:
            self._plans[goal] = plan
        if len(self._plans) > ROUTES_KEPT:
            del self._plans[next(iter(self._plans))]


class Failures:
    """Gives the reason for a failure, without letting a slow one hold back the answer."""

    def __init__(self, dispatcher: Dispatcher, reporter: Reporter) -> None:
        self._dispatcher, self._reporter = dispatcher, reporter
        self._worker = Worker("reasons", reporter.exception)

    def warm_up(self) -> None:
        """Import what a blocked goal needs. The robot would drive on for the second it takes."""
        self._worker.submit(_import_scipy)

    def reason(self, error: Failure) -> str:
        """The error's message, or `REASON_PENDING` if that takes too long to work out."""

        def work_out() -> None:
            reason = printable(error)  # The error keeps it, so the next reading is quick.
            known.set()
            if time.monotonic() >= deadline:  # By now, a newer request may have the status.
                self._reporter.warn(f"why a request had no path: {reason}")

        if isinstance(error, SLOW_TO_EXPLAIN):
            known, deadline = Event(), time.monotonic() + REASON_WAIT
            self._worker.submit(work_out)
            if not known.wait(REASON_WAIT):
                return REASON_PENDING
        return printable(error)

    def report(self, done: ActionDone, error: Failure) -> None:
        """Tell the tracker, and see that the reason reaches the log, where Humble's users look."""
        if self._dispatcher.finish_action(done):
            return
        warn = partial(self.warn, error, done.by_plugin)
        if isinstance(error, SLOW_TO_EXPLAIN):
            self._worker.submit(warn)
        else:
            warn()

    def warn(self, error: Failure, by_plugin: bool = False) -> None:
        what = "the plugin's request" if by_plugin else "an action"
        self._reporter.warn(f"{what} failed: {error.code}: {printable(error)}")

    def close(self) -> None:
        self._worker.close()


def _import_scipy() -> None:
    import_module("scipy.ndimage")

"""The node's end of the Nav2 plugin, whose other end is nav2_plugin/src/planner.cpp."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Lock
from typing import Any

from rclpy.node import Node
from std_msgs.msg import Float64MultiArray, UInt8MultiArray

from grid_planner.attempt import Attempt
from grid_planner.errors import InputError, PlanningError, detached, printable
from grid_planner.grid import Floats
from grid_planner.query import Query
from grid_planner.ros.dispatcher import Dispatcher
from grid_planner.ros.inputs.snapshots import SnapshotBuilder
from grid_planner.ros.outputs.reporter import Reporter
from grid_planner.ros.servers import plugin_messages as messages
from grid_planner.ros.servers.nav2 import Failures, KeptRoutes
from grid_planner.ros.support.threads import HEAD_START, Worker
from grid_planner.ros.support.topics import LATCHED, advertise, subscribe
from grid_planner.settings import Settings
from grid_planner.tracking.errors import InternalError
from grid_planner.tracking.events import ActionDone, Failure

OVERTIME = 10  # Seconds past `max_planning_time` after which a request is given up as stuck.
NAVFN_ONLY = {"use_astar"}  # Left over in most parameter files, and not worth a warning.


@dataclass(eq=False)
class _Open:
    """A request that has not been answered. `number` is the tracker's."""

    id: str
    number: int
    deadline: float = float("inf")
    cancel: Event = field(default_factory=Event)


class PluginServer:
    """Plans each request on the costmap and the footprint that came with it.

    That costmap has a store of its own, so nothing that arrives on a topic can get into it.
    planner_server makes one request at a time, so a new one ends the one before. `on_use` is called
    at the first costmap. The public methods are for the executor's thread.
    """

    def __init__(
        self,
        node: Node,
        settings: Settings,
        dispatcher: Dispatcher,
        failures: Failures,
        reporter: Reporter,
        on_use: Callable[[], None],
    ) -> None:
        self._dispatcher, self._failures, self._reporter = dispatcher, failures, reporter
        self._log, self._on_use = node.get_logger(), on_use
        self.in_use = False
        self._node_settings = self._settings = settings
        self._given: object = None  # The plugin's settings and footprint that are in `_settings`.
        self._snapshots = SnapshotBuilder(settings, lambda: None, reporter.exception)
        self._held = ""  # The id of the request whose costmap is in the store.
        self._routes = KeptRoutes()
        self._open: _Open | None = None
        self._newest = ""  # The id of the last request,
        self._last_answer: Float64MultiArray | None = None  # and what it was told.
        # The plugin keeps only the newest message, so "working" must never follow an answer.
        self._answering = Lock()
        self._worker = Worker("plugin", reporter.exception)
        self._answers = advertise(node, Float64MultiArray, "~/plugin/answer", LATCHED)
        subscribe(node, UInt8MultiArray, "~/plugin/request", self._on_message, LATCHED)

    def configure(self, settings: Settings) -> None:
        """Take the node's settings, from the next request on."""
        self._node_settings, self._given = settings, None

    def tick(self) -> None:
        """Call often. The plugin takes silence to mean that the node has died."""
        if (request := self._open) and time.monotonic() > request.deadline:
            self._answer(request, "timeout", f"it ran {OVERTIME} s past max_planning_time")
        elif request:
            self._answer(request, "working")

    def stop(self) -> None:
        if request := self._open:
            self._answer(request, "shutting_down", "the planner is shutting down")

    def close(self) -> None:
        self.stop()
        self._worker.close()
        self._snapshots.close()

    def _on_message(self, message: UInt8MultiArray) -> None:
        try:
            fields = messages.read_fields(message)
        except InputError as error:
            self._reporter.warn(f"the plugin's message was refused: {error}")
            return
        name = printable(fields.get("id", ""))
        with self._answering:
            if name and name == self._newest:  # The plugin repeats itself while it hears nothing.
                if not self._open and self._last_answer:
                    self._answers.publish(self._last_answer)
                return
            if self._open and fields.get("close", self._open.id) == self._open.id:
                self._open.cancel.set()
                self._open = None
            if "close" in fields:
                return
            self._newest, self._last_answer = name, None
            self._open = request = _Open(name, self._dispatcher.next_request())
        try:
            self._begin(request, messages.read_request(fields, message.data))
        except Exception as error:
            self._refuse(request, error)

    def _begin(self, request: _Open, asked: messages.PluginRequest) -> None:
        held, self._held = self._held, ""  # Until all of the change is in the store.
        if asked.base and asked.base != held:
            self._answer(request, "resend")
            return
        self._take_settings(asked.settings, asked.footprint)
        store = self._snapshots.store
        if asked.whole or asked.patches:
            with self._snapshots.editing():
                if asked.whole:
                    store.set_map(asked.whole, asked.frame)
                for patch in asked.patches:
                    store.add_patch(patch)
        if store.lost_patches:
            self._answer(request, "resend")
            return
        self._held = request.id
        request.deadline = time.monotonic() + self._settings.max_planning_time + OVERTIME
        self._worker.submit(partial(self._plan, request, asked, store.revision, self._routes))
        if not self.in_use:
            self.in_use = True
            self._on_use()
        self._worker.wait(2 * HEAD_START)  # For the snapshot, and for the search.

    def _take_settings(self, given: dict[str, Any], footprint: list[list[float]]) -> None:
        if self._given == (given, footprint):
            return
        known = {name: value for name, value in given.items() if name in Settings.options()}
        settings = self._node_settings.changed(
            **known | {"map_type": "costmap", "footprint": footprint, "unknown_margin": 0}
        )
        with self._snapshots.editing() as store:
            store.configure(settings)
        self._settings, self._given, self._routes = settings, (given, footprint), KeptRoutes()
        if ignored := sorted(given.keys() - known.keys() - NAVFN_ONLY):
            names = printable(", ".join(ignored))
            self._log.warning(f"the plugin's parameters {names} are not settings, and are ignored")

    def _plan(
        self, request: _Open, asked: messages.PluginRequest, revision: int, routes: KeptRoutes
    ) -> None:
        """On the worker's thread. Only a later request changes the store, and it cancels this."""
        start, *stops = asked.poses
        goal = stops[-1][:2], asked.frame
        try:
            latest = self._snapshots.wait_for(revision, request.cancel)
            if latest.snapshot is None:
                self._held = ""
                raise latest.error or InternalError("the costmap is missing")
            attempt = Attempt.run(
                latest.snapshot, Query(start, stops, routes.get(goal)), request.cancel
            )
        except Exception as error:
            self._refuse(request, error)
            return
        done = ActionDone(request.number, attempt, asked.frame, by_plugin=True)
        if isinstance(result := attempt.result, PlanningError):
            if self._fail(request, done, result):
                routes.put(goal, None)
        elif self._answer(request, "ok", poses=result.poses):
            routes.put(goal, result)
            self._dispatcher.dispatch(done)

    def _refuse(self, request: _Open, error: Exception) -> None:
        if not isinstance(error, PlanningError | InputError):
            self._reporter.exception(error)
            error = InternalError.of(error)
        frame = self._snapshots.store.frame
        done = ActionDone(request.number, detached(error), frame, by_plugin=True)
        self._fail(request, done, error)

    def _fail(self, request: _Open, done: ActionDone, error: Failure) -> bool:
        if was_open := self._answer(request, error.code, self._failures.reason(error)):
            self._failures.report(done, error)
        return was_open

    def _answer(
        self, request: _Open, code: str, reason: str = "", poses: Floats | None = None
    ) -> bool:
        """Returns whether the request was still open. Any code but "working" ends it."""
        with self._answering:
            if request is not self._open:
                return False
            self._last_answer = messages.answer(request.id, code, reason, poses)
            self._answers.publish(self._last_answer)
            if code != "working":
                request.cancel.set()
                self._open = None
            return True

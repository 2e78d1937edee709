"""Where results go: the path first, and then the log, the diagnostics and the markers."""

from functools import partial
from threading import Event, Lock

import numpy as np
from nav_msgs.msg import Path
from rclpy.node import Node
from std_msgs.msg import Header

from grid_planner.attempt import Attempt
from grid_planner.errors import PlanningError, printable
from grid_planner.query import Plan
from grid_planner.ros import wire
from grid_planner.ros.display import Display
from grid_planner.ros.status import Status
from grid_planner.ros.threads import Inbox, Lane
from grid_planner.ros.topics import LATCHED

NO_POSES = np.empty((0, 3))


class Outlet:
    def __init__(self, node: Node, inbox: Inbox, status: Status, display: Display) -> None:
        self._node, self._inbox, self._status, self._display = node, inbox, status, display
        self._publisher = node.create_publisher(Path, "plan", LATCHED)
        self._lock = Lock()
        self._explainer = Lane(node, "explanations")
        self.path_is_out = False  # Whether a robot may be following the last one.
        self.tracked_path_is_out = False  # And whether that is the current topic goal's.

    def header(self, frame: str) -> Header:
        return Header(frame_id=frame, stamp=self._node.get_clock().now().to_msg())

    def publish(
        self, plan: Plan | None, frame: str, unless: Event | None = None, tracked: bool = True
    ) -> None:
        """From any thread. A path whose request has been cancelled never follows a later one.

        An action's path is not `tracked`, and its failure leaves the topic goal's path alone.
        """
        data = wire.path_bytes(self.header(frame or "map"), plan.poses if plan else NO_POSES)
        with self._lock:
            if (unless and unless.is_set()) or (self.tracked_path_is_out and not (plan or tracked)):
                return
            self._publisher.publish(data)
            self.path_is_out = plan is not None
            self.tracked_path_is_out = self.path_is_out and tracked

    def report(self, attempt: Attempt, frame: str, restart: bool, repeated: bool = False) -> None:
        """A failure is explained on a thread of its own, so that it delays no other request."""
        self._display.show(attempt, frame, restart)
        if isinstance(attempt.result, PlanningError):
            self._explainer.submit(
                partial(self._explain, attempt.result, self._status.results, repeated)
            )
        else:
            self._status.planned(attempt)

    def close(self) -> None:
        self._explainer.close()

    def _explain(self, error: PlanningError, results: int, repeated: bool) -> None:
        def tell() -> None:
            if not (repeated and self._status.message == message):
                self._status.failed(error, late=self._status.results > results)

        message = printable(error)
        self._inbox.post(tell)

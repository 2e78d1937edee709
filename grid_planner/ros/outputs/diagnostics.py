"""The tracker's status and the node's problems, in the log and on /diagnostics."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from grid_planner.ros.support.topics import advertise
from grid_planner.tracking.status import State, Status

WARNING_SHOWN = 10  # Seconds for which a warning is shown, and is not logged again.
MOST_WARNINGS = 5  # That are shown at once. The log has them all.


class Diagnostics:
    """For the executor's thread."""

    def __init__(self, node: Node) -> None:
        self._node, self._log = node, node.get_logger()
        self._publisher = advertise(node, DiagnosticArray, "/diagnostics", 10)
        self._status = Status()
        self._logged = self._status.code, self._status.message
        self._problems: list[str] = []
        self._warnings: dict[str, float] = {}  # When each was raised, oldest first.

    def set_status(self, status: Status) -> None:
        """Log the status if it is news. It goes out with the next `publish`."""
        self._status = status
        if status.explained and self._logged != (status.code, status.message):
            self._logged = status.code, status.message
            self._log_status(status)

    def set_problems(self, problems: list[str]) -> None:
        """Show these for as long as they last. Each is logged when it first appears."""
        for problem in problems:
            if problem not in self._problems:
                self._log.warning(problem)
        self._problems = problems

    def warn(self, message: str, details: str = "") -> None:
        """Report something that happened once, such as bad input. `details` go to the log alone."""
        if message not in self._recent_warnings():
            self._warnings[message] = time.monotonic()
            self._log.error(f"{message}\n{details}".strip())
            self.publish()

    def publish(self) -> None:
        status, problems = self._status, [*self._problems, *self._recent_warnings()]
        level = DiagnosticStatus.OK
        if status.state is State.FAILED:
            level = DiagnosticStatus.ERROR
        elif problems or status.code not in ("", "ok", "cancelled"):
            level = DiagnosticStatus.WARN
        values = {
            "state": status.state.value,
            "code": status.code,
            "message": status.message,
            **status.figures,
            "problems": "; ".join(problems),
        }
        report = DiagnosticStatus(
            level=level,
            name=self._node.get_fully_qualified_name().lstrip("/"),
            message="; ".join([status.message, *problems]),
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        message = DiagnosticArray(status=[report])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)

    def _recent_warnings(self) -> list[str]:
        recent = list(self._warnings.items())[-MOST_WARNINGS:]
        self._warnings = {text: at for text, at in recent if time.monotonic() - at < WARNING_SHOWN}
        return list(self._warnings)

    def _log_status(self, status: Status) -> None:
        if status.state is State.FAILED:
            self._log.error(f"{status.code}: {status.message}")
        elif status.state in (State.FOLLOWING, State.ANSWERED):
            self._log.info("; ".join(filter(None, [status.message, status.figures["notes"]])))
        elif status.code not in ("", "ok", "cancelled"):
            self._log.warning(f"{status.code}: {status.message}")
        elif status.state is not State.PLANNING:
            self._log.info(status.message)

"""What the node says about itself, in the log and on /diagnostics."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from grid_planner.attempt import Attempt
from grid_planner.errors import InputError, PlanningError, printable

REFUSAL_SHOWN = 10  # Seconds for which a refused input is shown, and not logged again.


class Status:
    def __init__(self, node: Node) -> None:
        self._node, self._log = node, node.get_logger()
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.state = "idle"
        self._result = {"code": "", "message": "no goal yet"}
        self.results = 0  # How many have been reported.
        self._problems: list[str] = []
        self._refusal, self._refused_at = "", float("-inf")

    @property
    def message(self) -> str:
        """The last result in words."""
        return self._result["message"]

    def planned(self, attempt: Attempt) -> None:
        plan = attempt.plan
        assert plan is not None
        message = f"{attempt.snapshot.settings.algorithm}: {attempt.summary}"
        self._log.info("; ".join([message, *plan.notes]))
        figures = {
            "code": "ok",
            "message": message,
            "algorithm": attempt.snapshot.settings.algorithm,
            "length": f"{plan.length:.3f}",
            "cost": f"{plan.cost:.3f}",
            "expanded": str(plan.expanded),
            "planning_time": f"{plan.seconds:.6f}",
            "notes": "; ".join(plan.notes),
        }
        self._set_result(figures)

    def failed(self, error: PlanningError | InputError, late: bool = False) -> None:
        """An explanation that comes after a newer result goes to the log alone."""
        self._log.error(f"{error.code}: {printable(error)}")
        if not late:
            self._set_result({"code": error.code, "message": printable(error)})

    def waiting(self, error: PlanningError) -> None:
        message = f"the goal is waiting: {error}"
        self._log.warning(f"{error.code}: {message}")
        self._set_result({"code": error.code, "message": message})

    def ended(self, code: str, message: str) -> None:
        self._log.info(message)
        self._set_result(self._result | {"code": code, "message": message})

    def refuse(self, message: str) -> None:
        """Report bad input that has been ignored."""
        if message != self._refusal or time.monotonic() - self._refused_at > REFUSAL_SHOWN:
            self._refusal, self._refused_at = message, time.monotonic()
            self._log.error(message)
            self.publish()

    def set_problems(self, problems: list[str]) -> None:
        """Mistakes in the set-up. Each is logged when it first appears."""
        for problem in problems:
            if problem not in self._problems:
                self._log.warning(problem)
        self._problems = problems

    def publish(self) -> None:
        problems = list(self._problems)
        if time.monotonic() - self._refused_at < REFUSAL_SHOWN:
            problems.append(self._refusal)
        level = (
            DiagnosticStatus.WARN if problems or self.state == "waiting" else DiagnosticStatus.OK
        )
        if self._result["code"] not in ("", "ok", "cancelled") and self.state != "waiting":
            level = DiagnosticStatus.ERROR
        values = {"state": self.state, **self._result, "problems": "; ".join(problems)}
        status = DiagnosticStatus(
            level=level,
            name=self._node.get_fully_qualified_name().lstrip("/"),
            message="; ".join([self._result["message"], *problems]),
            values=[KeyValue(key=key, value=value) for key, value in values.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)

    def _set_result(self, result: dict[str, str]) -> None:
        self._result = result
        self.results += 1
        self.publish()

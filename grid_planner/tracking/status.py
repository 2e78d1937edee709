"""What the tracker says of itself. The log, the diagnostics and the markers are drawn from this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import count

from grid_planner.attempt import Attempt
from grid_planner.errors import NoPath, PlanningError, printable
from grid_planner.tracking.events import Failure

_next_number = count().__next__


class State(Enum):
    IDLE = "idle"  # No goal. `plan` is empty.
    WAITING = "waiting"  # For the map or the pose. `plan` is empty.
    PLANNING = "planning"  # `plan` is empty, or still holds the path that is being replaced.
    FOLLOWING = "following"  # `plan` holds the path.
    ARRIVED = "arrived"  # `plan` holds the path until that is blocked.
    ANSWERED = "answered"  # The Nav2 plugin has the path. `plan` is empty.
    FAILED = "failed"  # `plan` is empty.


@dataclass(frozen=True, eq=False)
class Status:
    """The state, with the result that led to it.

    Attributes:
        code: "ok", a failure's code, or "" while there is no result.
        figures: Those of the last plan, as text.
        attempt: The search or failure to draw, in `frame`. Without one, `caption` is drawn.
        comparison: Every algorithm's attempt, to draw in place of `attempt`.
        explained: False while a failure's message is still being worked out.
        number: Identifies the result. A copy made by `dataclasses.replace` keeps it.
    """

    state: State = State.IDLE
    code: str = ""
    message: str = "no goal yet"
    figures: Mapping[str, str] = field(default_factory=dict)
    attempt: Attempt | None = None
    frame: str = ""
    comparison: Sequence[Attempt] = ()
    explained: bool = True
    number: int = field(default_factory=_next_number)

    @classmethod
    def following(cls, attempt: Attempt, frame: str) -> "Status":
        plan, algorithm = attempt.plan, attempt.snapshot.settings.algorithm
        assert plan is not None
        figures = {
            "algorithm": algorithm,
            "length": f"{plan.length:.3f}",
            "cost": f"{plan.cost:.3f}",
            "expanded": str(plan.expanded),
            "planning_time": f"{plan.seconds:.6f}",
            "notes": "; ".join(plan.notes),
        }
        message = f"{algorithm}: {attempt.summary}"
        return cls(State.FOLLOWING, "ok", message, figures, attempt, frame)

    @classmethod
    def failed(cls, result: Attempt | Failure, frame: str = "") -> "Status":
        """The status of an error, or of a failed attempt, whose `NoPath` is left unexplained."""
        if not isinstance(result, Attempt):
            return cls(State.FAILED, result.code, printable(result))
        error = result.result
        assert isinstance(error, PlanningError)
        if isinstance(error, NoPath):
            message = "there is no path; the reason is being worked out"
            return cls(State.FAILED, error.code, message, frame=frame, explained=False)
        return cls(State.FAILED, error.code, printable(error), attempt=result, frame=frame)

    @classmethod
    def planning(cls) -> "Status":
        return cls(State.PLANNING, "", "planning a path to the goal")

    @classmethod
    def waiting(cls, error: PlanningError) -> "Status":
        return cls(State.WAITING, error.code, f"the goal is waiting: {error}")

    def with_picture(self, attempt: Attempt, frame: str) -> "Status":
        """The same status with another attempt to draw."""
        explained = not isinstance(attempt.result, NoPath)
        return replace(
            self,
            attempt=attempt if explained else None,
            frame=frame,
            comparison=(),
            explained=explained,
            number=_next_number(),
        )

    @property
    def caption(self) -> str:
        """The text to draw where there is no attempt."""
        if self.attempt or self.state is State.IDLE:
            return ""
        return self.message if self.code in ("", "ok") else f"{self.code}: {self.message}"

    @property
    def is_transient(self) -> bool:
        """Whether this usually lasts only milliseconds, and is worth showing only if it stays."""
        return not self.explained or (self.state is State.PLANNING and self.code in ("", "ok"))

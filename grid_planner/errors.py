"""Bad input, and one exception for each failure that a robot can react to."""

from collections.abc import Callable


class InputError(ValueError):
    """A map, pose or setting that cannot be used. The message names the cause."""

    code = "bad_input"


class PlanningError(Exception):
    """A valid request has no plan. `code` is for programs, and the message for people."""

    code: str


class StartOutsideMap(PlanningError):
    code = "start_outside_map"


class GoalOutsideMap(PlanningError):
    code = "goal_outside_map"


class StartOccupied(PlanningError):
    code = "start_occupied"


class GoalOccupied(PlanningError):
    code = "goal_occupied"


class NoPath(PlanningError):
    code = "no_path"
    # Gives the words that lead the message, if they name a layer of the map. It may be slow.
    cause: Callable[[], str] = staticmethod(str)

    def __str__(self) -> str:
        return self.cause() + super().__str__()

    def __reduce__(self) -> tuple[type["NoPath"], tuple[str]]:
        return NoPath, (str(self),)


class Timeout(PlanningError):
    code = "timeout"


class Cancelled(PlanningError):
    code = "cancelled"


class NoMap(PlanningError):
    code = "no_map"


class NoStart(PlanningError):
    code = "no_start"


class NoTransform(PlanningError):
    code = "no_transform"


def printable(text: object) -> str:
    """Text from a user or a file, with control characters escaped so that it stays text."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))

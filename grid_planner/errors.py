"""Bad input, and one exception for each failure that a robot can react to."""

from collections.abc import Callable
from typing import TypeVar

ErrorT = TypeVar("ErrorT", bound=Exception)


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


def detached(error: ErrorT) -> ErrorT:
    """The same error, fit to be kept: without its traceback, or the errors that led to it.

    A traceback holds every caller's variables. One of those would soon hold the error, and the
    cycle would keep a whole map in memory until Python's collector came by.
    """
    error.__cause__ = error.__context__ = None
    return error.with_traceback(None)


def printable(text: object) -> str:
    """Text from a user or a file, with control characters escaped so that it stays text."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))

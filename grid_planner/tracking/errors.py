"""Failures that only a running node can have."""

from grid_planner.errors import NoMap, NoStart, PlanningError, printable


class PathBlocked(PlanningError):
    """The path that was published is no longer safe."""

    code = "path_blocked"


class InternalError(PlanningError):
    """An unexpected exception: a bug, or too little memory."""

    code = "internal_error"

    @classmethod
    def of(cls, cause: Exception) -> "InternalError":
        return cls(f"unexpected {type(cause).__name__}: {printable(cause)}")


class UnusableMap(NoMap):
    """A map has arrived, but cannot be planned on."""


class StalePose(NoStart):
    """The source of the robot's pose worked, and has gone quiet."""

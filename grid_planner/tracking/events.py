"""What the tracker is told (events), and what it asks for in return (effects).

Goals, cancels and actions are numbered by their sender, from one rising count: that is `request`.
An effect whose result comes later has a `number`, which the result brings back, so that the tracker
can tell a late result from a current one. Poses are (x, y, yaw), in metres and radians.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from grid_planner.attempt import Attempt
from grid_planner.errors import InputError, PlanningError
from grid_planner.grid import Planar
from grid_planner.query import Plan, Query
from grid_planner.snapshot import Snapshot
from grid_planner.tracking.map_store import Revision
from grid_planner.tracking.settings import TrackingSettings

Failure = PlanningError | InputError


@dataclass(frozen=True)
class MapChanged:
    revision: Revision


@dataclass(frozen=True)
class RobotLocated:
    """`drives` is false for a pose that a user has set by hand, which never arrives anywhere."""

    pose: Planar
    frame: str
    drives: bool = True


@dataclass(frozen=True)
class InputMissing:
    """There is no map or no pose. It lasts until the next `RobotLocated`."""

    error: PlanningError


@dataclass(frozen=True)
class GoalSet:
    """A new goal. It is planned once it is located, on the map's `revision` or a later one."""

    request: int
    revision: int


@dataclass(frozen=True)
class GoalLocated:
    """The goal in the map's frame. It is sent again if that frame changes."""

    request: int
    pose: Planar
    frame: str


@dataclass(frozen=True)
class GoalRefused:
    request: int
    error: Failure


@dataclass(frozen=True)
class Cancel:
    request: int
    reason: str


@dataclass(frozen=True)
class Replan:
    """Plan the goal again, on `revision` or later: `afresh`, or keeping to the current route."""

    revision: int
    afresh: bool


@dataclass(frozen=True)
class Configured:
    settings: TrackingSettings


@dataclass(frozen=True)
class ActionDone:
    """An action has been planned elsewhere, or refused before it got that far.

    A request `by_plugin` is only shown. It was planned on a costmap of its own, and planner_server
    publishes its path.
    """

    request: int
    result: Attempt | Failure
    frame: str
    by_plugin: bool = False


@dataclass(frozen=True)
class Searched:
    number: int
    attempt: Attempt


@dataclass(frozen=True)
class Explained:
    number: int
    attempt: Attempt
    message: str


@dataclass(frozen=True)
class Compared:
    """Every algorithm's attempt, begun while the status had this `number`."""

    number: int
    attempts: Sequence[Attempt]


@dataclass(frozen=True)
class Fault:
    """Something that tracking depends on has raised, so no path can be trusted."""

    error: PlanningError


Event = (
    MapChanged
    | RobotLocated
    | InputMissing
    | GoalSet
    | GoalLocated
    | GoalRefused
    | Cancel
    | Replan
    | Configured
    | ActionDone
    | Searched
    | Explained
    | Compared
    | Fault
)


@dataclass(frozen=True)
class Publish:
    """Put this plan's path on `plan`, or an empty one."""

    plan: Plan | None
    frame: str


@dataclass(frozen=True)
class StartSearch:
    """Run the query, and answer with `Searched`. Only one search is wanted at a time."""

    number: int
    snapshot: Snapshot
    query: Query
    request: int  # The goal's.


@dataclass(frozen=True)
class StopSearch:
    """The search under way is no longer wanted."""


@dataclass(frozen=True)
class Explain:
    """Read the failed attempt's message, which can take seconds, and answer with `Explained`."""

    number: int
    attempt: Attempt


@dataclass(frozen=True)
class Warn:
    message: str


Effect = Publish | StartSearch | StopSearch | Explain | Warn

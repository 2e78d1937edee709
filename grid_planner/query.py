"""What is asked of the planner, and what it answers."""

import sys
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grid_planner.costmap import CostMap
from grid_planner.grid import Floats, Ints
from grid_planner.path.route import Route
from grid_planner.search.pose_searcher import PoseProblem
from grid_planner.search.searcher import Aids, Search

Pose = Sequence[float]  # (x, y) or (x, y, yaw), in metres and radians.


class MapLink:
    """The map that a plan is drawn on.

    A program may keep or pickle thousands of plans, so this is left out of a pickle, and keeps the
    map alive only in a notebook.
    """

    def __init__(self, costmap: CostMap | None = None) -> None:
        self.get = weakref.ref(costmap) if costmap else lambda: None
        self._kept = costmap if "IPython" in sys.modules else None

    def __reduce__(self) -> tuple[Any, ...]:
        return MapLink, ()


@dataclass(frozen=True, eq=False)
class Plan:
    """A path to follow. A notebook shows it on its map.

    Attributes:
        poses: N×3 (x, y, yaw) in the map's frame, in metres and radians. From
            `hybrid_astar`, yaw is the body's heading, so it points against the motion in reverse.
        length: Of the poses, in metres.
        notes: What the user should know, such as that the goal was moved.
        cells: M×2 (column, row), before smoothing.
        cost: Of the searched cells, in cell lengths.
        expanded: How many cells the searches for this path closed.
        seconds: How long planning took.
        kept: It passes each obstacle on the same side as the previous plan.
        unchanged: The previous plan is still safe and about as good, so a robot can stay on it.
        search: Of the last leg. If that was mended, it has the cells and cost of all of it.
    """

    poses: Floats
    length: float
    notes: list[str]
    cells: Ints
    cost: float
    expanded: int
    seconds: float
    kept: bool
    unchanged: bool
    search: Search = field(repr=False)
    _routes: dict[object, Route] = field(repr=False)
    _aids: Aids = field(repr=False)  # Of the last search.
    _way_out: tuple[int, int] = field(repr=False)  # Its number of segments, and its intrusion.
    _map: MapLink = field(repr=False, default_factory=MapLink)
    # From the search over poses: its last problem, each leg's poses, and the body in cell lengths.
    _problem: PoseProblem | None = field(default=None, repr=False)
    _courses: dict[object, Floats] = field(default_factory=dict, repr=False)
    _corners: Floats | None = field(default=None, repr=False)

    @property
    def has_headings(self) -> bool:
        """Whether each yaw is the body's heading, as from `hybrid_astar`, and not the path's."""
        return self._problem is not None

    def _repr_png_(self) -> bytes | None:
        from grid_planner.render.notebook import picture_of_plan

        return picture_of_plan(self, costmap) if (costmap := self._map.get()) else None


@dataclass(frozen=True, eq=False)
class Query:
    """One request, in the map's frame. Every interface makes one of these.

    Attributes:
        start: Where the robot is.
        stops: The waypoints in order, and then the goal.
        previous: An earlier plan to the same stops, whose side of each obstacle is preferred.
        overrides: Settings that hold for this query alone.
    """

    start: Pose
    stops: Sequence[Pose]
    previous: Plan | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)

    @property
    def via(self) -> Sequence[Pose]:
        return self.stops[:-1]

    @property
    def goal(self) -> Pose:
        return self.stops[-1]

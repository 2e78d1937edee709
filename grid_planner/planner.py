"""The library's front door."""

from collections.abc import Sequence
from threading import Event, Lock
from typing import Any

from numpy.typing import ArrayLike

from grid_planner.costmap import CostMap
from grid_planner.graph.tables import Tables
from grid_planner.grid import Cell, Floats, Grid, Patch, check_cell, check_values
from grid_planner.layers import LayeredSnapshot, Layers
from grid_planner.query import Plan, Pose, Query
from grid_planner.search.heuristic_check import HeuristicCheck
from grid_planner.search.searcher import Search
from grid_planner.search.trace import Trace
from grid_planner.settings import Settings


class Planner:
    """Plans on one map, which may change.

    Threads may plan, update and prepare at the same time, and no change is lost. A call that is
    under way when the map or the settings change finishes on the old ones. A planner can be
    pickled, with its tables.

    Args:
        grid: The map. The planner keeps a copy.
        keepout: A mask in the map's frame, at any resolution and origin. The body stays out of
            its cells of 100, and lower values add cost. A start that is inside is led out.
        **settings: The fields of `Settings`, such as `robot_radius` in metres. `heuristic` may
            also be a function of a (column, row) cell and the goal, that returns the cost to go in
            cell lengths. Whatever that raises comes out of the search.

    Raises:
        InputError: The map or a setting cannot be used.
    """

    def __init__(self, grid: Grid, *, keepout: Grid | None = None, **settings: Any) -> None:
        self._snapshot = LayeredSnapshot.of(Layers(grid, keepout), Settings().changed(**settings))
        self._swapping = Lock()

    def __getstate__(self) -> LayeredSnapshot:
        return self._snapshot

    def __setstate__(self, snapshot: LayeredSnapshot) -> None:
        self._snapshot, self._swapping = snapshot, Lock()

    @property
    def snapshot(self) -> LayeredSnapshot:
        """The map, settings and tables as they are now. It never changes."""
        return self._snapshot

    @property
    def settings(self) -> Settings:
        return self._snapshot.settings

    @property
    def costmap(self) -> CostMap:
        """What the search sees. `costmap.costs[row, column]` is over 252 where blocked."""
        return self._snapshot.costmap

    @property
    def grid(self) -> Grid:
        """The planner's own, read-only copy of the map, with any margin and keepout zones drawn in.

        Cells count from its corner. The map without those is `snapshot.layers.map`.
        """
        return self._snapshot.grid

    @property
    def tables(self) -> Tables:
        """What `prepare` built. Planners may share these: each uses them only while they hold."""
        return self._snapshot.tables

    @tables.setter
    def tables(self, tables: Tables) -> None:
        with self._swapping:
            self._snapshot = self._snapshot.with_tables(tables)

    @property
    def lacks_tables(self) -> bool:
        """Whether the configured search could use a table that is missing or no longer holds."""
        return self._snapshot.lacks_tables

    def update(self, grid: Grid | None = None, **settings: Any) -> None:
        """Take a changed map, changed settings or both, and keep what still holds.

        A new mask is given as `keepout`, where None takes the old one away.

        Raises:
            InputError: The map or a setting cannot be used. The planner stays as it was.
        """
        mask = {"keepout": settings.pop("keepout")} if "keepout" in settings else {}
        with self._swapping:
            self._snapshot = self._snapshot.updated(grid, self.settings.changed(**settings), **mask)

    def patch(self, column: int, row: int, values: ArrayLike) -> None:
        """Change a rectangle of the map, in a time that does not depend on the map's size.

        Args:
            column: Of the rectangle's lowest cell, on the map as given, without any margin.
            row: Likewise.
            values: `[row, column]`, as in a `Grid`.

        Raises:
            InputError: It reaches off the map, or holds bad values. The planner stays as it was.
        """
        patch = Patch(*check_cell((column, row)), check_values(values))
        with self._swapping:
            self._snapshot = self._snapshot.patched([patch])

    def prepare(self, *, cancel: Event | None = None) -> None:
        """Build the tables that speed up the configured search, within `table_memory` megabytes.

        Outdated tables are dropped first. Other threads may plan and update meanwhile.

        Raises:
            PlanningError: `cancel` was set.
        """
        if self.lacks_tables:
            self.drop_stale_tables()  # So that old and new together stay within the budget.
        self.tables = self._snapshot.build_tables(cancel)

    def drop_stale_tables(self) -> None:
        """Free the tables that the configured search cannot use on this map."""
        with self._swapping:
            self._snapshot = self._snapshot.with_tables(self._snapshot.usable_tables)

    def search(self, start: Cell, goal: Cell, *, cancel: Event | None = None) -> Search:
        """The path of cells between two passable (column, row) cells, with no smoothing.

        `hybrid_astar` drives from centre to centre with any headings, and gives the cells crossed.

        Raises:
            PlanningError: A cell is blocked or off the map, no path joins them, time ran out, or
                `cancel` was set.
            InputError: A cell is not two integers.
        """
        return self._snapshot.search(start, goal, cancel)

    def trace(self, start: Cell, goal: Cell, *, cancel: Event | None = None) -> Trace:
        """The same as `search`, recorded. That is slower, so `max_planning_time` does not apply."""
        return self._snapshot.trace(start, goal, cancel)

    def flood(self, start: Cell, *, cancel: Event | None = None) -> Floats:
        """The least cost from a passable (column, row) cell to every other.

        `max_planning_time` does not apply.

        Returns:
            Costs `[row, column]` in cell lengths, as in `Search.cost`; infinite where unreachable.

        Raises:
            PlanningError: The cell is blocked or off the map, or `cancel` was set.
            InputError: The cell is not two integers.
        """
        return self._snapshot.flood(start, cancel)

    def check_heuristic(self, goal: Cell) -> HeuristicCheck:
        """Whether the heuristic, times its weight, is admissible and consistent for A* on this map.

        Every cell that can reach the (column, row) goal is checked, with every step from it.

        Raises:
            PlanningError: The goal is blocked or off the map.
            InputError: The goal is not two integers, or a function returns no number.
        """
        return self._snapshot.check_heuristic(goal)

    def plan(
        self,
        start: Pose,
        goal: Pose,
        *,
        via: Sequence[Pose] = (),
        previous: Plan | None = None,
        cancel: Event | None = None,
    ) -> Plan:
        """A path for the robot to follow.

        Args:
            start: (x, y) or (x, y, yaw) in the map's frame, in metres and radians.
            goal: Likewise. If the robot does not fit there, it moves by up to `tolerance`.
            via: Waypoints to pass, in order. `hybrid_astar` keeps to the yaw of every pose that has
                one, and leaves the others free.
            previous: An earlier plan to the same places. Its side of each obstacle is kept, unless
                that is blocked or beaten by `replan_margin`. On a large map, so is the part of it
                that lies past all that has changed.
            cancel: Setting it from another thread ends the call.

        Returns:
            A plan from exactly `start`, with poses about a cell apart.

        Raises:
            PlanningError: There is no plan. Its `code` and message say why.
            InputError: A pose is not two or three finite numbers.
        """
        return self._snapshot.plan(Query(start, (*via, goal), previous), cancel)

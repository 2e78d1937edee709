"""The latest map and settings, as a planner that workers can use."""

import copy
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Condition, Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rclpy.node import Node

from grid_planner.costmap import CostMap
from grid_planner.costmap.inflation import Inflation
from grid_planner.errors import Cancelled, InputError, NoMap, NoTransform
from grid_planner.grid import Grid
from grid_planner.planner import Planner
from grid_planner.ros.options import NodeOptions
from grid_planner.ros.threads import Lane
from grid_planner.search.tables import Tables

REST = 20  # After building tables, wait this many times as long as that took.


class Patch(NamedTuple):
    column: int
    row: int
    values: NDArray[np.int8]

    def fits(self, grid: Grid) -> bool:
        height, width = self.values.shape
        return 0 <= self.column <= grid.width - width and 0 <= self.row <= grid.height - height


@dataclass
class Changes:
    grid: Grid | None = None
    patches: list[Patch] = field(default_factory=list)
    tables: Tables | None = None


class World:
    """Takes changes on the executor's thread, and works them in on a thread of its own.

    Changes that pile up meanwhile are merged. `on_change` is called from that thread whenever the
    cost map has become another.
    """

    def __init__(self, node: Node, options: NodeOptions, on_change: Callable[[], None]) -> None:
        self.frame = ""
        self.maps_received = 0
        self._options, self._on_change = options, on_change
        self._grid: Grid | None = None  # The last whole map.
        self._changes = Changes()
        self._submitted = self._applied = 0
        self._current: tuple[Planner, str] | None = None
        self._lock = Condition()
        self._closing = Event()
        self._next_build = 0.0
        self._map_lane, self._table_lane = Lane(node, "maps"), Lane(node, "tables")

    @property
    def current(self) -> tuple[Planner, str] | None:
        """The planner and its frame as they are, without waiting."""
        return self._current

    def is_current(self, costmap: CostMap | None) -> bool:
        return self._current is not None and self._current[0].costmap is costmap

    def set_map(self, grid: Grid, frame: str, patches: list[Patch]) -> None:
        """The patches are newer than the map, though they came first."""
        Inflation.of(grid, self._options)
        with self._lock:
            self._grid, self.frame = grid, frame
            self._changes.grid = grid
            self._changes.patches = [patch for patch in patches if patch.fits(grid)]
            self.maps_received += 1
            self._submit()

    def patch(self, patch: Patch) -> None:
        if self._grid is None:
            raise InputError("there is no map to patch yet")
        if not patch.fits(self._grid):
            height, width = patch.values.shape
            raise InputError(
                f"{width}×{height} cells at ({patch.column}, {patch.row}) reach outside the "
                f"{self._grid.width}×{self._grid.height} map"
            )
        with self._lock:
            self._changes.patches.append(patch)
            self.maps_received += 1
            self._submit()

    def configure(self, options: NodeOptions) -> None:
        if self._grid:
            Inflation.of(self._grid, options)
        with self._lock:
            self._options = options
            self._submit()

    def planner(self, frame: str) -> Planner:
        """For workers: waits for the changes that came before the call, but for no later ones."""
        with self._lock:
            due = self._submitted
            self._lock.wait_for(lambda: self._applied >= due or self._closing.is_set())
            if self._current is None:
                raise NoMap("no map has been taken in")
            planner, its_frame = self._current
        if frame != its_frame:
            raise NoTransform(f"the map's frame changed from '{frame}' to '{its_frame}'")
        return planner

    def wait_for_map(self, received: int, seconds: float, cancel: Event) -> bool:
        """For workers: whether `maps_received` passes `received` in time."""
        end = time.monotonic() + seconds
        while self.maps_received == received and time.monotonic() < end:
            if cancel.wait(0.01):
                raise Cancelled("the request was cancelled")
        return self.maps_received > received

    def close(self) -> None:
        with self._lock:
            self._closing.set()
            self._lock.notify_all()
        self._table_lane.close()
        self._map_lane.close()

    def _submit(self) -> None:
        self._submitted += 1
        self._map_lane.submit(self._apply)

    def _apply(self) -> None:
        with self._lock:
            changes, self._changes = self._changes, Changes()
            number, frame, options, old = self._submitted, self.frame, self._options, self._current
        is_news = number > self._applied  # Rather than only tables, which must not call for more.
        try:
            if old or changes.grid:
                self._current = _changed(old and old[0], changes, options), frame
        finally:
            with self._lock:
                self._applied = number
                self._lock.notify_all()
        if self._current:
            planner = self._current[0]
            if not old or old[0].costmap is not planner.costmap or old[1] != frame:
                self._on_change()
            if planner.lacks_tables and is_news:
                self._table_lane.submit(self._build_tables)

    def _build_tables(self) -> None:
        self._closing.wait(self._next_build - time.monotonic())
        if not self._current or not self._current[0].lacks_tables:
            return
        planner, began = copy.copy(self._current[0]), time.monotonic()
        planner.drop_stale_tables()
        self._adopt(planner.tables)  # So that old and new tables do not exceed the budget together.
        try:
            planner.prepare(cancel=self._closing)
        except Cancelled:
            return
        self._adopt(planner.tables)
        self._next_build = time.monotonic() + REST * (time.monotonic() - began)

    def _adopt(self, tables: Tables) -> None:
        with self._lock:
            self._changes.tables = tables
        self._map_lane.submit(self._apply)


def _changed(old: Planner | None, changes: Changes, options: NodeOptions) -> Planner:
    """A new planner; the old one stays as it is for whoever is using it."""
    grid = changes.grid
    if changes.patches and (base := grid or (old and old.grid)):
        grid = Grid(base.data.copy(), base.resolution, base.origin)
        for column, row, values in changes.patches:
            grid.data[row : row + values.shape[0], column : column + values.shape[1]] = values
    if old is None:
        assert grid is not None
        return Planner(grid, **options.planning())
    planner = copy.copy(old)
    planner.update(grid, **options.planning())
    if changes.tables:
        planner.tables = changes.tables
    return planner

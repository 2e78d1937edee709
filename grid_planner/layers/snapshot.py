"""A snapshot that knows its layers, so it can change one, lift one, and name one in an error."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from threading import Event
from typing import Any

import numpy as np

from grid_planner.errors import (
    GoalOccupied,
    GoalOutsideMap,
    InputError,
    NoPath,
    PlanningError,
    StartOccupied,
    StartOutsideMap,
)
from grid_planner.graph.tables import Tables
from grid_planner.grid import OCCUPIED, Grid, Patch, Window, cell_of
from grid_planner.layers.marks import Marks
from grid_planner.layers.stack import Layers, Stack
from grid_planner.layers.way_out import LedOut, lead_out
from grid_planner.outline import Outline
from grid_planner.query import Plan, Pose, Query
from grid_planner.settings import Settings
from grid_planner.snapshot import Snapshot, check_grid


class LayeredSnapshot(Snapshot):
    """`grid` is the combination of `layers`, and is what all cells count in."""

    def __init__(self, stack: Stack, combined: Snapshot) -> None:
        super().__init__(combined._searcher)
        if stack.is_plain:  # Then one copy of the map will do.
            stack = Stack(Layers(combined.grid, None, stack.layers.marks), stack.settings, 0, None)
        self._stack, self._combined = stack, combined
        self._last_lifted: tuple[Window | None, Snapshot] = None, combined

    @classmethod
    def of(cls, grid: Grid | Layers, settings: Settings) -> "LayeredSnapshot":
        """A snapshot of copies of a map or of layers, with no tables. Raises `InputError`."""
        layers = grid if isinstance(grid, Layers) else Layers(grid)
        layers = replace(layers, keepout=_own_mask(layers.keepout))
        stack = _stack(layers, settings)
        return cls(stack, Snapshot.of(stack.grid(), stack.reading))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.layers, self.settings, self.tables)

    @property
    def layers(self) -> Layers:
        return self._stack.layers

    @property
    def settings(self) -> Settings:
        return self._stack.settings

    def updated(
        self, grid: Grid | None = None, settings: Settings | None = None, **layers: Any
    ) -> "LayeredSnapshot":
        """With this map under the layers, these settings, and any new `keepout` or `marks`.

        The marks are cells of the new map. If nothing differs, it is this one. Raises `InputError`.
        """
        old, settings = self._stack, settings or self.settings
        if old.is_plain and settings is old.settings and not layers:
            return self._over(self._combined.updated(grid))
        if layers.get("keepout", old.layers.keepout) is not old.layers.keepout:
            layers["keepout"] = _own_mask(layers["keepout"], old.layers.keepout)
        if grid is not None and grid is not self.grid:
            layers["map"] = grid
        stack = _stack(replace(old.layers, **layers), settings, old)
        new = stack.layers
        if new.map is old.layers.map and stack.zones is old.zones and _reads_alike(stack, old):
            combined = self._combined
            if stack.reading != combined.settings:
                combined = combined.updated(None, stack.reading)
            combined = _redrawn(combined, stack, old.windows_of_change(new.marks))
        else:
            combined = self._combined.updated(stack.grid(), stack.reading)
        same = combined is self._combined and settings == self.settings
        same = same and new.keepout is old.layers.keepout and new.marks == old.layers.marks
        if same and (new.map is old.layers.map or (stack.is_plain and old.is_plain)):
            return self
        return LayeredSnapshot(stack, combined)

    def patched(self, patches: Sequence[Patch]) -> "LayeredSnapshot":
        """They count cells on the map under the layers."""
        if self._stack.is_plain or not patches:
            return self._over(self._combined.patched(patches))
        stack, windows = self._stack.patched(patches)
        return LayeredSnapshot(stack, _redrawn(self._combined, stack, windows))

    def _over(self, combined: Snapshot) -> "LayeredSnapshot":
        return self if combined is self._combined else LayeredSnapshot(self._stack, combined)

    def with_tables(self, tables: Tables) -> "LayeredSnapshot":
        return LayeredSnapshot(self._stack, self._combined.with_tables(tables))

    def is_clear(self, plan: Plan, position: Pose | None = None) -> bool:
        if isinstance(plan, LedOut):
            return plan.is_clear(self._combined, self._lifted, position)
        return self._combined.is_clear(plan, position)

    def plan(self, query: Query, cancel: Event | None = None) -> Plan:
        if (overridden := self.overridden(query.overrides)) is not self:
            return overridden.plan(replace(query, overrides={}), cancel)
        query = replace(query, overrides={}) if query.overrides else query
        try:
            if self._stack.zones is None:
                return self._combined.plan(query, cancel)
            plan = self._plan_among_zones(query, cancel)
        except (StartOutsideMap, GoalOutsideMap) as error:
            raise type(error)(f"{error}; {self._margin_advice()}") from None
        except (StartOccupied, GoalOccupied) as error:
            raise type(error)(self._naming_zones(str(error), query)) from None
        except NoPath as error:
            error.cause = cache(partial(self._closing_layer, query))
            raise
        notes = [self._naming_zones(note, query) for note in plan.notes]
        notes = [*self._notes(), *notes]
        return plan if notes == plan.notes else replace(plan, notes=notes)

    def _plan_among_zones(self, query: Query, cancel: Event | None) -> Plan:
        began = time.perf_counter()
        try:
            return self._combined.plan(query, cancel)
        except StartOccupied:
            if not self._is_at_zone(query.start):
                raise
            if (plan := lead_out(self._combined, self._lifted, query, cancel)) is None:
                raise
        return replace(plan, seconds=time.perf_counter() - began)

    def _lifted(self, position: Pose, metres: float) -> Snapshot:
        """Without the zones within this distance of a position. A watched path asks often."""
        window, (last, lifted) = self._window(position, metres), self._last_lifted
        if window != last:
            windows = [window] if window else []
            lifted = _redrawn(self._combined, self._stack, windows, with_zones=False)
            self._last_lifted = window, lifted
        return lifted

    def _window(self, position: Pose, metres: float) -> Window | None:
        point = self.grid.to_cells(position[:2])
        if not self.grid.contains(point):
            return None
        return self.grid.window(cell_of(point), math.ceil(metres / self.grid.resolution))

    def _is_at_zone(self, pose: Pose) -> bool:
        """Whether the body may overlap a zone. A mask that repeats the map's walls adds none."""
        outline, stack = Outline.of(self.settings.footprint), self._stack
        radius = outline.enclosing_radius if outline else self.settings.robot_radius
        if stack.zones is None or (window := self._window(pose, radius)) is None:
            return False
        zones = (stack.values(window) == OCCUPIED) & (stack.values(window, False) < stack.threshold)
        corner = window[1].start, window[0].start
        offsets = np.argwhere(zones)[:, ::-1] + corner + 0.5 - self.grid.to_cells(pose[:2])
        gaps = np.hypot(*(abs(offsets) - 0.5).clip(0).T)
        return bool((gaps <= radius / self.grid.resolution).any())

    def _naming_zones(self, text: str, query: Query) -> str:
        """A message about one of the query's poses, with a zone there called by its name."""
        if "an obstacle" not in text:
            return text
        poses = {f"waypoint {number + 1} ": pose for number, pose in enumerate(query.via)}
        poses |= {"the start ": query.start, "the goal ": query.goal}
        if any(name in text and self._is_at_zone(pose) for name, pose in poses.items()):
            return text.replace("on an obstacle", "in an obstacle").replace(
                "an obstacle", "a keepout zone"
            )
        return text

    def _closing_layer(self, query: Query) -> str:
        """The layers without which there would be a path, in words; or nothing."""
        zones = {"keepout zones": {"keepout": None}} if self.layers.keepout else {}
        marks = {"scanned obstacles": {"marks": Marks()}} if self.layers.marks else {}
        trials: dict[str, dict[str, Any]] = {**zones, **marks}
        if zones and marks:
            trials[" and ".join(trials)] = {"keepout": None, "marks": Marks()}
        for names, lifted in trials.items():
            try:
                self.updated(**lifted).plan(Query(query.start, query.stops))
            except PlanningError:
                continue
            return f"{names} close the way: "
        return ""

    def _margin_advice(self) -> str:
        verb = "raise" if self.settings.unknown_margin else "set"
        also = "" if self.settings.allow_unknown else ", and set allow_unknown,"
        return f"{verb} unknown_margin{also} to plan beyond its edge"

    def _notes(self) -> list[str]:
        layers, notes = self.layers, []
        if self._stack.regrades and layers.map.is_binary():
            notes.append("the map is binary, so 1 or True is taken as an obstacle")
        if layers.keepout and layers.keepout.is_binary():
            notes.append("the keepout mask is binary, so 1 or True is taken as forbidden")
        return notes


def _stack(layers: Layers, settings: Settings, old: Stack | None = None) -> Stack:
    """With a copy of a new map, unless the cost map's own copy will serve."""
    if old and layers.map is old.layers.map:
        return Stack.of(layers, settings, old)
    stack = Stack.of(replace(layers, map=check_grid(layers.map)), settings, old)
    return (
        stack if stack.is_plain else replace(stack, layers=replace(layers, map=layers.map.copy()))
    )


def _own_mask(mask: Grid | None, old: Grid | None = None) -> Grid | None:
    """A copy of a mask, or the old one if they are alike."""
    if mask is None:
        return None
    if not isinstance(mask, Grid):
        raise InputError(f"keepout must be a Grid or None, not {type(mask).__name__}")
    mask = mask.copy()
    if old and (old.resolution, old.origin, old.binary) == (
        mask.resolution,
        mask.origin,
        mask.binary,
    ):
        return old if np.array_equal(old.data, mask.data) else mask
    return mask


def _reads_alike(a: Stack, b: Stack) -> bool:
    return a.margin == b.margin and not (a.regrades and a.threshold != b.threshold)


def _redrawn(
    combined: Snapshot, stack: Stack, windows: Iterable[Window], with_zones: bool = True
) -> Snapshot:
    """With the stack's values in these windows."""
    return combined.patched(
        [Patch(x.start, y.start, stack.values((y, x), with_zones)) for y, x in windows]
    )


def _restore(layers: Layers, settings: Settings, tables: Tables) -> LayeredSnapshot:
    return LayeredSnapshot.of(layers, settings).with_tables(tables)

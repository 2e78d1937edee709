"""The newest map with its patches, layers and settings, until they are made into a snapshot."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from grid_planner import grid as grids
from grid_planner.errors import InputError
from grid_planner.grid import Grid
from grid_planner.layers import LayeredSnapshot, Layers
from grid_planner.layers.marks import Marks
from grid_planner.layers.obstacles import ObstacleLayer, ScanSettings
from grid_planner.layers.scan import Scan
from grid_planner.settings import Settings
from grid_planner.tracking.errors import UnusableMap

REORDERING = 5  # Seconds by which a patch and a map, on their two topics, may pass each other.
MAX_PATCHES = 10_000  # The limit of those waiting, and of those kept in case their map is late.


@dataclass(frozen=True, eq=False)
class Patch(grids.Patch):
    """New values for a rectangle of cells, whose lowest corner is (column, row).

    An empty `frame` stands for the map's. `stamp` is in seconds, and 0 if it is not known.
    """

    frame: str = ""
    stamp: float = 0.0


@dataclass(frozen=True, eq=False)
class Revision:
    """The result of the first `number` changes to a store: a snapshot, or why there is none."""

    number: int = 0
    frame: str = ""
    snapshot: LayeredSnapshot | None = None
    error: UnusableMap | None = None


@dataclass(frozen=True, eq=False)
class Changes:
    """All that is needed to build revision `number`. It can be handed to another thread."""

    number: int
    frame: str
    base: Grid
    patches: tuple[Patch, ...]
    settings: Settings
    keepout: Grid | None
    marks: Marks

    def applied_to(self, old: LayeredSnapshot | None) -> LayeredSnapshot:
        """The new snapshot. It skips comparing a map or mask that is the `old` one's own copy."""
        if old is None:
            return LayeredSnapshot.of(
                Layers(self.patched(), self.keepout, self.marks), self.settings
            )
        if self.base is old.layers.map:
            old, grid = old.patched(self.patches), None
        else:
            grid = self.patched()
        return old.updated(grid, self.settings, keepout=self.keepout, marks=self.marks)

    def patched(self) -> Grid:
        """The base map with the patches applied. The base stays as it is."""
        if not self.patches:
            return self.base
        grid = self.base.copy()
        for patch in self.patches:
            height, width = patch.values.shape
            rows = slice(patch.row, patch.row + height)
            grid.data[rows, patch.column : patch.column + width] = patch.values
        return grid


class MapStore:
    """Checks each change and puts it in order, which is quick. The slow work is in `Changes`.

    A method that raises `InputError` has changed nothing. The others return warnings for the user.
    """

    def __init__(self, settings: Settings) -> None:
        self.revision = 0  # The number of changes so far.
        self.frame = ""
        self.lost_patches = 0  # Since the last whole map.
        self._settings = settings
        self._base: Grid | None = None
        self._stamp = 0.0
        self._pending: list[Patch] = []
        self._recent: deque[Patch] = deque()  # These may have overtaken a map.
        self._forgotten = 0.0  # The stamp of the last patch for which `_recent` had no room.
        self._keepout: tuple[Grid | None, str] = None, ""
        self._obstacles, self._scan_noise = ObstacleLayer(), ScanSettings().scan_noise

    def set_map(self, grid: Grid, frame: str, stamp: float = 0.0) -> list[str]:
        """Take a whole map, and apply to it the patches that are newer but arrived first."""
        obstacles = self._obstacles if frame == self.frame else ObstacleLayer()
        obstacles.lay_on(grid, self._settings, self._scan_noise)
        self._obstacles = obstacles
        is_first = self._base is None
        self._base, self.frame, self._stamp, self._pending = grid, frame, stamp, []
        self.lost_patches = int(_just_before(stamp, self._forgotten))
        self.revision += 1

        warnings, recent = [], self._recent
        self._recent = deque()
        for patch in recent:
            # A latched map may be much older than the patches that a late node hears first.
            if _just_before(stamp, patch.stamp) or (is_first and 0 < stamp < patch.stamp):
                problem = self._wrong_frame(patch) or self._wrong_size(patch)
            elif is_first and not stamp:
                problem = "it came before the map, which has no stamp to order them by"
            else:
                continue
            if problem:
                warnings.append(f"map update refused: {problem}")
            else:
                self._pending.append(patch)
                self._recent.append(patch)
        return warnings

    def add_patch(self, patch: Patch) -> list[str]:
        """Take a patch. One that is older than the map is ignored, since the map includes it."""
        if _just_before(patch.stamp, self._stamp):
            return []
        if problem := self._wrong_frame(patch):
            raise InputError(problem)
        if problem := self._wrong_size(patch):
            if patch.stamp <= self._stamp:
                raise InputError(problem)
            self._remember(patch)
            return [f"map update held back, in case its map is on the way: {problem}"]
        if len(self._pending) >= MAX_PATCHES:
            self.lost_patches += 1
            return [f"map update refused: {MAX_PATCHES:,} are waiting to be applied already"]
        self._remember(patch)
        self._pending.append(patch)
        self.revision += 1
        return []

    def configure(self, settings: Settings) -> None:
        """Take new settings. Raises `InputError` if they do not suit the map."""
        if self._base:
            self._obstacles.lay_on(self._base, settings, self._scan_noise)
        self._settings = settings
        self.revision += 1

    def set_keepout(self, mask: Grid, frame: str) -> None:
        """It holds while the map is in `frame`. An empty one stands for the map's."""
        self._keepout = mask, frame
        self.revision += 1

    def set_scan_noise(self, metres: float) -> None:
        if metres != self._scan_noise:
            self._scan_noise = metres
            self.configure(self._settings)

    def add_scan(self, scan: Scan, lidar: str = "") -> None:
        """Take a scan in the map's frame. It makes a revision only if it changes a mark."""
        if self._base:
            with self._marking():
                self._obstacles.add(scan, lidar)

    def marks_out_of_sight(self, start: Sequence[float]) -> Marks:
        """Those that may be forgotten for a request from this pose."""
        x, y, yaw, *_ = *start, 0.0
        return self._obstacles.out_of_sight((x, y, yaw)) if self._obstacles.marks else Marks()

    def forget_marks(self, marks: Marks | None = None) -> int:
        """These or all. Returns how many went."""
        before = len(self._obstacles.marks)
        with self._marking():
            self._obstacles.forget(marks)
        return before - len(self._obstacles.marks)

    def discard_map(self) -> None:
        """Have no map until the next whole one, because a change to this one has been missed."""
        self._base, self._pending = None, []
        self.revision += 1

    def changes(self) -> Changes | None:
        """What the newest revision is made from, or None if there is no map."""
        if self._base is None:
            return None
        mask, frame = self._keepout
        layers = mask if frame in ("", self.frame) else None, self._obstacles.marks
        patches = tuple(self._pending)
        return Changes(self.revision, self.frame, self._base, patches, self._settings, *layers)

    def commit(self, changes: Changes, built: Layers) -> None:
        """Keep a snapshot's copies in place of what it was made from, unless newer ones came."""
        if built.keepout and self._keepout[0] is changes.keepout:
            self._keepout = built.keepout, self._keepout[1]
        if self._base is changes.base:
            self._base = self._obstacles.grid = built.map
            del self._pending[: len(changes.patches)]

    @contextmanager
    def _marking(self) -> Iterator[None]:
        before = self._obstacles.marks
        yield
        self.revision += self._obstacles.marks is not before

    def _remember(self, patch: Patch) -> None:
        if not patch.stamp:
            return
        self._recent.append(patch)
        while abs(patch.stamp - self._recent[0].stamp) >= REORDERING:
            self._recent.popleft()
        if len(self._recent) > MAX_PATCHES:
            self._forgotten = self._recent.popleft().stamp

    def _wrong_frame(self, patch: Patch) -> str | None:
        if patch.frame and self.frame not in ("", patch.frame):
            return f"it is in '{patch.frame}', but the map is in '{self.frame}'"
        return None

    def _wrong_size(self, patch: Patch) -> str | None:
        return "there is no map to patch yet" if self._base is None else patch.misfit(self._base)


def _just_before(first: float, second: float) -> bool:
    """Stamps that are zero, or so far apart as to be on different clocks, say nothing of order."""
    return 0 < first < second < first + REORDERING

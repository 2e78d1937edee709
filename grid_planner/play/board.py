"""What the editor asks about: a map to begin from, the cells painted on it, two ends and settings.

The page holds all of that and sends it with each request, so that tabs do not disturb each other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from grid_planner.attempt import compare
from grid_planner.costmap import CostMap
from grid_planner.errors import InputError
from grid_planner.grid import DEAREST_TERRAIN, FREE, OCCUPIED, Grid, centred, check_pose
from grid_planner.kernels import MAX_COST
from grid_planner.maps import MapFile, generate
from grid_planner.maps.text import write_maze
from grid_planner.query import Pose, Query
from grid_planner.render.player.packing import Json, pack
from grid_planner.render.scene import Scene
from grid_planner.settings import Options, Settings, option
from grid_planner.snapshot import Snapshot

WALL = 0  # In an edit. Any other value is the cost of the ground.
NAMES = {"empty": "Empty map", "random": "Random map", "maze": "Maze", "forest": "Forest"}


@dataclass(frozen=True)
class Source(Options):
    kind: str = option("file", "The map.", choices=("file", *NAMES))
    size: int = option(20, "Cells along each side.", (3, 500))
    seed: int = option(0, "The same seed gives the same map.", (0, 2**31 - 1))

    def generate(self) -> MapFile:
        size = self.size
        if self.kind == "random":
            return MapFile(generate.random_walls(size, 0.25, self.seed))
        if self.kind == "maze":
            return MapFile(generate.maze(size, self.seed))
        if self.kind == "forest":
            return MapFile(generate.forest(size, self.seed))
        ends = (size // 5, size // 2), (size - 1 - size // 5, size // 2)
        return MapFile(Grid(np.zeros((size, size), np.int8)), *ends)


@dataclass(frozen=True)
class Board:
    """A map, and two poses on it in cell lengths."""

    name: str
    grid: Grid
    start: Pose
    goal: Pose

    @classmethod
    def of(
        cls, name: str, grid: Grid, settings: Settings, start: Pose | None, goal: Pose | None
    ) -> "Board":
        """The ends are in metres. One that is missing goes to a far corner of the free ground."""
        corners = _far_corners(grid, settings)
        start, goal = start and check_pose("start", start), goal and check_pose("goal", goal)
        ends = [
            corner if end is None else [*grid.to_cells(end[:2]).tolist(), *end[2:]]
            for end, corner in zip((start, goal), corners, strict=True)
        ]
        return cls(name, grid, *ends)

    def edited(self, request: Json) -> "Board":
        """The board that a request describes, where this is the file's. Raises `InputError`."""
        source = Source().changed(**request["source"])
        board = self if source.kind == "file" else _generated(source)
        start, goal = (
            check_pose(end, request[end] or getattr(board, end)) for end in ("start", "goal")
        )
        grid = _painted(board.grid, request["edits"])
        for x, y, *_ in (start, goal):
            if grid.terrain is not None and grid.contains((x, y)):
                grid.terrain[int(y), int(x)] = 1  # As under the S and G of the maze that is saved.
        return Board(board.name, grid, start, goal)

    def searched(self, algorithms: Sequence[str], settings: Settings) -> Json:
        """What the player shows."""
        start, goal = ([*self.grid.to_metres(at[:2]), *at[2:]] for at in (self.start, self.goal))
        query, names = Query(start, [goal]), dict.fromkeys(algorithms)
        attempts = compare(Snapshot.of(self.grid, settings), query, algorithms=names)
        data = pack(self.name, [(Scene.of(each), each.trace()) for each in attempts])
        return data | {"start": self.start, "goal": self.goal}

    def maze(self, settings: Settings) -> str:
        """The text of a maze. What the settings count as an obstacle, or is unknown, is a wall."""
        # With no body to keep clear, a cell is blocked only by its own value.
        point = settings.changed(robot_radius=0, footprint="", inflation_radius=0)
        walls = CostMap(self.grid, point).ground > MAX_COST
        start, goal = (
            (int(end[0]), int(end[1])) if self.grid.contains(end) else None
            for end in (self.start, self.goal)
        )
        return write_maze(Grid(walls, terrain=self.grid.terrain), start, goal)


@lru_cache(maxsize=4)
def _generated(source: Source) -> Board:
    found = source.generate()
    start, goal = (mark and centred(mark).tolist() for mark in (found.start, found.goal))
    return Board.of(NAMES[source.kind], found.grid, Settings(), start, goal)


def _far_corners(grid: Grid, settings: Settings) -> list[Pose]:
    """The bottom left and top right of the cheapest ground in the largest region."""
    costmap = Snapshot.of(grid, settings.changed(allow_unknown=False)).costmap
    sizes = costmap.regions.sizes()
    if not sizes.any():
        return [(0.5, 0.5), (grid.width - 0.5, grid.height - 0.5)]
    region = costmap.regions.mask(int(sizes.argmax()))[1:-1, 1:-1]
    cells = np.argwhere(region & (costmap.costs == costmap.costs[region].min()))[:, ::-1]
    along = cells.sum(axis=1)
    return list(centred(cells[[along.argmin(), along.argmax()]]).tolist())


def _painted(grid: Grid, edits: Any) -> Grid:
    """A copy of the grid with each (column, row, value) painted on it."""
    if not edits:
        return grid.copy()
    table = np.array(edits)
    limits = grid.width, grid.height, DEAREST_TERRAIN + 1
    if table.dtype.kind != "i" or table.shape[1:] != (3,) or (table % limits != table).any():
        raise InputError("an edit is a column and a row of the map, and 0 for a wall or a cost")
    columns, rows, values = table.T
    data = grid.data.copy()
    data[rows, columns] = np.where(values == WALL, OCCUPIED, FREE)
    terrain = np.ones(data.shape, np.uint8) if grid.terrain is None else grid.terrain.copy()
    terrain[rows, columns] = np.maximum(values, 1)
    return Grid(data, grid.resolution, grid.origin, grid.is_binary(), terrain)

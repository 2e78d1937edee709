"""A small world to plan in: a map whose walls can be edited, and a robot that follows a path."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from grid_planner.errors import InputError
from grid_planner.graph.regions import Regions, bordered
from grid_planner.grid import FREE, OCCUPIED, Floats, Grid, Mask, cell_of, place
from grid_planner.kernels import squared_clearance
from grid_planner.maps import MapFile, generate, read_map
from grid_planner.path.shape import lengths
from grid_planner.path.vehicle.poses import offsets, wrapped
from grid_planner.settings import Options, option

REJOIN_DISTANCE = 0.5  # Metres. A robot that is put down further from its path waits for a new one.
TURN = 0.6  # Metres of driving that take a vehicle as long as a radian of turning.


@dataclass(frozen=True)
class SandboxOptions(Options):
    map: str = option(
        "floor_plan", "floor_plan, car_park, random, maze, or the path of a map file."
    )
    size: int = option(20, "Cells along each side of a random map or a maze.", (10, 1000))
    wall_share: float = option(0.25, "The share of a random map that is wall.", (0, 0.9))
    seed: int = option(0, "The same seed gives the same random map or maze.", (0, 2**31 - 1))
    speed: float = option(1.0, "Metres per second; 0 holds the robot still.", (0, 100))
    brush_radius: float = option(0.2, "Metres around a click that change with it.", (0, 10))
    brush: str = option(
        "wall", "What a click draws. A crate is not on the map.", choices=("wall", "crate")
    )
    crates: int = option(0, "Crates to scatter, which only the lidar sees.", (0, 1000))
    lidar_range: float = option(4.0, "Metres that the lidar sees; 0 turns it off.", (0, 30))
    keeps_heading: bool = option(False, "Drive as a vehicle, facing the way that each pose does.")

    @property
    def kind(self) -> str:
        """`map` as the name of a generated map."""
        return self.map.strip().lower()


def make_map(options: SandboxOptions) -> MapFile:
    """The map, with a start for the robot."""
    kind = options.kind
    if kind == "floor_plan":
        grid = generate.floor_plan()
        return MapFile(grid, cell_of(grid.to_cells(generate.LOBBY)))
    if kind == "car_park":
        grid = generate.car_park()
        return MapFile(grid, cell_of(grid.to_cells(generate.ENTRANCE)))
    if kind == "random":
        grid = generate.random_walls(options.size, options.wall_share, options.seed)
        regions = Regions(bordered(grid.data == FREE, False))
        row, column = np.argwhere(regions.mask(int(regions.sizes().argmax())))[0] - 1
        return MapFile(grid, (column, row))
    if kind == "maze":
        return MapFile(generate.maze(options.size, options.seed), (0, 0))
    found = read_map(options.map)
    if found.grid.is_binary():  # A drawn wall is 100, and the ones would then be free ground.
        found.grid.data[found.grid.data == 1] = OCCUPIED
    # The map's edge counts as a wall, or the robot would start in any gap in the outer one.
    roomiest = squared_clearance(bordered(found.grid.data != FREE, True), 40)[1:-1, 1:-1].argmax()
    if found.grid.terrain is not None:
        found = _terrain_as_occupancy(found, found.grid.terrain)
    row, column = divmod(int(roomiest), found.grid.width)
    return MapFile(found.grid, found.start or (column, row), warning=found.warning)


def _terrain_as_occupancy(found: MapFile, terrain: NDArray[np.uint8]) -> MapFile:
    """A map message has no terrain, so it becomes occupancy that stays well short of a wall."""
    grid = found.grid
    data = np.where(grid.data == FREE, 5 * (terrain - 1), grid.data)
    warning = (
        "a map message has no terrain, so its costs of 1 to 9 are sent as occupancy 0 to 40; "
        "give the planner cost_travel_multiplier 20 to weigh them within 3 % of their digits"
    )
    return replace(found, grid=Grid(data, grid.resolution, grid.origin), warning=warning)


def toggle_wall(grid: Grid, position: tuple[float, float], brush_radius: float) -> None:
    """Erase around a click on a wall, and draw around any other. Raises `InputError`."""
    point = grid.to_cells(position)
    if not grid.contains(point):
        raise InputError(f"the point {place(position)} is off the map: {grid.extent()}")
    column, row = cell_of(point)
    reach = brush_radius / grid.resolution + 1e-9
    window = grid.window((column, row), int(reach))
    rows, columns = np.ogrid[window]
    brush = np.hypot(rows - row, columns - column) <= reach
    grid.data[window][brush] = FREE if grid.data[row, column] == OCCUPIED else OCCUPIED


def toggle_crate(
    grid: Grid, crates: Mask, position: tuple[float, float], brush_radius: float
) -> Mask:
    """The same for the cells of crates. A click on a crate takes all of that away."""
    drawn = grid.with_data(crates * np.int8(OCCUPIED))
    toggle_wall(drawn, position, brush_radius)
    column, row = cell_of(grid.to_cells(position))
    if not crates[row, column]:
        return np.asarray(drawn.data == OCCUPIED)
    regions = Regions(bordered(crates, False))
    return crates & ~regions.mask(regions.of((row + 1) * (grid.width + 2) + column + 1))[1:-1, 1:-1]


class Robot:
    """Follows its path exactly and blindly, so only the planner keeps it off the walls."""

    def __init__(self, x: float, y: float) -> None:
        self.pose = x, y, 0.0
        self._ahead = np.empty((0, 3))

    def put_down(self, x: float, y: float, yaw: float) -> None:
        self.pose = x, y, yaw
        self.follow(self._ahead, math.inf)

    def follow(self, poses: Floats, lag: float) -> None:
        """Take a path (N×3), along which the robot may already have come up to `lag` metres."""
        self._ahead = poses[:0]
        if len(poses):
            early = np.append(0, np.cumsum(lengths(poses[:, :2]))) <= lag
            apart = np.hypot(*(poses[early, :2] - self.pose[:2]).T)
            nearest = int(apart.argmin())
            after = poses[min(nearest + 1, len(poses) - 1), :2]
            passed = math.dist(self.pose[:2], after) <= math.dist(poses[nearest, :2], after)
            if passed or apart[nearest] <= REJOIN_DISTANCE:
                self._ahead = poses[min(nearest + passed, len(poses) - 1) :]

    def drive(self, metres: float) -> None:
        while metres > 0 and len(self._ahead):
            (x, y, _), target = self.pose, self._ahead[0]
            distance = math.dist((x, y), target[:2])
            if distance <= metres:
                self.pose, self._ahead = tuple(target.tolist()), self._ahead[1:]
            else:
                yaw = math.atan2(target[1] - y, target[0] - x)
                self.pose = x + metres * math.cos(yaw), y + metres * math.sin(yaw), yaw
            metres -= distance


class Vehicle(Robot):
    """Keeps to each pose's heading, so it also reverses and turns on the spot."""

    def follow(self, poses: Floats, lag: float) -> None:
        self._ahead = poses[:0]
        if len(poses):
            early = np.append(0, np.cumsum(_efforts(poses))) <= lag
            apart = offsets(poses[early], np.array(self.pose), TURN)
            if apart.min() <= REJOIN_DISTANCE:
                self._ahead = poses[min(int(apart.argmin()) + 1, len(poses) - 1) :]

    def drive(self, metres: float) -> None:
        while metres > 0 and len(self._ahead):
            step = self._ahead[0] - self.pose
            step[2:] = wrapped(step[2:])
            effort = _efforts(np.array([(0, 0, 0), step]))[0]
            if effort <= metres:
                self.pose, self._ahead = tuple(self._ahead[0].tolist()), self._ahead[1:]
            else:
                self.pose = tuple((self.pose + step * metres / effort).tolist())
            metres -= effort


def _efforts(poses: Floats) -> Floats:
    """The metres of straight driving that each step takes as long as."""
    return np.maximum(lengths(poses[:, :2]), TURN * abs(wrapped(np.diff(poses[:, 2]))))

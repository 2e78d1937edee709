"""The maps and queries: from files, or generated."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from grid_planner import Grid, Planner, load_map
from grid_planner.maps import generate

# A folder that has any of these stands for these alone, so that runs can be compared.
REFERENCE = {
    ".yaml": ["depot", "willow-full-0.05", "warehouse", "100by100_20"],
    ".map": [
        "brc202d",
        "Aftershock",
        "8room_000",
        "random512-10-0",
        "maze512-8-0",
        "Berlin_0_1024",
    ],
}


@dataclass
class Case:
    name: str
    grid: Grid
    queries: list


@dataclass
class Suite:
    robot: list[Case]  # Inflated, with unknown space blocked.
    game: list[Case]  # Only walls and free cells.
    chart: Path | None
    paths: list[Path]
    seed: int

    @classmethod
    def load(cls, paths, count, seed, chart):
        robot = {file.stem: load_map(file) for file in _files(paths, ".yaml")} or {
            "floor plan": generate.floor_plan(),
            "warehouse": warehouse(),
            "boxes": boxes(2000),
        }
        games = _files(paths, ".map")
        game = [
            Case(file.stem, grid := load_map(file), _queries(file, grid, count, seed))
            for file in games
        ]
        if not game:
            maze = np.kron(generate.maze(63, 0).data, np.ones((8, 8), np.int8))
            grids = {
                "maze": Grid(maze),
                "random": generate.random_walls(512, 0.1, 0),
                "boxes": Grid(boxes(1024).data),
            }
            game = [Case(name, grid, pairs(grid, count, seed)) for name, grid in grids.items()]
        cases = [Case(name, grid, pairs(grid, count, seed)) for name, grid in robot.items()]
        return cls([case for case in cases if case.queries], game, chart, paths, seed)

    @property
    def warehouse(self):
        """The map for whatever is timed on one map only."""
        return next((case for case in self.robot if case.name == "warehouse"), self.robot[-1])


def pairs(grid, count, seed):
    """Random pairs of cells of the largest region, at least 3 m apart."""
    regions = Planner(grid, allow_unknown=False).costmap.regions
    if not len(regions.sizes()):
        return []
    cells = np.argwhere(regions.mask(regions.sizes().argmax())[1:-1, 1:-1])[:, ::-1]
    drawn = np.random.default_rng(seed).choice(cells, (20 * count, 2))
    apart = np.hypot(*(drawn[:, 0] - drawn[:, 1]).T) * grid.resolution >= 3
    return [(tuple(start), tuple(goal)) for start, goal in drawn[apart][:count].tolist()]


def boxes(size, seed=0):
    """A hall at 5 cm per cell, a fifth of it covered by boxes."""
    rng, data = np.random.default_rng(seed), np.zeros((size, size), np.int8)
    for x, y, width, height in rng.integers(
        (0, 0, 20, 20), (size, size, 100, 100), (size**2 // 16_000, 4)
    ):
        data[y : y + height, x : x + width] = 100
    data[:30, :30] = 0
    return Grid(data, 0.05)


def warehouse():
    """30 m by 50 m at 3 cm per cell, with staggered rows of shelves."""
    data = np.pad(np.zeros((1660, 1000), np.int8), 3, constant_values=100)
    for bay, y in enumerate(range(120, 1500, 380)):
        for x in range(100 + 70 * (bay % 2), 900, 150):
            data[y : y + 280, x : x + 45] = 100
    return Grid(data, 0.03)


def save(grid, stem):
    """Write it as map_server's files, and return the YAML's path."""
    image, file = stem.with_suffix(".pgm"), stem.with_suffix(".yaml")
    Image.fromarray(grid.data[::-1].view(np.uint8)).save(image)
    file.write_text(
        f"image: {image.name}\nmode: raw\nresolution: {grid.resolution}\n"
        f"origin: {list(grid.origin)}\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    return file


def _files(paths, suffix):
    found = []
    for path in paths:
        inside = {file.stem: file for file in sorted(path.rglob(f"*{suffix}"))}
        reference = [inside[name] for name in REFERENCE[suffix] if name in inside]
        found += [path] if path.suffix == suffix else reference or sorted(path.rglob(f"*{suffix}"))
    return found


def _queries(file, grid, count, seed):
    """A sample of a Moving AI map's scenarios, which count rows from the top."""
    scenarios = file.with_suffix(".map.scen")
    if not scenarios.exists():
        return pairs(grid, count, seed)
    rows = np.loadtxt(scenarios, int, skiprows=1, usecols=(4, 5, 6, 7))
    top = grid.height - 1
    return [
        ((x0, top - y0), (x1, top - y1))
        for x0, y0, x1, y1 in np.random.default_rng(seed).choice(rows, count).tolist()
    ]

"""Maps for the tests."""

import os
from pathlib import Path

import numpy as np
import pytest

from grid_planner import Grid, Planner, PlanningError
from grid_planner.algorithms import ALGORITHMS

OVER_CELLS = [name for name, algorithm in ALGORITHMS.items() if not algorithm.over_poses]
ROOT = Path(__file__).parents[1]
PUBLIC_MAPS = Path(os.environ.get("GRID_PLANNER_MAPS", ROOT.parent / "shared" / "maps"))
BARE = {"robot_radius": 0, "inflation_radius": 0, "tolerance": 0, "smooth": False}
MAZES = {  # Each with its fewest steps among 4 neighbours.
    ".....\n.....\n.S.##\n...#G\n.....\n": 6,
    "##G..\n..##.\n..#..\n.###.\n.....\n#S#..\n": 10,
    "S...\n.###\n.#G.\n....\n": 6,
}


def public_maps(pattern):
    """Test parameters for the public maps, which are not part of the project."""
    files = sorted(PUBLIC_MAPS.glob(pattern))
    absent = pytest.param(None, marks=pytest.mark.skip(reason=f"no maps in {PUBLIC_MAPS}"))
    return [pytest.param(file, id=f"{file.parent.name}/{file.stem}") for file in files] or [absent]


def grid_with(width, height, walls=(), resolution=1.0, fill=0):
    """`walls` holds (columns, rows) indices."""
    data = np.full((height, width), fill, np.int8)
    for columns, rows in walls:
        data[rows, columns] = 100
    return Grid(data, resolution)


def bare(grid, **settings):
    """A planner for a point robot, with no smoothing."""
    return Planner(grid, **BARE | settings)


def plan_cells(planner, start, goal, **options):
    """A plan between the centres of two cells."""
    return planner.plan(*planner.grid.centres([start, goal]), **options)


def failure_of(planner, start, goal):
    """The error of a plan between the centres of two cells."""
    with pytest.raises(PlanningError) as failure:
        plan_cells(planner, start, goal)
    return failure.value


def as_costmap(grid, **settings):
    """The map as Nav2 would publish it, with its obstacles inflated and its unknown left so."""
    known = Grid(np.pad(grid.data.clip(0), 40), grid.resolution)
    values = Planner(known, **settings).costmap.to_occupancy()[40:-40, 40:-40]
    return Grid(np.where((grid.data < 0) & (values < 99), -1, values), grid.resolution, grid.origin)


def cluttered(rng, height, width, graded=True, specks=None):
    """Boxes, specks, unknown patches and graded ground, with free floor between."""
    data = np.zeros((height, width), np.int8)
    for _ in range(rng.integers(2 + height * width // 150)):
        y, x, tall, wide = rng.integers((height, width, 2 + height // 6, 2 + width // 6))
        patch = data[y : y + 1 + tall // 2, x : x + 1 + wide]
        values = [100, 100, 100, -1, rng.integers(60), rng.integers(0, 8, patch.shape)]
        patch[:] = values[rng.integers(6 if graded else 3)]
    data[rng.random(data.shape) < (specks or rng.choice([0, 0.003, 0.03, 0.15]))] = 100
    return data


def passable_pair(rng, planner):
    """Two random passable cells, or None if there are none."""
    cells = np.argwhere(planner.costmap.costs < 253)[:, ::-1]
    return [tuple(cell) for cell in rng.choice(cells, 2).tolist()] if len(cells) else None


def documented(heading):
    """A section of the reference."""
    return (
        (ROOT / "docs" / "reference.md")
        .read_text()
        .split(f"\n## {heading}\n")[1]
        .split("\n## ")[0]
        .strip()
    )


def option_rows(options):
    """The reference's table rows for these options."""
    rows = []
    for name, option in options.items():
        values = ", ".join(map(str, option.choices)) or " to ".join(map(str, option.limits or ()))
        default = "none" if option.default == "" else f"`{str(option.default).lower()}`"
        rows.append(f"| `{name}` | {default} | {values} | {option.help} |")
    return rows

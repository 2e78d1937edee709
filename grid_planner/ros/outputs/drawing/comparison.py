"""A comparison: each algorithm's path and line of figures, in a namespace of its own."""

from collections.abc import Sequence

import numpy as np

from grid_planner.attempt import Attempt
from grid_planner.errors import PlanningError
from grid_planner.grid import Floats
from grid_planner.path.shape import lengths
from grid_planner.render import palette
from grid_planner.ros.outputs.drawing import shapes
from grid_planner.ros.outputs.drawing.captions import BODY, ROW
from grid_planner.ros.outputs.drawing.layout import COLUMN, KEY
from grid_planner.ros.outputs.drawing.pen import RIGHT, Pen

WIDTH, PIECE = 5, 3  # Pixels: of a path, and of the pieces in which paths are compared.
STRIPE = 3  # Pieces.
TABLE = {"length": 133, "cost": 176, "expanded": 246, "ms": COLUMN}  # Where each column ends.


def draw_paths(pen: Pen, attempts: Sequence[Attempt]) -> None:
    """Where a path hides others, it is striped with their colours."""
    paths = {number: each.plan.poses[:, :2] for number, each in enumerate(attempts) if each.plan}
    for number, path in paths.items():
        name = _name(attempts[number])
        pen.line(name, name, path, _colour(number), WIDTH)
    for number, ends in zip(paths, _stripes(list(paths.values()), pen.pixel), strict=True):
        pen.strokes(_name(attempts[number]), "stripes", ends, _colour(number), WIDTH)


def _stripes(paths: Sequence[Floats], pixel: float) -> list[Floats]:
    """For each path, the ends of the pieces of higher paths that take its colour."""
    from scipy.spatial import cKDTree  # Slow to import, and seldom needed.

    samples = [_sample(path, PIECE * pixel) for path in paths]
    trees = [cKDTree(points) for points in samples]
    stripes = [[np.empty((0, 2, 2))] for _ in paths]
    for host, points in enumerate(samples):
        pieces = np.stack([points[:-1], points[1:]], axis=1)
        middles, reach = pieces.mean(axis=1), 0.7 * WIDTH * pixel
        near = np.array(
            [tree.query(middles, distance_upper_bound=reach)[0] < np.inf for tree in trees]
        )
        is_top = ~near[host + 1 :].any(axis=0)
        turn = np.arange(len(pieces)) // STRIPE % near.sum(axis=0)
        owners = (near.cumsum(axis=0) > turn).argmax(axis=0)
        for lower in range(host):
            stripes[lower].append(pieces[is_top & (owners == lower)])
    return [np.vstack(each).reshape(-1, 2) for each in stripes]


def _sample(path: Floats, spacing: float) -> Floats:
    along = np.append(0, np.cumsum(lengths(path)))
    places = np.linspace(0, along[-1], 2 + int(along[-1] / spacing))
    return np.column_stack([np.interp(places, along, axis) for axis in path.T])


def draw_table(pen: Pen, attempts: Sequence[Attempt]) -> None:
    """One line of figures for each algorithm, in the namespace of its path."""
    at = pen.layout.in_column
    for title, right in TABLE.items():
        pen.text("legend", at((right, KEY + ROW / 2)), title, BODY - 2, palette.MUTED, RIGHT)
    for number, attempt in enumerate(attempts):
        name, y, result = _name(attempt), KEY + (number + 1.6) * ROW, attempt.result
        swatch = shapes.rounded(12, 12, 3) * pen.pixel
        pen.fill(name, "panel", swatch, _colour(number), at((6, y)))
        pen.text(name, at((17, y)), attempt.title, BODY - 1)
        if isinstance(result, PlanningError):
            pen.text(name, at((COLUMN, y)), result.code, BODY - 1, palette.PATH, RIGHT)
            continue
        figures = (
            f"{_short(attempt.searched_length, 2)} m",
            _short(result.cost, 1),
            f"{result.expanded:,}",
            _short(result.seconds * 1000, 1, 3),
        )
        for text, right in zip(figures, TABLE.values(), strict=True):
            pen.text(name, at((right, y)), text, BODY - 1, align=RIGHT)


def _short(value: float, decimals: int, digits: int = 4) -> str:
    """Large numbers drop their decimals, to fit their column."""
    return f"{value:.{max(min(decimals, digits - len(str(round(value)))), 0)}f}"


def _name(attempt: Attempt) -> str:
    return f"compare/{attempt.snapshot.settings.algorithm}"


def _colour(number: int) -> palette.Colour:
    return palette.SERIES[number % len(palette.SERIES)]

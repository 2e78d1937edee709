"""Smoothing, spacing and headings."""

import math

import numpy as np

from grid_planner.grid import Floats, Ints
from grid_planner.kernels import Polyline
from grid_planner.search.searcher import Searcher

TAUTENING_ROUNDS = 3
ROUNDING_ROUNDS = 3
CORNER = math.cos(math.radians(10))  # A gentler turn is round enough.
# What a stretch may pay to be straighter or rounder, in cell lengths.
STRAIGHTENING_SLACK, ROUNDING_SLACK = 0.1, 0.5


def finish(searcher: Searcher, start: Floats, cells: Ints, end: Floats) -> Floats:
    """The path through a search's cells, from a point in the first to one in the last.

    Both points must have a safe straight line to their cells' centres.
    """
    points = _through_cells(searcher, start, cells, end)
    return spaced(searcher, _smooth(searcher, points) if searcher.settings.smooth else points)


def spaced(searcher: Searcher, points: Floats) -> Floats:
    """The same line with no repeated point. Unless it is plain steps, about a cell apart."""
    points = without_repeats(points)
    return subdivide(points) if searcher.settings.smooth or searcher.algorithm.any_angle else points


def _through_cells(searcher: Searcher, start: Floats, cells: Ints, end: Floats) -> Floats:
    """The exact ends and the centres between. The end cells' own centres go if that is safe."""
    points = np.empty((len(cells) + 2, 2))
    points[0], points[1:-1], points[-1] = start, cells + 0.5, end
    if searcher.algorithm.any_angle:
        line = Polyline(searcher.disc, points)
        line.drop_vertices()
        return line.points()
    if searcher.disc.is_clear(points[0:3:2]):
        points = points[1:]
        points[0] = start
    if len(cells) > 1 and searcher.disc.is_clear(points[-3::2]):
        points = points[:-1]
        points[-1] = end
    return points


def _smooth(searcher: Searcher, points: Floats) -> Floats:
    """A path with the same ends, no staircase and round corners, that costs no more."""
    line = Polyline(searcher.disc, points)
    line.drop_vertices()
    for _ in range(TAUTENING_ROUNDS):
        line.cut_corners(math.cos(math.radians(2)))
        line.drop_vertices(STRAIGHTENING_SLACK)
    for _ in range(ROUNDING_ROUNDS):
        line.cut_corners(CORNER, ROUNDING_SLACK)
    return line.points()


def lengths(points: Floats) -> Floats:
    """The length of each segment."""
    dx, dy = (points[1:] - points[:-1]).T
    return np.asarray(np.sqrt(dx * dx + dy * dy))


def without_repeats(points: Floats) -> Floats:
    """The path less any point that lies on the next one."""
    return points.compress(np.append(lengths(points) > 1e-6, True), axis=0)


def subdivide(points: Floats) -> Floats:
    """The same line with points about one cell apart. Every corner stays, so none is cut."""
    marks = np.append(0, np.cumsum(np.maximum(np.ceil(lengths(points) - 0.25), 1)))
    steps = np.arange(marks[-1] + 1)
    return np.column_stack([np.interp(steps, marks, axis) for axis in points.T])


def headings(points: Floats) -> Floats:
    """The direction from each point to the next; the last point keeps the one before it."""
    dx, dy = (points[1:] - points[:-1]).T
    yaws = np.arctan2(dy, dx)
    return np.append(yaws, yaws[-1] if len(yaws) else 0.0)


def nearest(points: Floats, position: Floats) -> int:
    """The index of the point that is nearest to a position."""
    offsets = points.view(complex)[:, 0] - complex(*position)
    return int((offsets.real**2 + offsets.imag**2).argmin())


def distance_to(points: Floats, position: Floats) -> float:
    """How far a position is from a polyline."""
    starts, spans = points, np.diff(points, axis=0, append=points[-1:])
    along = ((position - starts) * spans).sum(axis=1) / np.maximum((spans**2).sum(axis=1), 1e-18)
    return float(np.hypot(*(starts + spans * along.clip(0, 1)[:, None] - position).T).min())

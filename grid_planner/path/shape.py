"""Smoothing, spacing and headings."""

import math

import numpy as np

from grid_planner.grid import Floats, Ints
from grid_planner.kernels import Polyline, respaced, with_headings
from grid_planner.search.searcher import Searcher

TAUTENING_ROUNDS = 3
ROUNDING_ROUNDS = 3
BEND = math.cos(math.radians(2))  # A gentler turn is taut enough.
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
    subdivides = searcher.settings.smooth or searcher.algorithm.any_angle
    return respaced(np.ascontiguousarray(points), subdivides)


def _through_cells(searcher: Searcher, start: Floats, cells: Ints, end: Floats) -> Floats:
    """The exact ends and the centres between. The end cells' own centres go if that is safe."""
    points = np.empty((len(cells) + 2, 2))
    points[0], points[-1] = start, end
    np.add(cells, 0.5, out=points[1:-1])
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
        line.cut_corners(BEND)
        line.drop_vertices(STRAIGHTENING_SLACK)
    for _ in range(ROUNDING_ROUNDS):
        line.cut_corners(CORNER, ROUNDING_SLACK)
    return line.points()


def lengths(points: Floats) -> Floats:
    """The length of each segment."""
    dx, dy = (points[1:] - points[:-1]).T
    return np.asarray(np.sqrt(dx * dx + dy * dy))


def subdivide(points: Floats) -> Floats:
    """The same line with points about one cell apart."""
    return respaced(np.ascontiguousarray(points, float), True)


def headings(points: Floats) -> Floats:
    """The direction from each point to the next; the last point keeps the one before it."""
    return with_headings(np.ascontiguousarray(points, float))[0][:, 2]


def distance_to(points: Floats, position: Floats) -> float:
    """How far a position is from a polyline."""
    starts, spans = points, np.diff(points, axis=0, append=points[-1:])
    along = ((position - starts) * spans).sum(axis=1) / np.maximum((spans**2).sum(axis=1), 1e-18)
    return float(np.hypot(*(starts + spans * along.clip(0, 1)[:, None] - position).T).min())

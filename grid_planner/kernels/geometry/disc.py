"""Whether the robot's disc, swept along a line, stays off the squares of solid cells.

Inflation speaks only for the centres of cells. Anywhere between four passable centres is safe too,
so only a line beside a blocked cell is measured against the squares.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.sight import (
    Point,
    Sight,
    between,
    distance,
    end_of_straight,
    is_on_map,
    look,
)
from cython.cimports.grid_planner.kernels.grid_graph import NO_INFORMATION, OBSTACLE, GridGraph
from cython.cimports.libc.math import INFINITY, fabs, floor, sqrt
from cython.cimports.libc.string import memchr

TOUCHING = cython.declare(cython.double, 1e-6)  # Cell lengths of overlap that are only rounding.


class Disc:
    """A robot on a graph. Lengths are in cells, and polylines are N×2.

    Obstacles are solid. Where the graph blocks unknown ground, so are that and all beyond the map.
    On a map that came `inflated`, only obstacles are solid, and the centre enters no blocked cell.
    """

    def __init__(self, graph: GridGraph, radius: cython.double, inflated: cython.bint) -> None:
        self.graph, self.radius, self.inflated = graph, radius, inflated
        self.highest_solid = OBSTACLE if inflated or graph.open_unknown else NO_INFORMATION

    def is_clear(self, points: np.ndarray) -> bool:
        """Whether the robot can follow a polyline, or stand on a single point."""
        xy: cython.double[:, ::1] = np.ascontiguousarray(points, float)
        # Around a wider disc, a blocked cell can have room at its edge.
        needs_passable: cython.bint = self.inflated or self.radius <= 0.5 + TOUCHING
        index: cython.Py_ssize_t = 0
        while True:
            after = end_of_straight(xy, index)
            a, b = Point(xy[index, 0], xy[index, 1]), Point(xy[after, 0], xy[after, 1])
            if not (is_on_map(self.graph, a) and is_on_map(self.graph, b)):
                return False
            sight = look(self.graph, a, b)
            if (needs_passable and sight.cost == INFINITY) or not self.passes(a, b, sight):
                return False
            if after == xy.shape[0] - 1:
                return True
            index = after

    def joins_centre(self, x: cython.double, y: cython.double) -> bool:
        """Whether a point of the map is in a passable cell, with a safe line to its centre."""
        point, centre = Point(x, y), Point(floor(x) + 0.5, floor(y) + 0.5)
        sight = look(self.graph, point, centre)
        return sight.cost < INFINITY and self.passes(point, centre, sight)

    def passes(self, a: Point, b: Point, sight: Sight) -> cython.bint:
        """Whether the disc overlaps nothing solid along a segment, given what `look` saw of it."""
        if not sight.is_tight or self.radius <= TOUCHING:
            return True
        return not self.contact(a, b, self.radius - TOUCHING, True).count

    def clearance(self, points: np.ndarray, limit: cython.double) -> float:
        """The least distance from a polyline to anything solid, or `limit` if that is less."""
        xy: cython.double[:, ::1] = np.ascontiguousarray(points, float)
        with cython.nogil:
            limit = self.room(xy, 0, xy.shape[0] - 1, limit)
        return limit

    def room(
        self,
        xy: cython.double[:, ::1],
        first: cython.Py_ssize_t,
        last: cython.Py_ssize_t,
        limit: cython.double,
    ) -> cython.double:
        """The same between two of a polyline's points."""
        while True:
            after = min(end_of_straight(xy, first), last)
            a, b = Point(xy[first, 0], xy[first, 1]), Point(xy[after, 0], xy[after, 1])
            limit = self.contact(a, b, limit, False).gap
            if after == last:
                return limit
            first = after

    def overlaps(self, points: np.ndarray) -> int:
        """The solid squares that the disc overlaps, counted once for each segment of a polyline."""
        xy: cython.double[:, ::1] = np.ascontiguousarray(points, float)
        count: cython.Py_ssize_t = 0
        for index in range(xy.shape[0] - 1):
            a, b = Point(xy[index, 0], xy[index, 1]), Point(xy[index + 1, 0], xy[index + 1, 1])
            count += self.contact(a, b, self.radius - TOUCHING, False).count
        return count

    def are_solid(self, costs: np.ndarray) -> np.ndarray:
        return costs == OBSTACLE if self.highest_solid == OBSTACLE else costs >= OBSTACLE

    def any_solid(self, first: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.bint:
        for cost in range(OBSTACLE, self.highest_solid + 1):
            if first < end and memchr(self.graph.costs + first, cost, end - first):
                return True
        return False

    def contact(self, a: Point, b: Point, reach: cython.double, first_only: cython.bint) -> Contact:
        """The solid squares that are nearer than `reach` to a segment."""
        found = Contact(0, reach)
        width, height = self.graph.width, self.graph.height
        low, high = (a, b) if a.y < b.y else (b, a)
        if self.highest_solid == NO_INFORMATION:
            to_edge = min(low.y, height - high.y, a.x, b.x, width - a.x, width - b.x)
            if to_edge < reach:
                found = Contact(1, to_edge)

        slope = (high.x - low.x) / max(high.y - low.y, 1e-9)
        first_row = cython.cast(cython.int, max(low.y - reach, 0))
        last_row = cython.cast(cython.int, min(high.y + reach, height - 1))
        for row in range(first_row, last_row + 1):
            # The stretch of the segment that is within reach of this row.
            x0 = low.x + slope * max(row - reach - low.y, 0)
            x1 = high.x - slope * max(high.y - (row + 1 + reach), 0)
            first = cython.cast(cython.int, max(min(x0, x1) - reach, 0))
            last = cython.cast(cython.int, min(max(x0, x1) + reach, width - 1))
            start = self.graph.cell(0, row)
            if not self.any_solid(start + first, start + last + 1):
                continue
            for column in range(first, last + 1):
                if self.is_solid(start + column):
                    apart = gap(a, b, column, row)
                    if apart < reach:
                        found = Contact(found.count + 1, min(found.gap, apart))
                        if first_only:
                            return found
        return found


def gap(a: Point, b: Point, column: cython.int, row: cython.int) -> cython.double:
    """The distance between a segment and a cell's square; at most 0.5 if it enters that."""
    least = min(to_square(a, column, row), to_square(b, column, row))
    for corner in range(4):
        least = min(least, to_segment(column + (corner & 1), row + (corner >> 1), a, b))
    return least


def to_segment(x: cython.double, y: cython.double, a: Point, b: Point) -> cython.double:
    dx, dy = b.x - a.x, b.y - a.y
    share = ((x - a.x) * dx + (y - a.y) * dy) / max(dx * dx + dy * dy, 1e-24)
    return distance(Point(x, y), between(a, b, min(max(share, 0), 1)))


def to_square(point: Point, column: cython.int, row: cython.int) -> cython.double:
    dx = max(fabs(point.x - column - 0.5) - 0.5, 0)
    dy = max(fabs(point.y - row - 0.5) - 0.5, 0)
    return sqrt(dx * dx + dy * dy)

"""The two moves of path smoothing: drop a vertex, and cut a corner.

Each replaces two segments by one that is in line of sight, keeps the disc clear, and is no dearer.
`slack` lets a move cost that much more, but only out of what earlier moves saved, so the whole path
never costs more than it did.
"""

import cython
import numpy as np
from cython.cimports.grid_planner.kernels.geometry.disc import Disc
from cython.cimports.grid_planner.kernels.geometry.sight import (
    Point,
    Sight,
    between,
    distance,
    look,
)
from cython.cimports.libc.stdlib import free, malloc

SHORTEST = cython.declare(cython.double, 0.5)  # Cuts leave no segment shorter, in cell lengths.


class Polyline:
    """A path through passable cells (N×2, in cell lengths), whose ends stay where they are."""

    def __init__(self, disc: Disc, points: np.ndarray) -> None:
        self.graph, self.disc = disc.graph, disc
        xy: cython.double[:, ::1] = np.ascontiguousarray(points, float)
        self.vertices = allocate(xy.shape[0])
        with cython.nogil:
            for index in range(xy.shape[0]):
                at = Point(xy[index, 0], xy[index, 1])
                # Most of a search's cells lie in line, and would be the first to be dropped.
                if self.size > 1 and lies_between(
                    self.vertices[self.size - 2].at, self.vertices[self.size - 1].at, at
                ):
                    self.size -= 1
                self.vertices[self.size] = Vertex(at, 0, False)
                self.size += 1
            for index in range(1, self.size):
                a, b = self.vertices[index - 1].at, self.vertices[index].at
                self.vertices[index].cost = look(self.graph, a, b).cost

    def __dealloc__(self) -> None:
        free(self.vertices)

    def points(self) -> np.ndarray:
        points = np.empty((self.size, 2))
        xy: cython.double[:, ::1] = points
        for index in range(self.size):
            xy[index, 0], xy[index, 1] = self.vertices[index].at.x, self.vertices[index].at.y
        return points

    def drop_vertices(self, slack: cython.double = 0.0) -> None:
        """Drop every vertex that can go."""
        with cython.nogil:
            while self.drop_alternate(slack):
                pass

    def drop_alternate(self, slack: cython.double) -> cython.bint:
        """Drop no two vertices in a row: segments then double in length, for N log N in all."""
        kept: cython.Py_ssize_t = 1
        dropped: cython.bint = False
        for index in range(1, self.size):
            vertex = self.vertices[index]
            if dropped or vertex.settled or index == self.size - 1:
                dropped = False
            else:
                a, b = self.vertices[kept - 1].at, self.vertices[index + 1].at
                old = new = vertex.cost + self.vertices[index + 1].cost
                dropped = lies_between(a, vertex.at, b)
                if not dropped:
                    sight = look(self.graph, a, b)
                    new, dropped = sight.cost, self.accepts(a, b, sight, old, slack)
                if dropped:
                    self.vertices[index + 1] = Vertex(b, new, False)
                    self.vertices[kept - 1].settled = False
                    continue
                vertex.settled = True
            self.vertices[kept] = vertex
            kept += 1
        changed: cython.bint = kept < self.size
        self.size = kept
        return changed

    def cut_corners(self, least_turn: cython.double, slack: cython.double = 0.0) -> None:
        """Cut each corner sharper than `least_turn` (a cosine) as deeply as will pass."""
        out = allocate(2 * self.size)
        out[0] = self.vertices[0]
        count: cython.Py_ssize_t = 1
        with cython.nogil:
            for index in range(1, self.size - 1):
                a, corner, b = (
                    out[count - 1].at,
                    self.vertices[index].at,
                    self.vertices[index + 1].at,
                )
                back, ahead = distance(a, corner), distance(corner, b)
                dot = (corner.x - a.x) * (b.x - corner.x) + (corner.y - a.y) * (b.y - corner.y)
                depth = min(back / 2, ahead / 3) if dot < least_turn * back * ahead else 0
                out[count] = self.vertices[index]
                out[count].settled = False
                # On free ground, any part of a segment costs its length.
                is_free_back: cython.bint = self.vertices[index].cost < back + 1e-10
                is_free_ahead: cython.bint = self.vertices[index + 1].cost < ahead + 1e-10
                while depth >= SHORTEST / 1.5:
                    p, q = between(corner, a, depth / back), between(corner, b, depth / ahead)
                    before = depth if is_free_back else look(self.graph, p, corner).cost
                    after = depth if is_free_ahead else look(self.graph, corner, q).cost
                    cut = look(self.graph, p, q)
                    if self.accepts(p, q, cut, before + after, slack):
                        out[count] = Vertex(p, self.vertices[index].cost - before, False)
                        count += 1
                        out[count] = Vertex(q, cut.cost, False)
                        self.vertices[index + 1].cost -= after
                        break
                    depth /= 2
                count += 1
        if self.size > 1:
            out[count] = self.vertices[self.size - 1]
            self.vertices, out, self.size = out, self.vertices, count + 1
        free(out)

    def accepts(
        self, a: Point, b: Point, new: Sight, old: cython.double, slack: cython.double
    ) -> cython.bint:
        """Whether the segment may replace a stretch that cost `old`. If so, note the saving."""
        if not new.cost - old <= min(slack, self.savings) + 1e-9 or not self.disc.passes(a, b, new):
            return False
        self.savings = max(self.savings + old - new.cost, 0)
        return True


def allocate(count: cython.Py_ssize_t) -> cython.pointer(Vertex):
    block = malloc(max(count, 1) * cython.sizeof(Vertex))
    if not block:
        raise MemoryError
    return cython.cast(cython.pointer(Vertex), block)


def lies_between(a: Point, via: Point, b: Point) -> cython.bint:
    back_x, back_y, ahead_x, ahead_y = via.x - a.x, via.y - a.y, b.x - via.x, b.y - via.y
    return back_x * ahead_y == back_y * ahead_x and back_x * ahead_x + back_y * ahead_y > 0

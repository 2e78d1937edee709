"""A* for large maps: it closes nearly tied cells in batches, and finds a path of the same cost.

The processor can overlap the work on the cells of a batch, and buckets are cheaper than a heap. A
cell that turns out to have been closed too early is opened again. For as long as the search heads
straight for the goal, it runs the plain loop of `a_star.py`.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import (
    NOWHERE,
    STRAIGHT,
    includes,
    is_diagonal,
    turned,
)
from cython.cimports.grid_planner.kernels.search.a_star import AStar
from cython.cimports.grid_planner.kernels.search.heuristic import Heuristic, Metric
from cython.cimports.grid_planner.kernels.search.kernel import Problem
from cython.cimports.grid_planner.kernels.search.workspace import (
    as_candidate,
    as_label,
    g_of,
    marks_closed,
)
from cython.cimports.libc.stdint import INT64_MAX, int64_t


class BatchedAStar(AStar):
    """The heuristic must be admissible.

    With `prunes`, it skips the neighbours that no best route needs.
    """

    def __init__(self, problem: Problem, heuristic: Heuristic, prunes: cython.bint) -> None:
        AStar.__init__(self, problem, heuristic)
        self.may_batch, self.prunes = True, prunes
        self.limit = self.nearest = INT64_MAX
        if heuristic.metric == Metric.ZERO:
            # No step costs under 1, so cells within 1 of each other in g can close in any order.
            self.batch_size, self.width = LARGEST_BATCH, STRAIGHT
        elif heuristic.count or heuristic.guided:
            # Tables leave many cells nearly tied, which wide buckets would close several times.
            self.batch_size, self.width = 8, STRAIGHT // 32
        else:
            self.batch_size, self.width = 64, STRAIGHT // 8

    def go_beyond(self, margin: cython.double) -> None:
        """Do not stop at the goal, but close every cell whose f is within `margin` of its cost."""
        self.margin = cython.cast(int64_t, margin * STRAIGHT)
        self.start_batching()

    def stop_short(self, ceiling: cython.double) -> None:
        """Let the batches give up once no route can cost less than this, in cell lengths."""
        self.limit = cython.cast(int64_t, ceiling * STRAIGHT)

    def run(self, until: cython.Py_ssize_t) -> cython.int:
        ended: cython.bint = False
        while not ended and self.expanded < until:
            if self.batching:
                ended = self.run_batch()
            elif self.may_batch and (self.stalled > PATIENCE or self.heuristic.is_sharp()):
                self.start_batching()
            else:
                ended = AStar.run(self, self.expanded + 1)
        return ended

    def close(self, cell: cython.int) -> cython.int:
        self.fetch_ahead(cell, self.nodes.arrival(cell))
        h = self.heuristic.estimate(cell)
        self.stalled = 0 if h < self.nearest else self.stalled + 1
        self.nearest = min(self.nearest, h)
        return AStar.close(self, cell)

    def relax(
        self, parent: cython.int, cell: cython.int, g: int64_t, direction: cython.int
    ) -> cython.int:
        """For a subclass that expands a batch cell by cell."""
        if not self.batching:
            return AStar.relax(self, parent, cell, g, direction)
        self.offer(cell, as_candidate(self.nodes.zero + g), direction)
        return 0

    def start_batching(self) -> cython.int:
        self.batching = True
        return self.open.start_buckets(self.width)

    def run_batch(self) -> cython.int:
        """Close and expand one batch. True if the search has ended."""
        if 2 * self.reopened > self.expanded + 1000:
            self.open.stop_buckets()  # Costs differ by less than a bucket, so the order matters.
        # While the search is gaining on the goal, one cell at a time gets there with less work.
        most = min(self.batch_size, 1 + self.stalled // 2)
        count = self.open.pop_batch(self.batch, most, self.limit)
        if not count:
            if self.nodes.is_reached(self.goal):
                self.close(self.goal)
            return True

        self.heuristic.review(self.batch[0], self.expanded)
        if self.nodes.is_reached(self.goal):
            count = self.without_goal(count)
        self.opened_size = 0
        closed = self.expand_batch(count)
        self.expanded += closed
        self.stalled += closed
        if self.recording:
            self.record_batch(count)
        self.push_opened()
        return False

    def without_goal(self, count: cython.int) -> cython.int:
        """Take the goal out of the batch, and from then on any cell that cannot beat its route."""
        kept: cython.int = 0
        for index in range(count):
            cell = self.batch[index]
            if cell == self.goal and self.margin:
                self.limit = self.priority(cell) + self.margin
                self.batch[kept] = cell
                kept += 1
            elif cell == self.goal:
                # Its bucket may still hold a better route. A gain under 0.003 % is not sought.
                self.limit = self.priority(cell) - self.priority(cell) // 2**15
            elif self.limit == INT64_MAX or self.priority(cell) < self.limit:
                self.batch[kept] = cell
                kept += 1
        return kept

    def expand_batch(self, count: cython.int) -> cython.int:
        """Close and expand the batch's cells. Returns how many were not closed already."""
        closed, has_terrain = count, self.graph.has_terrain()
        for index in range(count):
            cell: cython.Py_ssize_t = self.batch[index]
            label, moves = self.nodes.labels[cell], self.graph.moves[cell]
            if marks_closed(label):
                self.batch[index], closed = NOWHERE, closed - 1
                continue
            self.nodes.close(cell)
            here, arrival = as_candidate(label), self.nodes.arrival(cell)
            self.fetch_ahead(cell, arrival)
            prunes: cython.bint = self.prunes and cell != self.start
            if prunes and self.graph.is_even(moves) and not is_diagonal(arrival):
                # Of the routes that tie, follow only the one that takes its diagonal steps first.
                straight = 2 * self.graph.half_step(cell, False, False)
                self.offer(cell + self.graph.offsets[arrival], here + straight, arrival)
            elif prunes and self.graph.is_gentle(moves):
                self.offer_step(cell, here, turned(arrival, -1), 0xFF, False)
                self.offer_step(cell, here, turned(arrival, 1), 0xFF, False)
                self.offer_step(cell, here, arrival, 0xFF, False)  # The last one wins a tie.
            elif has_terrain:  # With a constant for that, the compiler writes one loop for each.
                for direction in range(8):
                    self.offer_step(cell, here, direction, moves & self.graph.directions, True)
            else:
                for direction in range(8):
                    self.offer_step(cell, here, direction, moves & self.graph.directions, False)
        return closed

    def offer_step(
        self,
        cell: cython.Py_ssize_t,
        here: int64_t,
        direction: cython.int,
        legal: cython.int,
        terrain: cython.bint,
    ) -> None:
        """Offer a neighbour its route through this cell, if the direction is a legal one."""
        neighbour = cell + self.graph.offsets[direction]
        candidate = here + self.graph.half_step(cell, is_diagonal(direction), terrain)
        candidate += self.graph.half_step(neighbour, is_diagonal(direction), terrain)
        if candidate < self.nodes.labels[neighbour] and includes(legal, direction):
            self.offer(neighbour, candidate, direction)

    def offer(self, cell: cython.Py_ssize_t, candidate: int64_t, direction: cython.int) -> None:
        """Open a cell if this is its best route so far."""
        if candidate >= self.nodes.labels[cell]:
            return
        if self.nodes.is_closed(cell):
            if not self.reopens:
                return
            self.reopened += 1
        self.nodes.labels[cell] = as_label(candidate, direction)
        self.opened[self.opened_size] = cell
        self.opened_size += 1

    def push_opened(self) -> cython.int:
        """Put the cells that the batch opened on the open list."""
        count = self.opened_size
        if not count:
            return 0
        labels, zero = self.nodes.labels, self.nodes.zero
        for index in range(count):
            self.keys[index] = g_of(labels[self.opened[index]], zero)
        last_g = self.keys[count - 1]
        self.heuristic.add_estimates(self.opened, self.keys, count)
        last_h = self.keys[count - 1] - last_g  # One cell is sample enough to notice progress.
        if last_h < self.nearest:
            self.nearest, self.stalled = last_h, 0
        return self.open.push_batch(self.opened, self.keys, count)

    def record_batch(self, count: cython.int) -> cython.int:
        for index in range(count):
            if self.batch[index] != NOWHERE:
                self.record_closing(self.batch[index])
        for index in range(self.opened_size):
            cell = self.opened[index]
            if not self.nodes.is_closed(cell):  # It may have closed later in the same batch.
                self.record_opening(cell, self.parent(cell))
        return 0

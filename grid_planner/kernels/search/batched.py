"""A* for large maps: it closes nearly tied cells in batches, and finds a path of the same cost.

The processor can overlap the work on the cells of a batch, and buckets are cheaper than a heap. A
cell that turns out to have been closed too early is opened again. For as long as the search heads
straight for the goal, it runs the plain loop of `a_star.py`.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import (
    DIAGONAL,
    NOWHERE,
    OPEN_GROUND,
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

    With `prunes`, it skips the neighbours that no best route needs on ground that has no cost.
    """

    def __init__(self, problem: Problem, heuristic: Heuristic, prunes: cython.bint) -> None:
        AStar.__init__(self, problem, heuristic)
        self.may_batch, self.prunes = True, prunes
        self.limit = self.nearest = INT64_MAX

    def go_beyond(self, margin: cython.double) -> None:
        """Do not stop at the goal, but close every cell whose f is within `margin` of its cost."""
        self.margin = cython.cast(int64_t, margin * STRAIGHT)
        self.start_batching()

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
        h = self.heuristic.estimate(cell)
        self.stalled = 0 if h < self.nearest else self.stalled + 1
        self.nearest = min(self.nearest, h)
        return AStar.close(self, cell)

    def start_batching(self) -> cython.int:
        self.batching = True
        if self.heuristic.metric == Metric.ZERO:
            # No step costs under 1, so cells within 1 of each other in g can close in any order.
            self.batch_size = LARGEST_BATCH
            return self.open.start_buckets(STRAIGHT)
        if self.heuristic.count or self.heuristic.guided:
            # Tables leave many cells nearly tied, which wide buckets would close several times.
            self.batch_size = 16
            return self.open.start_buckets(STRAIGHT // 32)
        self.batch_size = 64
        return self.open.start_buckets(STRAIGHT // 8)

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
        labels, all_moves, directions = self.nodes.labels, self.graph.moves, self.graph.directions
        offsets: cython.p_int = self.graph.offsets
        pruned: cython.int = OPEN_GROUND if self.prunes and self.stalled > PATIENCE else 0
        end: cython.p_int = self.opened
        closed, has_terrain = count, self.graph.has_terrain()
        for index in range(count):
            cell: cython.Py_ssize_t = self.batch[index]
            label, moves = labels[cell], all_moves[cell] & directions
            if marks_closed(label):
                self.batch[index], closed = NOWHERE, closed - 1
                continue
            self.nodes.close(cell)
            here = as_candidate(label)
            if moves & pruned:
                # On open ground, some best route takes its diagonal steps first. Follow just that.
                ahead = self.nodes.arrival(cell)
                if is_diagonal(ahead):
                    right, left = turned(ahead, -1), turned(ahead, 1)
                    end = self.offer(end, cell + offsets[right], here + STRAIGHT, right)
                    end = self.offer(end, cell + offsets[left], here + STRAIGHT, left)
                    end = self.offer(end, cell + offsets[ahead], here + DIAGONAL, ahead)
                else:
                    end = self.offer(end, cell + offsets[ahead], here + STRAIGHT, ahead)
            elif has_terrain:  # With a constant for that, the compiler writes one loop for each.
                end = self.offer_all(end, cell, here, moves, True)
            else:
                end = self.offer_all(end, cell, here, moves, False)
        self.opened_size = end - cython.cast(cython.p_int, self.opened)
        return closed

    def offer_all(
        self,
        end: cython.p_int,
        cell: cython.Py_ssize_t,
        here: int64_t,
        moves: cython.int,
        terrain: cython.bint,
    ) -> cython.p_int:
        """Offer each neighbour its route through this cell. Returns the new end of `opened`."""
        to_edge = here + self.graph.half_step(cell, False, terrain)
        to_corner = here + self.graph.half_step(cell, True, terrain)
        for direction in range(8):
            neighbour = cell + self.graph.offsets[direction]
            candidate = to_corner if is_diagonal(direction) else to_edge
            candidate += self.graph.half_step(neighbour, is_diagonal(direction), terrain)
            if candidate < self.nodes.labels[neighbour] and includes(moves, direction):
                end = self.offer(end, neighbour, candidate, direction)
        return end

    def offer(
        self, end: cython.p_int, cell: cython.Py_ssize_t, candidate: int64_t, direction: cython.int
    ) -> cython.p_int:
        """Open a cell if this is its best route so far. Returns the new end of `opened`."""
        if candidate >= self.nodes.labels[cell]:
            return end
        if self.nodes.is_closed(cell):
            if not self.reopens:
                return end
            self.reopened += 1
        self.nodes.labels[cell] = as_label(candidate, direction)
        end[0] = cell
        return end + 1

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

"""The best-first loop: close the open cells of least f = g + h, and open their successors.

With h = 0 this is Dijkstra's algorithm, and with an admissible h it is A*. Greedy search drops g.
Jump point search and Theta* change only how cells are expanded.

On a small map, cells are closed one by one in the exact order of f. On a large one, a search that
cannot go straight starts to hurry: it closes near ties in batches, so that the processor can
overlap their work. The cost of the path is the same.
"""

import cython
from cython.cimports.grid_planner.kernels.heuristic import Metric
from cython.cimports.grid_planner.kernels.kernel import Kernel
from cython.cimports.grid_planner.kernels.lattice import DIAGONAL, FREE, STRAIGHT, STRAIGHT_BITS
from cython.cimports.grid_planner.kernels.tree import CLOSED, FLAGS
from cython.cimports.libc.stdint import INT64_MAX, int64_t
from cython.cimports.libc.stdlib import llabs

SMALL_MAP = cython.declare(cython.int, 2**14)  # Cells.
PATIENCE = cython.declare(cython.int, 16)  # Expansions that come no nearer to the goal.


class BestFirst(Kernel):
    """A* or Dijkstra, by its heuristic."""

    def begin(self) -> cython.int:
        self.limit = INT64_MAX
        self.g_weight = 1
        self.nearest = INT64_MAX
        # Where near ties close in any order, a cell may have to be opened again. A weighted search
        # would do that all the time; in exact order it keeps its bound without.
        self.reopens = self.heuristic.weight <= 1
        if self.heuristic.metric == Metric.ZERO:
            # No step costs under 1, so cells within 1 of each other in g can close in any order.
            self.shift, self.batch_size = STRAIGHT_BITS, LARGEST_BATCH
        elif not self.reopens:
            self.shift, self.batch_size = 0, 1
        elif self.heuristic.count:
            # Landmarks leave many cells nearly tied, which wide buckets would close several times.
            self.shift, self.batch_size = STRAIGHT_BITS - 5, 16
        else:
            self.shift, self.batch_size = STRAIGHT_BITS - 3, 64
        self.configure()
        if self.lattice.costs.shape[0] <= SMALL_MAP:
            self.shift, self.batch_size = 0, 1
        self.labels = cython.address(self.tree.labels[0])
        self.unreached = self.tree.zero + self.tree.span
        self.open = self.tree.open
        self.open.clear(self.shift)

        self.offer(self.start, self.tree.zero | FLAGS, 0)
        return self.open_offers(0)

    def configure(self) -> None:
        """Where a variant changes what `begin` chose."""

    def run(self, until: cython.Py_ssize_t) -> cython.int:
        while not self.done and self.expanded < until:
            count = self.open.pop(self.batch, self.pace(), self.limit)
            self.done = count == 0
            if self.labels[self.goal] < self.unreached:
                count = self.approach_goal(count)
            self.expand(count)
            self.open_offers(count)

        if self.done and self.tree.reached(self.goal):
            self.batch[0] = self.goal
            self.close(0)
            self.open_offers(1)
        return 0

    def pace(self) -> cython.int:
        """Adapt to how the search is going, and say how many cells to close next."""
        if self.expanded > self.next_review and self.reopens and self.batch[0] != STRUCK:
            self.next_review = self.expanded + self.expanded // 8 + 64
            self.heuristic.enlist(self.batch[0])
        stuck: cython.bint = self.stalled > PATIENCE
        self.hurries |= self.shift > 0 and (stuck or self.heuristic.active > 0)
        if not self.hurries:
            return 1
        if 2 * self.reopened > self.expanded + 1000:
            self.open.span = 0  # Costs differ by less than a bucket: only exact order will do.
        # A dive for the goal is best left to one cell, with all its neighbours to choose from.
        self.prunes = stuck and self.reopens and not self.textbook
        return min(self.batch_size, 1 + self.stalled // 2)

    def expand(self, count: cython.int) -> None:
        """Close the batch's cells, and offer each step from them that is the best route yet."""
        labels = self.labels
        costs = cython.address(self.lattice.costs[0])
        all_moves = cython.address(self.lattice.moves[0])
        offsets: cython.p_int = self.lattice.offsets
        half_steps = self.lattice.half_steps
        pruned: cython.int = FREE if self.prunes else 0
        for index in range(count):
            cell: cython.Py_ssize_t = self.batch[index]
            if not self.close(index):
                continue
            label, moves = labels[cell] | FLAGS, all_moves[cell]
            if moves & pruned:
                # On free ground, some best route takes its diagonal steps first. Follow just that.
                ahead = labels[cell] >> 1 & 7
                if ahead & 1:
                    right, left = ahead - 1, (ahead + 1) & 7
                    self.offer(cell + offsets[right], label + STRAIGHT, right)
                    self.offer(cell + offsets[left], label + STRAIGHT, left)
                    self.offer(cell + offsets[ahead], label + DIAGONAL, ahead)
                else:
                    self.offer(cell + offsets[ahead], label + STRAIGHT, ahead)
                continue
            straight = label + half_steps[0][costs[cell]]
            diagonal = label + half_steps[1][costs[cell]]
            for direction in range(8):
                neighbour = cell + offsets[direction]
                candidate = diagonal if direction & 1 else straight
                candidate += half_steps[direction & 1][costs[neighbour]]
                if candidate < labels[neighbour] and moves >> direction & 1:
                    self.offer(neighbour, candidate, direction)

    def approach_goal(self, count: cython.int) -> cython.int:
        """Take the goal out of the batch, and after it any cell that cannot better its route."""
        kept: cython.int = 0
        for index in range(count):
            cell = self.batch[index]
            if cell == self.goal:
                # Its bucket may still hold a better route. Only a gain of 0.003 % is worth a look.
                self.limit = self.key(cell) - (self.key(cell) >> 15)
            elif self.limit == INT64_MAX or self.key(cell) < self.limit:
                self.batch[kept] = cell
                kept += 1
        return kept

    def close(self, index: cython.int) -> cython.bint:
        """Close a cell of the batch, or strike it out if a better route has closed it already."""
        cell = self.batch[index]
        if self.labels[cell] & CLOSED:
            self.batch[index] = STRUCK
            self.struck += 1
            return False
        self.labels[cell] |= CLOSED
        return True

    def offer(
        self, cell: cython.Py_ssize_t, candidate: int64_t, direction: cython.int
    ) -> cython.bint:
        """Give a cell a new label if that is better. A candidate has all its flags set."""
        label = self.labels[cell]
        if candidate >= label:
            return False
        if (label < self.unreached) & label & CLOSED:
            if not self.reopens:
                return False
            self.reopened += 1
        self.labels[cell] = candidate - FLAGS + 2 * direction
        self.offered[self.offers] = cell
        self.offers += 1
        return True

    def open_offers(self, count: cython.int) -> cython.int:
        """Finish a batch: put the cells that took an offer on the open list."""
        if not self.hurries:
            self.sort_offers()
        if self.recording:
            self.record_batch(count)
        self.expanded += count - self.struck
        self.stalled += count - self.struck
        labels, zero, g_weight = self.labels, self.tree.zero, self.g_weight
        for index in range(self.offers):
            self.keys[index] = g_weight * ((labels[self.offered[index]] & ~FLAGS) - zero)
        if self.offers:
            last_g = self.keys[self.offers - 1]
            self.heuristic.add(self.offered, self.keys, self.offers)
            if self.keys[self.offers - 1] - last_g < self.nearest:
                self.nearest, self.stalled = self.keys[self.offers - 1] - last_g, 0
            self.open.push(self.offered, self.keys, self.offers)
        self.struck = self.offers = 0
        return 0

    def sort_offers(self) -> None:
        """The last offer wins a tie, so end with the one nearest to the line from start to goal."""
        away = cython.declare(int64_t[9])
        for index in range(self.offers):
            away[index] = self.off_line(self.offered[index])
            for at in range(index, 0, -1):
                if away[at - 1] >= away[at]:
                    break
                away[at - 1], away[at] = away[at], away[at - 1]
                self.offered[at - 1], self.offered[at] = self.offered[at], self.offered[at - 1]

    def off_line(self, cell: cython.int) -> int64_t:
        x: int64_t = cell % self.lattice.stride - self.heuristic.goal_x
        y: int64_t = cell // self.lattice.stride - self.heuristic.goal_y
        return llabs(x * self.heuristic.line_y - y * self.heuristic.line_x)

    def key(self, cell: cython.int) -> int64_t:
        return self.g_weight * self.tree.g(cell) + self.heuristic.estimate(cell)

    def record_batch(self, count: cython.int) -> cython.int:
        self.recorder.reserve(count + self.offers)
        for index in range(count):
            if self.batch[index] != STRUCK:
                self.record(self.batch[index], True)
        for index in range(self.offers):
            if not self.labels[self.offered[index]] & CLOSED:  # Later in the same batch.
                self.record(self.offered[index], False)
        return 0

    def record(self, cell: cython.int, closes: cython.bint) -> None:
        h = self.heuristic.estimate(cell)
        self.recorder.log(cell, self.parent(cell), self.tree.g(cell), h, closes)


class Greedy(BestFirst):
    """Always closes the cell that looks nearest to the goal, whatever it cost to get there."""

    def configure(self) -> None:
        self.g_weight, self.reopens = 0, False
        self.shift, self.batch_size = 0, 1

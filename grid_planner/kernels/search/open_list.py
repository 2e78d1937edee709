"""The open list: a priority queue of cells by integer key.

`push` and `pop` use a binary heap, and keep the exact order. Among ties the newest cell comes
first, and of those the one nearest to the line from start to goal, so that A* heads straight there.

`push_batch` and `pop_batch` put keys that lie just above the least one into a ring of narrow
buckets (Dial, 1969). That takes constant time, but cells of one bucket come out in any order.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import NOWHERE
from cython.cimports.grid_planner.kernels.search.intrinsics import lowest_bit
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import free, llabs, realloc
from cython.cimports.libc.string import memcpy


class OpenList:
    def __dealloc__(self) -> None:
        for slot in range(BUCKETS):
            free(self.ring[slot].cells)
        free(self.heap)

    def clear(self, stride: cython.int, start: cython.int, goal: cython.int) -> None:
        """Empty the list for a search between two cells."""
        if self.ring_size:
            for slot in range(BUCKETS):
                self.ring[slot].size = 0
        self.ring_size = self.heap_size = self.newest_size = 0
        self.stride, self.goal_x, self.goal_y = stride, goal % stride, goal // stride
        self.line_x, self.line_y = self.goal_x - start % stride, self.goal_y - start // stride

    def pop(self) -> cython.int:
        """Take the cell of least key, or NOWHERE if there is none."""
        self.push_newest()
        return self.pop_heap() if self.heap_size else NOWHERE

    def push_newest(self) -> cython.int:
        """Move the latest cells into the heap, furthest from the line first: the last wins ties."""
        newest: cython.pointer(Entry) = self.newest
        away = cython.declare(int64_t[8])
        for index in range(self.newest_size if self.newest_size > 1 else 0):
            entry, distance, at = newest[index], self.off_line(newest[index].cell), index
            while at and away[at - 1] < distance:
                newest[at], away[at] = newest[at - 1], away[at - 1]
                at -= 1
            newest[at], away[at] = entry, distance
        for index in range(self.newest_size):
            self.push_heap(newest[index].cell, newest[index].key)
        self.newest_size = 0
        return 0

    def off_line(self, cell: cython.int) -> int64_t:
        """A multiple of the cell's distance from the line through the start and the goal."""
        x: int64_t = cell % self.stride - self.goal_x
        y: int64_t = cell // self.stride - self.goal_y
        return llabs(x * self.line_y - y * self.line_x)

    def start_buckets(self, width: int64_t) -> cython.int:
        """Get ready for batches. The buckets' width is a power of two."""
        self.push_newest()
        self.shift, self.span = lowest_bit(width), BUCKETS
        self.cursor = self.heap[0].key >> self.shift if self.heap_size else 0
        return 0

    def stop_buckets(self) -> None:
        """Send further batches to the heap, from which cells come one by one in exact order."""
        self.span = 0

    def push_batch(
        self, cells: cython.p_int, keys: cython.pointer(int64_t), count: cython.int
    ) -> cython.int:
        shift, cursor, span = self.shift, self.cursor, self.span
        self.ring_size += count
        for index in range(count):
            number, cell = keys[index] >> shift, cells[index]
            if cursor <= number < cursor + span:
                bucket = cython.address(self.ring[number & (BUCKETS - 1)])
                size = bucket.size
                if size == bucket.room:
                    block = grown(
                        bucket.cells, cython.address(bucket.room), cython.sizeof(cython.int)
                    )
                    bucket.cells = cython.cast(cython.p_int, block)
                bucket.size = size + 1
                bucket.cells[size] = cell
            else:
                self.ring_size -= 1
                self.push_heap(cells[index], keys[index])
        return 0

    def pop_batch(self, cells: cython.p_int, most: cython.int, limit: int64_t) -> cython.int:
        """Take up to `most` cells of the lowest bucket; none once no key is below `limit`."""
        number = self.heap[0].key >> self.shift if self.heap_size else limit
        if self.ring_size:
            cursor = self.cursor
            while cursor < number and not self.ring[cursor & (BUCKETS - 1)].size:
                cursor += 1
            self.cursor = cursor
            bucket = cython.address(self.ring[cursor & (BUCKETS - 1)])
            if cursor <= number and bucket.size and cursor << self.shift < limit:
                count = min(most, bucket.size)
                bucket.size -= count
                self.ring_size -= count
                memcpy(cells, bucket.cells + bucket.size, count * cython.sizeof(cython.int))
                return count
        if not self.heap_size or self.heap[0].key >= limit:
            return 0
        self.cursor = max(self.cursor, number)
        cells[0] = self.pop_heap()
        return 1

    def push_heap(self, cell: cython.int, key: int64_t) -> cython.int:
        if self.heap_size == self.heap_room:
            block = grown(self.heap, cython.address(self.heap_room), cython.sizeof(Entry))
            self.heap = cython.cast(cython.pointer(Entry), block)
        heap, hole = self.heap, self.heap_size
        self.heap_size += 1
        while hole and key <= heap[(hole - 1) >> 1].key:
            heap[hole] = heap[(hole - 1) >> 1]
            hole = (hole - 1) >> 1
        heap[hole] = Entry(key, cell)
        return 0

    def pop_heap(self) -> cython.int:
        self.heap_size -= 1
        heap, size = self.heap, self.heap_size
        least, last = heap[0].cell, heap[size]
        hole: cython.int = 0
        while 2 * hole + 1 < size:
            child: cython.int = 2 * hole + 1
            child += heap[child + 1].key < heap[child].key
            if last.key < heap[child].key:
                break
            heap[hole] = heap[child]
            hole = child
        heap[hole] = last
        return least


def grown(block: cython.p_void, room: cython.p_int, item: cython.size_t) -> cython.p_void:
    """The block with about twice the room."""
    block = realloc(block, (2 * room[0] + 16) * item)
    if not block:
        with cython.gil:
            raise MemoryError
    room[0] = 2 * room[0] + 16
    return block

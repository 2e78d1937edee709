"""The open list: a priority queue of cells by integer key.

Most keys lie just above the last one popped. Those go into a ring of narrow buckets (Dial, 1969),
where a push or a pop takes constant time. The rest, such as a falling key or the far end of a long
jump, go into a binary heap. Among ties the newest cell comes first, so that A* dives for the goal.
"""

import cython
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy


class OpenList:
    def __dealloc__(self) -> None:
        for slot in range(BUCKETS):
            free(self.ring[slot].cells)
        free(self.heap)

    def clear(self, shift: cython.int) -> None:
        """Start again with buckets that are 2**shift wide; for 0, with the exact heap alone."""
        for slot in range(BUCKETS):
            self.ring[slot].size = 0
        self.shift, self.span = shift, BUCKETS if shift else 0
        self.cursor = self.ring_size = self.heap_size = 0

    def push(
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

    def pop(self, cells: cython.p_int, most: cython.int, limit: int64_t) -> cython.int:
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

"""Keeping a bound that was learnt on an earlier map true where the ground has become cheaper.

Each box around such ground counts as a shortcut, which can be reached in a straight line and
crossed for nothing. A route either misses them all, or is on old ground once it leaves the last.
"""

import cython
from cython.cimports.grid_planner.kernels.grid_graph import free_length
from cython.cimports.libc.stdint import int64_t


class Shortcuts:
    """`found` holds the fields of each `Shortcut`, in order."""

    def __init__(self, found: list, diagonals: cython.bint) -> None:
        self.diagonals = diagonals
        # Those nearest to the goal matter most. The last place holds all that are left, as one.
        for least, left, bottom, right, top in sorted(found):
            if self.count < MOST_SHORTCUTS:
                self.boxes[self.count] = Shortcut(least, left, bottom, right, top)
                self.count += 1
            else:
                last = cython.address(self.boxes[MOST_SHORTCUTS - 1])
                last.left, last.bottom = min(last.left, left), min(last.bottom, bottom)
                last.right, last.top = max(last.right, right), max(last.top, top)

    def lowered(self, bound: int64_t, x: cython.int, y: cython.int) -> int64_t:
        """At most the cost now from a cell to the goal, given a bound on what that was."""
        for index in range(self.count):
            box = cython.address(self.boxes[index])
            if box.least >= bound:
                break
            dx, dy = max(box.left - x, x - box.right, 0), max(box.bottom - y, y - box.top, 0)
            bound = min(bound, box.least + free_length(dx, dy, self.diagonals))
        return bound

"""Stopping a search from outside: by the clock, or from another thread."""

import math
import time
from threading import Event

from grid_planner.errors import Cancelled, Timeout
from grid_planner.kernels import HybridAStar, Kernel

SLICE = 2**16  # Expansions between checks: a few milliseconds.


class Deadline:
    __slots__ = ("_cancel", "_end", "_seconds")

    def __init__(self, seconds: float = math.inf, cancel: Event | None = None) -> None:
        self._seconds, self._cancel = seconds, cancel
        self._end = time.monotonic() + seconds

    def check(self) -> None:
        if self._cancel is not None and self._cancel.is_set():
            raise Cancelled("the request was cancelled")
        if time.monotonic() > self._end:
            raise Timeout(f"no path was found within max_planning_time ({self._seconds:g} s)")

    def run(self, kernel: Kernel | HybridAStar, most: float = math.inf) -> bool:
        """Run a search to its end, or for about `most` expansions. True if it has ended.

        Raises `Cancelled` or `Timeout`.
        """
        while kernel.expanded < most:
            self.check()
            if kernel.advance(SLICE if most > SLICE else int(most)):
                return True
        return False

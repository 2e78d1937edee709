"""What this process holds, for tests that memory comes back."""

import ctypes
import gc

from grid_planner.costmap import CostMap
from grid_planner.query import Query


def count_maps():
    """How many are in use, and how many maps and queries only a reference cycle held.

    Python's collector counts objects, not bytes, so it can leave hundreds of old maps waiting.
    Turn it off first.
    """
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    gc.set_debug(0)
    stranded = sum(type(each) in (CostMap, Query) for each in gc.garbage)
    gc.garbage.clear()
    gc.collect()
    return sum(type(each) is CostMap for each in gc.get_objects()), stranded


class MallocInfo(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = (("counts", ctypes.c_size_t * 10),)


def megabytes_in_use():
    """Unlike the resident size, this leaves out what malloc keeps for later."""
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = MallocInfo
    counts, hblkhd, uordblks = mallinfo2().counts, 4, 7
    return (counts[hblkhd] + counts[uordblks]) / 1e6

"""Counting the cost maps in this process, for tests that memory comes back."""

import gc

from grid_planner.costmap import CostMap


def count_maps():
    """How many are in use, and how many only a reference cycle held. Turn the collector off first.

    Python's collector counts objects, not bytes, so it can leave hundreds of old maps waiting.
    """
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    gc.set_debug(0)
    stranded = sum(type(each) is CostMap for each in gc.garbage)
    gc.garbage.clear()
    gc.collect()
    return sum(type(each) is CostMap for each in gc.get_objects()), stranded

"""The costs on which a table was built, and where a later map differs from them."""

from grid_planner.graph.versions import windows_between
from grid_planner.grid import Window, enclosing
from grid_planner.kernels import GridGraph, changed_windows

# Windows are compared as one if there are more than this, or if they lie within so many cells.
MOST_WINDOWS, SMALL_AREA = 32, 2**19


class Baseline:
    """A later version of the same map is compared only where it has been edited since last time."""

    def __init__(self, graph: GridGraph) -> None:
        self.costs = graph.bordered.copy()
        self._last = graph.history, list[Window]()
        self._cheaper: list[Window] = []

    def differences(self, graph: GridGraph) -> list[Window]:
        """Windows of the bordered costs that hold every difference. The shapes must be the same."""
        history, suspects = self._last
        edits = windows_between(history, graph.history)
        if edits is None:
            suspects = [(slice(0, graph.height + 2), slice(0, graph.stride))]
        elif suspects := suspects + edits:
            rows, columns = whole = enclosing(suspects)
            cells = (rows.stop - rows.start) * (columns.stop - columns.start)
            if cells <= SMALL_AREA or len(suspects) > MOST_WINDOWS:
                suspects = [whole]
        found = {
            (rows.start, rows.stop, columns.start, columns.stop): (rows, columns)
            for window in suspects
            for rows, columns in changed_windows(self.costs, graph.bordered, window)
        }
        self._last = graph.history, list(found.values())
        return list(found.values())

    def cheaper(self, graph: GridGraph) -> list[Window]:
        """Windows that hold every cell which weighs less now."""
        windows = (graph.cheaper_than(self.costs, window) for window in self.differences(graph))
        self._cheaper = found = [window for window in windows if window]
        return found

    def has_cheaper(self, graph: GridGraph) -> bool:
        """Whether any cell weighs less now. One that did last time mostly still does."""
        for rows, columns in self._cheaper:
            if graph.cheaper_than(self.costs, (slice(rows.start, rows.start + 1), columns)):
                return True
        return bool(self.cheaper(graph))

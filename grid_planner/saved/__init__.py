"""A request in one file, with all that it was planned on. docs/debugging.md gives the format."""

from grid_planner.saved.request import SavedRequest

__all__ = ["SavedRequest"]

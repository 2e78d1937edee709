"""Map files and generated maps."""

from grid_planner.maps.files import MapFile, load_map, read_map

__all__ = ["MapFile", "load_map", "read_map"]

"""Map files and generated maps."""

from grid_planner.maps.files import FORMATS, MapFile, load_map, read_map

__all__ = ["FORMATS", "MapFile", "load_map", "read_map"]

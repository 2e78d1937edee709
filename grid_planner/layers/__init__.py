"""What lies on top of the map: a margin of unknown ground, keepout zones, and a lidar's marks.

Start reading at `stack.py`, the one place where they are combined. The cost map and the searches
see only its result.
"""

from grid_planner.layers.snapshot import LayeredSnapshot
from grid_planner.layers.stack import Layers

__all__ = ["LayeredSnapshot", "Layers"]

"""The planner node's parameters: those of planning, of tracking, of scans and of the view."""

from dataclasses import dataclass

from grid_planner.layers.obstacles import ScanSettings
from grid_planner.settings import Options, Settings, option
from grid_planner.tracking.settings import TrackingSettings


@dataclass(frozen=True)
class ViewSettings(Options):
    """These change what is drawn, and never the path."""

    replay_duration: float = option(0.0, "Seconds that a replay takes; 0 shows the end.", (0, 3600))
    marker_budget: int = option(
        50_000, "Cells drawn before they merge into blocks.", (100, 1_000_000)
    )
    allow_steering: bool = option(
        False, "Offer the controls in RViz that change the path of a live robot."
    )
    view_x: float = option(
        0.0, "The X of RViz's camera, so that text is in view before a map is.", (-1e9, 1e9)
    )
    view_y: float = option(0.0, "Likewise its Y.", (-1e9, 1e9))
    view_scale: float = option(
        34.0, "Likewise its Scale. The launch files set these three for a map file.", (1e-9, 1e9)
    )


@dataclass(frozen=True)
class NodeOptions(ViewSettings, ScanSettings, TrackingSettings, Settings):
    """Every parameter. A dataclass lists the fields of its last base first."""

    request_folder: str = option(
        "", "Where requests are saved, if not in the folder grid_planner of ROS's home."
    )

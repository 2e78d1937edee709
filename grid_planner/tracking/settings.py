"""The settings that say where the robot's pose comes from, and when a goal is planned again."""

from dataclasses import dataclass

from grid_planner.settings import Options, option


@dataclass(frozen=True)
class TrackingSettings(Options):
    start_source: str = option(
        "auto", "Where the robot's pose comes from.", choices=("auto", "tf", "odom", "initialpose")
    )
    robot_base_frame: str = option("base_link", "The robot's frame in TF.")
    pose_timeout: float = option(
        2.0, "Seconds without news after which the robot's pose is stale.", (0.2, 3600)
    )
    map_timeout: float = option(
        0.0, "Seconds of silence after which the map is stale; 0 for never.", (0, 3600)
    )
    replan: str = option(
        "when_needed",
        "When the path to the current goal is planned again.",
        choices=("when_needed", "always", "never"),
    )
    stray_distance: float = option(
        0.5, "Metres off its path at which a robot gets a new one.", (0.01, 100)
    )
    stray_angle: float = option(
        0.8, "Likewise in radians off its heading, for hybrid_astar.", (0.01, 3.15)
    )
    arrival_distance: float = option(
        0.25, "Metres from the path's end that count as there.", (0, 100)
    )
    arrival_angle: float = option(
        0.25, "Likewise in radians from its last heading, for hybrid_astar.", (0, 3.15)
    )
    blocked_wait: float = option(
        0.0, "Seconds that a blocked service or action request waits for a newer map.", (0, 60)
    )

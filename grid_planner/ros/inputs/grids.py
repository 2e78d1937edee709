"""Subscribing to an OccupancyGrid, whatever its publisher's quality of service."""

from collections.abc import Callable
from functools import partial
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from grid_planner.ros.support.topics import LATCHED, subscribe

# No one profile suits all: only the first gets a latched map, and the last may lose a large one.
PROFILES = {
    "latched": LATCHED,
    "volatile": QoSProfile(depth=1),
    "best effort": QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT),
    "latched best effort": QoSProfile(
        depth=1,
        reliability=ReliabilityPolicy.BEST_EFFORT,
        durability=DurabilityPolicy.TRANSIENT_LOCAL,
    ),
}


class GridSubscription:
    """Subscribes with every profile until the publishers are known, and then only with theirs."""

    def __init__(self, node: Node, topic: str, on_grid: Callable[[OccupancyGrid], None]) -> None:
        self._node, self._name, self._on_grid = node, topic, on_grid
        self._topic = node.resolve_topic_name(topic)
        self._subscriptions: dict[str, Any] = {}
        self.match_publishers()

    def match_publishers(self) -> None:
        """Call often, to follow the publishers as they come and go."""
        needed = self._needed() or set(PROFILES)
        # The latched one stays, or it would be sent the old map again.
        for name in self._subscriptions.keys() - needed - {"latched"}:
            self._node.destroy_subscription(self._subscriptions.pop(name))
        for name in (needed | {"latched"}) - self._subscriptions.keys():
            on_message = partial(self._on_message, name)
            self._subscriptions[name] = subscribe(
                self._node, OccupancyGrid, self._name, on_message, PROFILES[name]
            )

    def _needed(self) -> set[str]:
        offered = [
            each.qos_profile for each in self._node.get_publishers_info_by_topic(self._topic)
        ]
        return {
            name
            for name, ours in PROFILES.items()
            for theirs in offered
            if (ours.reliability, ours.durability) == (theirs.reliability, theirs.durability)
        }

    def _on_message(self, profile: str, message: OccupancyGrid) -> None:
        if profile in (self._needed() or PROFILES):  # A second copy could undo a patch.
            self._on_grid(message)

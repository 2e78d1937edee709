"""Subscribing to maps and their patches, whatever their publisher's quality of service."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Header

from grid_planner.errors import InputError, NoMap
from grid_planner.grid import check_values
from grid_planner.ros import convert
from grid_planner.ros.topics import LATCHED
from grid_planner.ros.world import Patch, World

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks
try:
    from map_msgs.msg import OccupancyGridUpdate
except ImportError:
    OccupancyGridUpdate = None

REORDERING = 5  # Seconds by which a patch and a map, on their two topics, may pass each other.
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


class MapIntake:
    """Listens in every way until the publishers are known, and then only in the ways they need."""

    def __init__(self, node: Node, world: World, refuse: Callable[[str], None]) -> None:
        self._node, self._world, self._refuse = node, world, refuse
        self._topic = node.resolve_topic_name("map")
        self._subscriptions: dict[str, Any] = {}
        self.refusal: str | None = None  # Why the last map was not taken.
        self._stamp = 0.0  # The map's.
        self._recent: deque[tuple[float, Patch]] = deque(maxlen=100)
        self.tune()
        if OccupancyGridUpdate:
            # Patches go with their map, so they follow its remapping unless they have their own.
            topic = node.resolve_topic_name("map_updates")
            if topic == node.resolve_topic_name("map_updates", only_expand=True):
                topic = f"{self._topic}_updates"
            node.create_subscription(OccupancyGridUpdate, topic, self._on_patch, 100)

    def frame(self) -> str:
        """The map's frame. Raises `NoMap`, saying why there is none."""
        if self._world.frame:
            return self._world.frame
        if self.refusal:
            raise NoMap(f"the map on {self._topic} was refused: {self.refusal}")
        if self._node.count_publishers(self._topic):
            raise NoMap(f"no map has arrived on {self._topic} yet")
        raise NoMap(f"there is no publisher on the map topic {self._topic}")

    def tune(self) -> None:
        """Follow the publishers as they come and go."""
        needed = self._needed() or set(PROFILES)
        # The latched one stays, or it would be sent the old map again.
        for name in self._subscriptions.keys() - needed - {"latched"}:
            self._node.destroy_subscription(self._subscriptions.pop(name))
        for name in (needed | {"latched"}) - self._subscriptions.keys():
            self._subscriptions[name] = self._node.create_subscription(
                OccupancyGrid,
                "map",
                partial(self._on_map, name),
                PROFILES[name],
                event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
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

    def _on_map(self, profile: str, message: OccupancyGrid) -> None:
        if profile not in (self._needed() or PROFILES):
            return  # A second copy, which could undo a patch.
        try:
            grid = convert.to_grid(message)
            stamp = _seconds(message.header)
            overtook = [patch for when, patch in self._recent if _just_before(stamp, when)]
            self._world.set_map(
                grid, convert.frame_name(message.header.frame_id) or "map", overtook
            )
            self.refusal, self._stamp = None, stamp
        except InputError as error:
            self.refusal = str(error)
            self._refuse(f"map refused: {error}")

    def _on_patch(self, message: Any) -> None:
        stamp = _seconds(message.header)
        if _just_before(stamp, self._stamp) or not (
            message.width * message.height or len(message.data)
        ):
            return
        try:
            frame = convert.frame_name(message.header.frame_id)
            if frame and self._world.frame not in ("", frame):
                raise InputError(f"it is in '{frame}', but the map is in '{self._world.frame}'")
            values = check_values(convert.cells(message.data, message.width, message.height))
            patch = Patch(message.x, message.y, values)
            while self._recent and not _just_before(self._recent[0][0], stamp + 1e-6):
                self._recent.popleft()
            self._recent.append((stamp, patch))
            self._world.patch(patch)
        except InputError as error:
            self._refuse(f"map update refused: {error}")


def _seconds(header: Header) -> float:
    return float(header.stamp.sec + header.stamp.nanosec / 1e9)


def _just_before(first: float, second: float) -> bool:
    """Stamps that are zero, or so far apart as to be on different clocks, say nothing of order."""
    return 0 < first < second < first + REORDERING

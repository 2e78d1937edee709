"""Subscribing to maps and their patches."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import HistoryPolicy, QoSProfile

from grid_planner.errors import InputError, NoMap
from grid_planner.ros.inputs.grids import GridSubscription
from grid_planner.ros.inputs.snapshots import SnapshotBuilder
from grid_planner.ros.support import convert
from grid_planner.ros.support.topics import SubscriptionEventCallbacks
from grid_planner.tracking.errors import UnusableMap
from grid_planner.tracking.map_store import Patch

try:
    from map_msgs.msg import OccupancyGridUpdate
except ImportError:
    OccupancyGridUpdate = None

# A queue of fixed depth would drop its oldest patch, and report that to nobody.
EVERY_PATCH = QoSProfile(history=HistoryPolicy.KEEP_ALL)


class MapSubscriber:
    def __init__(self, node: Node, snapshots: SnapshotBuilder, warn: Callable[[str], None]) -> None:
        self._node, self._snapshots, self._warn = node, snapshots, warn
        self.topic = node.resolve_topic_name("map")
        self._refusal: str | None = None  # Why the last map was not taken.
        self.timeout = 0.0  # `map_timeout`.
        self.arrived = -math.inf  # The steady time of the last map or patch.
        self._alive = 0.0  # On the node's clock, which stops while a simulator is paused.
        self.subscription = GridSubscription(node, "map", self._on_map)
        if OccupancyGridUpdate:
            # Patches go with their map, so they follow its remapping unless they have their own.
            topic = node.resolve_topic_name("map_updates")
            if topic == node.resolve_topic_name("map_updates", only_expand=True):
                topic = f"{self.topic}_updates"
            events = SubscriptionEventCallbacks(message_lost=self._on_patches_lost)
            node.create_subscription(
                OccupancyGridUpdate, topic, self._on_patch, EVERY_PATCH, event_callbacks=events
            )

    def frame(self) -> str:
        """The map's frame. Raises `NoMap`, saying why there is none."""
        if frame := self._snapshots.store.frame:
            now = convert.seconds_now(self._node)
            self._alive = min(self._alive or now, now)  # Simulated time starts at 0, and is reset.
            if self.timeout and now - self._alive > self.timeout:
                raise UnusableMap(f"{self.topic} has been silent for over {self.timeout:g} s")
            return frame
        if self._refusal:
            raise UnusableMap(f"the map on {self.topic} was refused: {self._refusal}")
        if self._node.count_publishers(self.topic):
            raise NoMap(f"no map has arrived on {self.topic} yet")
        raise NoMap(f"there is no publisher on the map topic {self.topic}")

    def note_alive(self) -> None:
        """The map's publisher has shown that it still runs."""
        self._alive = convert.seconds_now(self._node)

    def problem(self) -> str | None:
        if lost := self._snapshots.store.lost_patches:
            return (
                f"map updates were lost ({lost}), so the map is in doubt until the next whole one"
            )
        return None

    def _on_map(self, message: OccupancyGrid) -> None:
        with self._taking("map") as warnings:
            try:
                grid = convert.to_grid(message, warnings)
                frame = convert.frame_name(message.header.frame_id)
                with self._snapshots.editing() as store:
                    warnings += store.set_map(grid, frame or "map", _seconds(message))
            except InputError as error:
                self._refusal = str(error)
                raise

    def _on_patch(self, message: Any) -> None:
        if not (message.width * message.height or len(message.data)):
            return
        with self._taking("map update") as warnings:
            values = convert.cells(message.data, message.width, message.height, warnings)
            frame = convert.frame_name(message.header.frame_id)
            patch = Patch(message.x, message.y, values, frame, _seconds(message))
            with self._snapshots.editing() as store:
                warnings += store.add_patch(patch)

    def _on_patches_lost(self, event: Any) -> None:
        with self._snapshots.editing() as store:
            store.lost_patches += event.total_count_change

    @contextmanager
    def _taking(self, what: str) -> Iterator[list[str]]:
        """Report bad input, and the warnings that are added to the list."""
        warnings: list[str] = []
        try:
            yield warnings
            self.arrived = time.monotonic()
            self.note_alive()
        except InputError as error:
            warnings.append(f"{what} refused: {error}")
        except Exception:
            # The message may have held a new obstacle, so the old map is no longer safe.
            with self._snapshots.editing() as store:
                store.discard_map()
            raise
        for warning in warnings:
            self._warn(warning)


def _seconds(message: Any) -> float:
    return convert.nanoseconds(message.header.stamp) / 1e9

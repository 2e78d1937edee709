"""Ways to keep a topic from costing anything while nobody needs it."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from threading import Lock
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from grid_planner.ros.support.threads import OnError, Worker

try:
    from rclpy.event_handler import PublisherEventCallbacks, SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import PublisherEventCallbacks, SubscriptionEventCallbacks

__all__ = ["LATCHED", "OnDemand", "Polled", "SubscriptionEventCallbacks", "advertise", "subscribe"]

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
REPEAT_PERIOD, REPEAT_RATE = 1.0, 1e6  # The least seconds, and the most bytes a second.


def advertise(node: Node, kind: type, topic: str, qos: QoSProfile | int) -> Any:
    """A publisher without rclpy's warnings of a QoS mismatch, which slow every wake of the node."""
    no_events = PublisherEventCallbacks(use_default_callbacks=False)
    return node.create_publisher(kind, topic, qos, event_callbacks=no_events)


def subscribe(
    node: Node, kind: type, topic: str, callback: Callable[[Any], None], qos: QoSProfile | int
) -> Any:
    """A subscription without those warnings. Only for a topic whose QoS is known to match."""
    no_events = SubscriptionEventCallbacks(use_default_callbacks=False)
    return node.create_subscription(kind, topic, callback, qos, event_callbacks=no_events)


class Polled:
    """A subscription that is read when asked. Waking the executor costs ten times as much."""

    def __init__(self, node: Node, kind: type, topic: str, qos: QoSProfile) -> None:
        self._kind, self._depth = kind, qos.depth
        self._subscription = node.create_subscription(
            kind, topic, lambda message: None, qos, callback_group=_NeverRuns()
        )
        self.topic: str = self._subscription.topic_name

    def take(self) -> Iterator[Any]:
        """The messages that have arrived since the last time."""
        handle = self._subscription.handle
        for _ in range(self._depth):
            with handle:
                taken = handle.take_message(self._kind, False)
            if taken is None:
                return
            yield taken[0]


class _NeverRuns(ReentrantCallbackGroup):
    """The executor does not wait on what is in this group."""

    def can_execute(self, entity: Any) -> bool:
        return False


class OnDemand:
    """A latched topic whose message is made on a worker, and only while it has subscribers.

    A message that comes as bytes, as markers do, is repeated. RViz forgets a namespace that is
    switched off, and has no way to ask for it again.
    """

    def __init__(self, node: Node, kind: type, topic: str, on_error: OnError) -> None:
        self._node, self._kind, self._topic = node, kind, topic
        self._publisher = self._advertise()
        self._lock = Lock()  # Keeps the publisher from being destroyed while it publishes.
        self._worker = Worker(topic, on_error)
        self._make: Callable[[], Any] | None = None
        self._is_latched = False
        self._subscribers = 0
        self._sent: tuple[Callable[[], Any], bytes] | None = None
        self._repeat_at = math.inf

    def update(self, make: Callable[[], Any]) -> None:
        """From now on, the message is what `make` returns. If that is None, nothing is sent."""
        self._make, self._repeat_at = make, math.inf
        self._subscribers = self._publisher.get_subscription_count()
        if self._subscribers:
            self._is_latched = True
            self._worker.submit(partial(self._publish, self._publisher, make))
        elif self._is_latched:
            # The next subscriber would be sent the outdated message. A new publisher has none.
            with self._lock:
                self._node.destroy_publisher(self._publisher)
                self._publisher, self._is_latched, self._sent = self._advertise(), False, None

    def tick(self) -> None:
        """Serve new subscribers, and repeat. Call often."""
        before, self._subscribers = self._subscribers, self._publisher.get_subscription_count()
        if self._subscribers > before or time.monotonic() > self._repeat_at:
            self.resend()

    def resend(self) -> None:
        if self._make:
            self.update(self._make)

    def close(self) -> None:
        self._worker.close()

    def _advertise(self) -> Any:
        return advertise(self._node, self._kind, self._topic, LATCHED)

    def _publish(self, publisher: Any, make: Callable[[], Any]) -> None:
        sent = self._sent
        message = sent[1] if sent and sent[0] is make else make()
        with self._lock:
            if message is not None and publisher is self._publisher:
                publisher.publish(message)
                if isinstance(message, bytes):
                    self._sent = make, message
                    pause = max(REPEAT_PERIOD, len(message) / REPEAT_RATE)
                    self._repeat_at = time.monotonic() + pause

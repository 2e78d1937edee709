"""Two ways to keep a topic from costing anything while nobody needs it."""

from collections.abc import Iterator
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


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
    def can_execute(self, entity: Any) -> bool:
        return False


class OnDemand:
    """A latched publisher of something that is made only while it has subscribers."""

    def __init__(self, node: Node, kind: type, topic: str) -> None:
        self._publisher = node.create_publisher(kind, topic, LATCHED)
        self._count = 0
        self.publish = self._publisher.publish

    @property
    def wanted(self) -> bool:
        return bool(self._publisher.get_subscription_count())

    def joined(self) -> bool:
        """Whether a subscriber has come since the last call."""
        before, self._count = self._count, self._publisher.get_subscription_count()
        return self._count > before

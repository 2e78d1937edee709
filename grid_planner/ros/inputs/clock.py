"""Watching simulated time."""

from rclpy.node import Node


class ClockWatch:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._topic = node.resolve_topic_name("/clock")
        self._nanoseconds = 0

    def jumped_back(self) -> bool:
        """Whether simulated time has gone back since the last call, as it does on a reset."""
        clock = self._node.get_clock()
        before, self._nanoseconds = self._nanoseconds, clock.now().nanoseconds
        return bool(self._nanoseconds < before and clock.ros_time_is_active)

    def problem(self) -> str | None:
        if self._node.get_clock().ros_time_is_active and not self._node.count_publishers(
            self._topic
        ):
            remapped = "" if self._topic == "/clock" else f" (remapped to {self._topic})"
            return f"use_sim_time is set, but nothing publishes /clock{remapped}"
        return None

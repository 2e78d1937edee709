"""Running a node until Ctrl-C."""

import ctypes
import gc
import platform
import signal
import sys
import traceback
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from grid_planner.errors import InputError, printable


class SteadyNode(Node):
    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """A timer that goes on while a simulator is paused."""
        self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def close(self) -> None:
        """Stop any workers, while ROS is still up."""


def stay_responsive() -> None:
    """Shorten the spells in which something else holds the GIL: Nav2 allows 20 ms for a reply."""
    gc.freeze()  # Or a full collection walks every module.
    sys.setswitchinterval(0.001)
    if platform.libc_ver()[0] == "glibc":
        # rclpy copies a map in with the GIL held, five times faster if the pages are not new.
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
        ctypes.CDLL(None).mallopt(trim_threshold, 128 << 20)


def run(make_node: Callable[[], SteadyNode]) -> int:
    """The exit status. The node needs a timer, on which a signal is noticed."""
    signals: list[Any] = []
    # rclpy's own handler would shut ROS down under the workers, before they have stopped.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *details: signals.append(details))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    try:
        node = make_node()
    except InputError as error:
        print(f"cannot start: {printable(error)}", file=sys.stderr)
        rclpy.shutdown()
        return 2

    stay_responsive()
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    while not signals:
        try:
            executor.spin_once()
        except Exception:  # One bad message must not take the robot's planner away.
            node.get_logger().error(traceback.format_exc())
    node.close()
    node.destroy_node()
    rclpy.shutdown()
    return 0

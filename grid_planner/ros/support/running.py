"""Running a node until Ctrl-C."""

import ctypes
import gc
import platform
import signal
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

import rclpy
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from grid_planner.errors import InputError, printable

CLOSING_TIME = 0.2, 2.0  # The least and the most seconds for which a node spins on after Ctrl-C.


class SteadyNode(Node):
    """A node for `run`."""

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """Add a timer that goes on while a simulator is paused."""
        self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def report_exception(self, error: Exception) -> None:
        """Called when a callback has raised."""
        self.get_logger().error("".join(traceback.format_exception(error)))

    def stop(self) -> None:
        """Called on Ctrl-C, while the node can still publish and answer."""

    def owes_answers(self) -> bool:
        return False

    def close(self) -> None:
        """Join any workers. The executor has stopped, but ROS is still up."""


def run(make_node: Callable[[], SteadyNode]) -> int:
    """Spin a node until SIGINT or SIGTERM, and return the exit status.

    The node needs a timer, since a signal is noticed only between callbacks.
    """
    signals: list[Any] = []
    # rclpy's own handler would shut ROS down under the workers, before they have stopped.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *details: signals.append(details))
    _reuse_memory()
    try:
        _init_ros()
        node = make_node()
    except InputError as error:
        print(f"cannot start: {printable(error)}", file=sys.stderr)
        rclpy.try_shutdown()
        return 2

    _shorten_pauses()
    executor = SingleThreadedExecutor()
    executor.add_node(node)

    def spin_while(condition: Callable[[], bool]) -> None:
        while condition():
            try:
                executor.spin_once()
            except Exception as error:  # One bad message must not take the robot's planner away.
                node.report_exception(error)

    spin_while(lambda: not signals)
    node.stop()
    # The last messages need time to arrive, and an action's client to ask for its result.
    least, most = (time.monotonic() + seconds for seconds in CLOSING_TIME)
    spin_while(lambda: time.monotonic() < (most if node.owes_answers() else least))
    node.close()
    node.destroy_node()
    rclpy.shutdown()
    return 0


def _init_ros() -> None:
    try:
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:  # A bad argument, or a parameter file that cannot be read.
        raise InputError(str(error).strip()) from error


def _shorten_pauses() -> None:
    """Shorten the spells in which something else holds the GIL: Nav2 allows 20 ms for a reply."""
    gc.freeze()  # Otherwise a full collection walks every module.
    sys.setswitchinterval(0.001)


def _reuse_memory() -> None:
    """Have malloc keep freed pages, in one heap for all threads. Call it before they start.

    rclpy copies a map in with the GIL held, five times faster if the pages are not new.
    """
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, arena_max = -1, -3, -8
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(mmap_threshold, 32 << 20)
        mallopt(trim_threshold, 128 << 20)
        mallopt(arena_max, 1)

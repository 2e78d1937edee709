"""Starting the nodes in processes of their own and talking to them over DDS, as a user would."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any, TypeVar

import rclpy
from geometry_msgs.msg import PoseStamped
from rcl_interfaces.srv import SetParametersAtomically
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile

from grid_planner.ros.support.convert import to_pose

T = TypeVar("T")
TIMEOUT = 30  # Seconds.


def restrict_to_localhost() -> None:
    """Keep this process and its children from discovering any other machine."""
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    os.environ.pop("ROS_STATIC_PEERS", None)
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"


def stamped(x: float, y: float, yaw: float = 0.0, frame: str = "map") -> PoseStamped:
    message = PoseStamped(pose=to_pose(x, y, yaw))
    message.header.frame_id = frame
    return message


class Client:
    """A node in a namespace of its own, which also holds the TF, clock and diagnostics topics."""

    def __init__(self, name: str, log: IO[str] | None = None) -> None:
        restrict_to_localhost()
        self._log = log
        self.processes: list[subprocess.Popen[bytes]] = []
        self._clients: dict[str, Any] = {}
        self._context = Context()
        rclpy.init(args=[], context=self._context)
        self.namespace = f"/{name}_{os.urandom(4).hex()}"
        self.node = rclpy.create_node(name, namespace=self.namespace, context=self._context)
        self.executor = SingleThreadedExecutor(context=self._context)
        self.executor.add_node(self.node)

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self.processes:
            process.send_signal(signal.SIGINT)
        for process in self.processes:
            try:
                process.wait(TIMEOUT)
            finally:
                process.kill()
        self.executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()

    def start(
        self, executable: str, ros_arguments: Sequence[str] = (), **parameters: object
    ) -> "subprocess.Popen[bytes]":
        """Start `planner_node` or `sandbox_node`."""
        private = [f"/{topic}:={topic}" for topic in ("tf", "tf_static", "clock", "diagnostics")]
        command = [*self.command(executable), "--ros-args", *ros_arguments]
        for rule in (f"__ns:={self.namespace}", *private):
            command += ["-r", rule]
        for name, value in parameters.items():
            command += ["-p", f"{name}:={value}"]
        # `-m` looks in the current folder first, so that must hold this very package.
        home = Path(__file__).parents[3]
        self.processes.append(
            subprocess.Popen(command, cwd=home, stdout=self._log, stderr=self._log)
        )
        return self.processes[-1]

    def command(self, executable: str) -> list[str]:
        return [sys.executable, "-m", f"grid_planner.ros.{executable}"]

    def collect(
        self, kind: type, topic: str, qos: QoSProfile | int = 20, raw: bool = False
    ) -> list[Any]:
        """A list to which the topic's messages are added while the client waits."""
        messages: list[Any] = []
        self.node.create_subscription(kind, topic, messages.append, qos, raw=raw)
        return messages

    def wait(self, condition: Callable[[], T | None], what: str, seconds: float = TIMEOUT) -> T:
        """Spin until the condition gives something true, and return that."""
        end = time.monotonic() + seconds
        while not (result := condition()):
            if any(process.poll() for process in self.processes):
                raise ChildProcessError(f"a node ended while waiting for {what}")
            if time.monotonic() > end:
                raise TimeoutError(f"waited {seconds:g} s in vain for {what}")
            self.executor.spin_once(timeout_sec=0.02)
        return result

    def idle(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > end, "time to pass", seconds + TIMEOUT)

    def call(self, kind: Any, service: str, request: Any = None) -> Any:
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        self.wait(self._clients[service].service_is_ready, service)
        future = self._clients[service].call_async(request or kind.Request())
        self.wait(future.done, f"an answer from {service}")
        return future.result()

    def set(self, node: str = "grid_planner", /, **values: object) -> Any:
        """Set a node's parameters, and return its SetParametersResult."""
        changes = [
            Parameter(name, value=value).to_parameter_msg() for name, value in values.items()
        ]
        request = SetParametersAtomically.Request(parameters=changes)
        return self.call(
            SetParametersAtomically, f"{node}/set_parameters_atomically", request
        ).result

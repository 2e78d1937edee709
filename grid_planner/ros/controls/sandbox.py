"""The sandbox's controls."""

from collections.abc import Callable, Iterable

from rclpy.node import Node

from grid_planner.grid import Grid
from grid_planner.ros.controls.server import ControlServer
from grid_planner.ros.controls.widgets import Button, Label, Menu, Placed, Rows, place
from grid_planner.ros.outputs.drawing.layout import SANDBOX_CONTROLS, Layout
from grid_planner.ros.support.parameters import Parameters
from grid_planner.sandbox import SandboxOptions

SPEEDS = 0.0, 0.5, 1.0, 3.0, 10.0  # Metres per second.
BRUSHES = {"wall": "a wall", "crate": "an unmapped crate"}
TOOLS = "Publish Point draws or erases. Then choose Interact, to use these buttons."


class SandboxControls:
    def __init__(
        self,
        node: Node,
        parameters: Parameters[SandboxOptions],
        frame: str,
        on_connect: Callable[[], None],
    ) -> None:
        self._parameters, self._frame = parameters, frame
        self._layout: Layout | None = None
        self._server = ControlServer(node, self._offer, on_connect, node.get_logger().error)
        self._new_map = self._server.caller("~/new_map")
        self._undo_edits = self._server.caller("~/undo_edits")

    def set_map(self, grid: Grid) -> None:
        """Take the map as it is published, beside which the controls lie."""
        self._layout = Layout.of(grid)

    def tick(self) -> None:
        self._server.tick()

    def _offer(self) -> Iterable[Placed]:
        assert self._layout
        options = self._parameters.values
        speeds = {each: f"{each:g} m/s" if each else "still" for each in (*SPEEDS, options.speed)}
        # On a map that has no seed, the service only restores the walls and the robot.
        new_map = "New map" if options.kind in ("random", "maze") else "Start over"
        rows: Rows = [
            [Label("sandbox", "Sandbox")],
            [
                Button("new_map", new_map, self._new_map),
                Button("undo_edits", "Undo edits", self._undo_edits),
            ],
            [Menu("speed", "Robot", options.speed, speeds)],
            [Menu("brush", "Draws", options.brush, BRUSHES)],
            [Label("tools", TOOLS)],
        ]
        return place(rows, SANDBOX_CONTROLS, self._layout, self._frame)

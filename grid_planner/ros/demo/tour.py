"""The demo's script. All that it shows of the planner has come back over DDS."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Point, PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from visualization_msgs.msg import Marker, MarkerArray

from grid_planner.algorithms import ALGORITHMS
from grid_planner.costmap import CostMap
from grid_planner.grid import Floats, Ints
from grid_planner.maps.generate import LOBBY, OFFICE, WORKSHOP
from grid_planner.render import palette
from grid_planner.render.playback import Frame
from grid_planner.render.scene import Scene
from grid_planner.ros.demo.client import Client, stamped
from grid_planner.ros.support import convert
from grid_planner.ros.support.options import NodeOptions
from grid_planner.ros.support.topics import LATCHED
from grid_planner.settings import Settings

ON_THE_DESK = 7.7, 2.05
COARSE_BUDGET = 5000  # Enough for a terminal.


@dataclass(frozen=True)
class Answer:
    algorithm: str
    scene: Scene
    frame: Frame
    report: dict[str, str]  # From /diagnostics.
    round_trip: float  # Seconds from the request to the path.


class Tour:
    def __init__(self, client: Client) -> None:
        self._client = client
        client.start("sandbox_node", speed=0)
        client.start("planner_node", heuristic="octile")
        self._goals = client.node.create_publisher(PoseStamped, "goal_pose", 1)
        self._paths = client.collect(Path, "plan", LATCHED)
        self._markers = client.collect(MarkerArray, "grid_planner/markers", LATCHED)
        self._reports = client.collect(DiagnosticArray, "diagnostics")
        self._odometry = client.collect(Odometry, "odom", 1)
        costmaps = client.collect(OccupancyGrid, "grid_planner/costmap", LATCHED)
        grid = convert.to_grid(client.wait(lambda: costmaps, "the cost map")[0])
        self._costmap = CostMap(grid, Settings(map_type="costmap"))
        client.wait(self._goals.get_subscription_count, "the planner")
        self._goals.publish(stamped(*WORKSHOP))
        client.wait(lambda: self._paths, "the first path")
        self._frame(" expanded")

    def search(self, algorithm: str) -> Answer:
        """Swap the algorithm, which plans the current goal again."""
        began = self._forget()
        self._client.set(
            algorithm=algorithm, replay_duration=0, marker_budget=NodeOptions().marker_budget
        )
        self._client.wait(lambda: self._paths, f"the path of {algorithm}")
        round_trip = time.monotonic() - began
        title = ALGORITHMS[algorithm].title
        frame, status = self._frame(f"{title}: ")
        report = self._report(algorithm=algorithm)
        start, goal = self._costmap.grid.to_cells([LOBBY, WORKSHOP])
        path = self._points([each.pose.position for each in self._paths[-1].poses])
        scene = Scene(self._costmap, title, status.removeprefix(f"{title}: "), start, goal, path)
        return Answer(algorithm, scene, frame, report, round_trip)

    def replay(self, answer: Answer, seconds: float) -> Iterator[Frame]:
        """The frames of the node's own replay of the current search."""
        self._forget()
        self._client.set(replay_duration=seconds, marker_budget=COARSE_BUDGET)
        yield self._frame(f"{answer.scene.title}: step")[0]  # The old end may be repeated first.
        while not (frame := self._frame(f"{answer.scene.title}: ")[0]).finished:
            yield frame
        yield frame

    def fail(self) -> str:
        """Ask for a goal on a desk."""
        self._forget()
        self._goals.publish(stamped(*ON_THE_DESK))
        report = self._report(code="goal_occupied")
        self._client.wait(lambda: self._paths, "the empty path")
        return f"{len(self._paths[-1].poses)} poses, {report['code']}: {report['message']}"

    def drive(self) -> tuple[float, float]:
        """Let the robot drive to another goal, and return where it ends up."""
        self._client.set(algorithm="astar", replay_duration=0)
        self._client.set("sandbox", speed=6)
        self._forget()
        self._goals.publish(stamped(*OFFICE))
        self._report(state="arrived")
        self._odometry.clear()
        position = self._client.wait(lambda: self._odometry, "odometry")[0].pose.pose.position
        return position.x, position.y

    def _forget(self) -> float:
        for messages in (self._paths, self._markers, self._reports):
            messages.clear()
        return time.monotonic()

    def _report(self, **expected: str) -> dict[str, str]:
        """The newest diagnostics, once they have these values."""

        def newest() -> dict[str, str] | None:
            pairs = self._reports[-1].status[0].values if self._reports else []
            values = {pair.key: pair.value for pair in pairs}
            return values if expected.items() <= values.items() else None

        return self._client.wait(newest, f"diagnostics with {expected}")

    def _frame(self, status: str) -> tuple[Frame, str]:
        """The next markers whose status line has this text, and that line."""
        layers: dict[str, Marker] = {}
        while "status" not in layers or status not in layers["status"].text:
            arrays = self._client.wait(lambda: self._markers, "markers")
            layers = {marker.ns: marker for marker in reversed(arrays.pop(0).markers)}
        progress = re.search(r"step (\d+) of (\d+)", layers["status"].text)
        step, steps = map(int, progress.groups()) if progress else (1, 1)
        opened, closed, route = (layers.get(name, Marker()) for name in ("open", "closed", "route"))
        cells, reds = self._tiles(closed)
        first, last = palette.CLOSED_FIRST[0], palette.CLOSED_LAST[0]
        order = np.clip((first - 255 * reds) / (first - last), 0, 1)
        way_back = self._points(route.points).astype(np.intp)
        frame = Frame(step, steps, 1, self._tiles(opened)[0], cells, order, way_back)
        return frame, layers["status"].text

    def _tiles(self, marker: Marker) -> tuple[Ints, Floats]:
        """The cells under a layer's rectangles, of two triangles each, and the red of each cell."""
        corners = np.rint(self._points(marker.points)).astype(np.intp).reshape(-1, 6, 2)
        reds = np.full(self._costmap.grid.data.shape, -1.0)
        for (left, bottom), (right, top), colour in zip(
            corners.min(axis=1), corners.max(axis=1), marker.colors[::2], strict=True
        ):
            reds[bottom:top, left:right] = colour.r
        return np.argwhere(reds >= 0)[:, ::-1], reds[reds >= 0]

    def _points(self, points: list[Point]) -> Floats:
        return self._costmap.grid.to_cells(np.reshape([(p.x, p.y) for p in points], (-1, 2)))

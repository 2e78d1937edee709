"""The topic `~/markers`, and the services that control its replay."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event

import numpy as np
from rclpy.node import Node
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from grid_planner.attempt import Attempt
from grid_planner.errors import Cancelled
from grid_planner.grid import Grid
from grid_planner.render.playback import Playback
from grid_planner.render.scene import Scene
from grid_planner.ros.outputs import markers
from grid_planner.ros.outputs.replay import Replay
from grid_planner.ros.support import wire
from grid_planner.ros.support.options import ViewSettings
from grid_planner.ros.support.threads import OnError
from grid_planner.ros.support.topics import OnDemand
from grid_planner.tracking.map_store import Revision
from grid_planner.tracking.status import Status

# Until there is a map, a caption is laid out as for this one.
NO_MAP = Grid(np.zeros((10, 10), np.int8), 1.0, (-5, -10))


@dataclass(frozen=True)
class _Picture:
    """All that the markers are made from: a step of an attempt, or else a caption."""

    attempt: Attempt | None
    step: int
    caption: str
    comparison: Sequence[Attempt]
    grid: Grid
    frame: str
    budget: int


class Display:
    """Draws the tracker's status. For the executor's thread.

    A search is recorded by running it again, after its path is out and only if someone looks.
    """

    def __init__(self, node: Node, settings: ViewSettings, on_error: OnError) -> None:
        self._topic = OnDemand(node, MarkerArray, "~/markers", on_error)
        self._replay = Replay(settings.replay_duration)
        self._budget = settings.marker_budget
        self._status, self._replays = Status(), 0
        self._map = NO_MAP, "map"
        self._ticked = time.monotonic()
        self._picture: _Picture | None = None
        self._superseded = Event()  # Set when another attempt is to be drawn.
        self._recording: tuple[Attempt, int, Scene, Playback | None] | None = None
        for name, action in (
            ("pause", self._replay.toggle_pause),
            ("step", self._replay.single_step),
            ("restart", self._replay.restart),
        ):
            node.create_service(Trigger, f"~/replay/{name}", partial(self._control, action))

    def configure(self, settings: ViewSettings) -> None:
        self._budget = settings.marker_budget
        if settings.replay_duration != self._replay.duration:
            self._replay.duration = settings.replay_duration
            self._show_attempt(restart=True)
        self._draw()

    def show(self, status: Status, replays: int) -> None:
        """Draw this status. The replay restarts if `replays` or the map's frame has changed."""
        has_moved = self._replay.attempt is not None and status.frame != self._status.frame
        restart = replays != self._replays or has_moved
        self._status, self._replays = status, replays
        self._show_attempt(restart)
        self._draw()

    def set_map(self, revision: Revision) -> None:
        """Take the map beside which a caption is drawn."""
        if revision.snapshot:
            self._map = revision.snapshot.grid, revision.frame

    def tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        self._replay.elapse(self._ticked - before)
        self._draw()
        self._topic.serve_new_subscribers()

    def close(self) -> None:
        self._superseded.set()
        self._topic.close()

    def _show_attempt(self, restart: bool) -> None:
        self._replay.show(self._status.attempt, restart)
        if restart:
            self._ticked = time.monotonic()

    def _control(
        self, action: Callable[[], None], request: Trigger.Request, response: Trigger.Response
    ) -> Trigger.Response:
        action()
        self._draw()
        replay = self._replay
        response.success = replay.steps > 0
        pace = "paused" if replay.paused else "playing"
        where = (
            f"at step {replay.step} of {replay.steps}" if replay.steps else "with no search to show"
        )
        response.message = f"{pace} {where}"
        return response

    def _draw(self) -> None:
        status, attempt, old = self._status, self._replay.attempt, self._picture
        grid, frame = self._map if status.caption else (NO_MAP, "map")
        if attempt:
            grid, frame = attempt.snapshot.grid, status.frame
        picture = _Picture(
            attempt, self._replay.step, status.caption, status.comparison, grid, frame, self._budget
        )
        if picture == old:
            return
        if old and old.attempt is not attempt:
            self._superseded.set()
            self._superseded, self._recording = Event(), None
        self._picture = picture
        self._topic.update(partial(self._message, picture, self._superseded))

    def _message(self, picture: _Picture, cancel: Event) -> bytes | None:
        """On the worker's thread."""
        # With no stamp, RViz uses the latest transform, whichever clock it is on.
        maker = markers.Markers(Header(frame_id=picture.frame), picture.grid)
        if picture.attempt is None:
            shapes = [maker.notice(picture.caption)] if picture.caption else []
        else:
            try:
                scene, playback = self._record(picture.attempt, picture.budget, cancel)
            except Cancelled:
                return None
            frame = playback.frame(picture.step) if playback else None
            shapes = list(maker.search(scene, frame, picture.budget))
            if picture.comparison:
                shapes = [each for each in shapes if each.marker.ns in ("start", "goal", "failure")]
        return wire.marker_bytes([markers.clear(), *shapes, *maker.comparison(picture.comparison)])

    def _record(
        self, attempt: Attempt, budget: int, cancel: Event
    ) -> tuple[Scene, Playback | None]:
        recording = self._recording
        if not recording or recording[:2] != (attempt, budget):
            recording = self._recording = None  # It can be large, so it is freed first.
            trace = attempt.trace(cancel)
            playback = Playback.within(trace, budget) if trace else None
            recording = self._recording = attempt, budget, Scene.of(attempt), playback
        return recording[2:]

"""What RViz shows: the topic `~/markers` with its replay, and the ground under it."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from threading import Event

import numpy as np
from rclpy.node import Node
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from grid_planner.attempt import Attempt
from grid_planner.errors import Cancelled
from grid_planner.grid import Planar
from grid_planner.render.playback import Frame, Playback
from grid_planner.render.scene import Scene
from grid_planner.ros.outputs.drawing.ground import Ground
from grid_planner.ros.outputs.ground import GroundPublisher
from grid_planner.ros.outputs.picture import Picture
from grid_planner.ros.outputs.replay import Replay
from grid_planner.ros.support.options import ViewSettings
from grid_planner.ros.support.threads import OnError, Worker
from grid_planner.ros.support.topics import OnDemand
from grid_planner.settings import Settings
from grid_planner.tracking.map_store import Revision
from grid_planner.tracking.status import Status

NOTICE_SHOWN = 5  # Seconds.
# Expansions. A larger search is first drawn without its cells, so that no old path stays in view.
LARGE_SEARCH = 200_000


class Display:
    """Draws the tracker's status. For the executor's thread.

    A search is recorded by running it again, after its path is out and only if someone looks.
    The workers call `wait_for_search` before they begin, so that drawing delays no path.
    """

    def __init__(
        self,
        node: Node,
        settings: ViewSettings,
        wait_for_search: Callable[[], None],
        on_error: OnError,
    ) -> None:
        self._wait_for_search = wait_for_search
        self.replay = Replay(settings.replay_duration)
        self.ground: Ground | None = None  # The newest map.
        self._markers = OnDemand(node, MarkerArray, "~/markers", on_error)
        self._under = GroundPublisher(node, on_error)
        self._topics = self._markers, *self._under.topics
        self._recorder = Worker("record", on_error)
        self._view = settings
        self._status, self._replays = Status(), 0
        self._settings = Settings()
        self._robot: Planar | None = None
        self._is_live = False
        self._dismissed: Sequence[Attempt] = ()  # A comparison that the replay has replaced.
        self._notice = "", 0.0  # Its text, and the steady time until which it is shown.
        self._ticked = time.monotonic()
        self._picture: Picture | None = None
        self._superseded = Event()  # Set when another attempt is to be drawn.
        self._recording: tuple[Attempt, int, Scene, Playback | None] | None = None
        for name, action in (
            ("pause", self.replay.toggle_pause),
            ("step", self.replay.single_step),
            ("back", self.replay.step_back),
            ("restart", self.replay.restart),
        ):
            node.create_service(Trigger, f"~/replay/{name}", partial(self._control, action))

    def configure(self, settings: ViewSettings) -> None:
        self._view = settings
        if settings.replay_duration != self.replay.duration:
            self.replay.duration = settings.replay_duration
            self._dismiss_comparison()
            self._show_attempt(restart=True)
        self._draw()

    def show(self, status: Status, replays: int) -> None:
        """Draw this status. The replay restarts if `replays` or the map's frame has changed."""
        has_moved = self.replay.attempt is not None and status.frame != self._status.frame
        restart = replays != self._replays or has_moved
        self._status, self._replays = status, replays
        self._show_attempt(restart)
        self.notify("")

    def notify(self, text: str) -> None:
        """Show a line under the status for a while."""
        self._notice = text, time.monotonic() + NOTICE_SHOWN
        self._draw()

    def set_map(self, revision: Revision) -> None:
        """Take the newest map. It is drawn on the next tick, so that a replan goes first."""
        if revision.snapshot:
            self._settings = revision.snapshot.settings
            if (ground := Ground(revision.snapshot.costmap, revision.frame)) != self.ground:
                self.ground = ground

    def tick(self, robot: Planar | None, is_live: bool) -> None:
        """Move on the replay, and the robot to its pose in the map's frame."""
        self._robot, self._is_live = robot, is_live
        before, self._ticked = self._ticked, time.monotonic()
        self.replay.elapse(self._ticked - before)
        self._draw()
        if self.ground:
            self._under.show(self.ground, robot, self._settings)
        for topic in self._topics:
            topic.tick()

    def resend(self) -> None:
        for topic in self._topics:
            topic.resend()

    def close(self) -> None:
        self._superseded.set()
        for topic in self._topics:
            topic.close()
        self._recorder.close()

    def _show_attempt(self, restart: bool) -> None:
        self.replay.show(self._status.attempt, restart)
        if restart:
            self._ticked = time.monotonic()

    def _dismiss_comparison(self) -> None:
        self._dismissed = self._status.comparison

    def _control(
        self, action: Callable[[], None], request: Trigger.Request, response: Trigger.Response
    ) -> Trigger.Response:
        action()
        self._dismiss_comparison()
        self._draw()
        replay = self.replay
        response.success = replay.steps > 0
        pace = "paused" if replay.paused else "playing"
        where = (
            f"at step {replay.step} of {replay.steps}" if replay.steps else "with no search to show"
        )
        response.message = f"{pace} {where}"
        return response

    def _draw(self) -> None:
        status, replay, ground, old = self._status, self.replay, self.ground, self._picture
        attempt, (notice, until) = replay.attempt, self._notice
        comparison = () if status.comparison is self._dismissed else status.comparison
        if comparison:
            attempt = replay.newest
        if attempt and not (ground and ground.frame == status.frame):
            ground = Ground(attempt.snapshot.costmap, status.frame)
        has_cells = self._has_recorded(attempt, self._view.marker_budget)
        picture = Picture(
            ground,
            self._view,
            attempt,
            0 if comparison else replay.step,
            status.caption,
            comparison,
            paused=replay.paused and not comparison,
            has_start=self._robot is not None,
            is_live=self._is_live,
            is_recorded=has_cells or replay.steps <= LARGE_SEARCH or bool(comparison),
            is_outdated=attempt is not replay.newest,
            notice=notice if time.monotonic() < until else "",
        )
        if picture == old:
            return
        if old and old.attempt is not attempt:
            self._superseded.set()
            self._superseded, self._recording = Event(), None
        self._picture = picture
        self._markers.update(partial(self._message, picture, self._superseded))

    def _message(self, picture: Picture, cancel: Event) -> bytes | None:
        """On the worker's thread."""
        self._wait_for_search()
        attempt, budget = picture.attempt, picture.settings.marker_budget
        if attempt is None:
            return picture.without_search()
        if picture.comparison:
            return picture.with_search(Scene.of(attempt), None)
        if attempt.plan and not picture.is_recorded:
            self._recorder.submit(partial(self._record, attempt, budget, cancel))
            none = np.empty((0, 2), np.intp)
            blank = Frame(
                picture.step, attempt.plan.search.expanded, 1, none, none, np.empty(0), none
            )
            return picture.with_search(Scene.of(attempt), blank)
        self._record(attempt, budget, cancel)
        recording = self._recording
        if not recording or recording[0] is not attempt:  # It has been superseded.
            return None
        scene, playback = recording[2:]
        return picture.with_search(scene, playback.frame(picture.step) if playback else None)

    def _has_recorded(self, attempt: Attempt | None, budget: int) -> bool:
        recording = self._recording
        return recording is not None and recording[:2] == (attempt, budget)

    def _record(self, attempt: Attempt, budget: int, cancel: Event) -> None:
        if cancel.is_set() or self._has_recorded(attempt, budget):
            return
        self._recording = None  # It can be large, so it is freed first.
        with suppress(Cancelled):
            trace = attempt.trace(cancel)
            self._wait_for_search()
            if cancel.is_set():
                return
            playback = Playback.within(trace, budget) if trace else None
            if not cancel.is_set():  # Or it would replace a newer search's.
                self._recording = attempt, budget, Scene.of(attempt), playback

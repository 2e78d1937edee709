"""Everything that is published only to be looked at: the markers, their replay and the cost map."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from threading import Event

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from std_msgs.msg import Header
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from grid_planner.attempt import Attempt
from grid_planner.errors import Cancelled
from grid_planner.grid import Grid
from grid_planner.render.playback import Playback
from grid_planner.render.scene import Scene
from grid_planner.ros import convert, markers, wire
from grid_planner.ros.options import NodeOptions
from grid_planner.ros.replay import Replay
from grid_planner.ros.threads import Lane
from grid_planner.ros.topics import OnDemand
from grid_planner.ros.world import World


class Display:
    """A search is recorded by running it again, after its path is out and only if someone looks."""

    def __init__(self, node: Node, world: World, options: NodeOptions) -> None:
        self._node, self._world, self._budget = node, world, options.marker_budget
        self._markers = OnDemand(node, MarkerArray, "~/markers")
        self._costmap = OnDemand(node, OccupancyGrid, "~/costmap")
        self._marker_lane, self._costmap_lane = Lane(node, "markers"), Lane(node, "costmap")
        self._replay = Replay(options.replay_duration)
        self.frame = ""
        self._compared: Sequence[Attempt] = ()
        self._ticked = time.monotonic()
        self._drawn: tuple[Attempt | None, int] = None, 0
        self._latched = False  # Whether a late subscriber would be handed markers.
        self._superseded = Event()
        self._recorded: tuple[Attempt, int, Scene, Playback | None] | None = None  # The lane's own.
        for name, action in (
            ("pause", self._toggle_pause),
            ("step", self._replay.single_step),
            ("restart", self._replay.restart),
        ):
            node.create_service(Trigger, f"~/replay/{name}", partial(self._control, action))

    @property
    def newest(self) -> Attempt | None:
        """The last request to have been planned, whatever the replay is showing."""
        return self._replay.newest

    def configure(self, options: NodeOptions) -> None:
        self._replay.duration, self._budget = options.replay_duration, options.marker_budget

    def show(self, attempt: Attempt | None, frame: str, restart: bool) -> None:
        self.frame, self._compared = frame, ()
        self._replay.show(attempt, restart)
        if restart:
            self._ticked = time.monotonic()
        self._draw()

    def show_comparison(self, attempts: Sequence[Attempt]) -> None:
        self._compared = attempts
        self._draw(again=True)

    def show_costmap(self) -> None:
        if self._costmap.wanted:
            self._costmap_lane.submit(self._publish_costmap)

    def tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        self._replay.elapse(self._ticked - before)
        self._draw(again=self._markers.joined())
        if self._costmap.joined():
            self.show_costmap()

    def close(self) -> None:
        self._superseded.set()
        self._marker_lane.close()
        self._costmap_lane.close()

    def _toggle_pause(self) -> None:
        self._replay.paused = not self._replay.paused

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

    def _draw(self, again: bool = False) -> None:
        attempt, step = self._replay.attempt, self._replay.step
        if attempt is not self._drawn[0]:
            self._superseded.set()
            self._superseded = Event()
        elif step == self._drawn[1] and not again:
            return
        self._drawn = attempt, step
        if attempt and self._markers.wanted:
            self._latched = True
            view = attempt, step, self.frame, self._compared, self._superseded
            self._marker_lane.submit(partial(self._publish_markers, *view))
        elif self._latched:
            self._latched = False
            self._marker_lane.submit(self._clear_markers)

    def _clear_markers(self) -> None:
        self._recorded = None
        self._markers.publish(wire.marker_bytes([markers.clear()]))

    def _publish_markers(
        self, attempt: Attempt, step: int, frame: str, compared: Sequence[Attempt], cancel: Event
    ) -> None:
        budget = self._budget
        if not self._recorded or self._recorded[:2] != (attempt, budget):
            self._recorded = None
            try:
                trace = attempt.trace(cancel)
            except Cancelled:
                return
            playback = Playback.within(trace, budget) if trace else None
            self._recorded = attempt, budget, Scene.of(attempt), playback
        scene, playback = self._recorded[2:]
        # With no stamp, RViz uses the latest transform, whichever clock it is on.
        maker = markers.Markers(Header(frame_id=frame), attempt.snapshot.grid)
        shapes = list(maker.search(scene, playback.frame(step) if playback else None, budget))
        if compared:
            shapes = [each for each in shapes if each.marker.ns in ("start", "goal", "failure")]
        self._markers.publish(
            wire.marker_bytes([markers.clear(), *shapes, *maker.comparison(compared)])
        )

    def _publish_costmap(self) -> None:
        if current := self._world.current:
            planner, frame = current
            grid = Grid(
                planner.costmap.to_occupancy(), planner.grid.resolution, planner.grid.origin
            )
            header = Header(frame_id=frame, stamp=self._node.get_clock().now().to_msg())
            self._costmap.publish(convert.from_grid(header, grid))

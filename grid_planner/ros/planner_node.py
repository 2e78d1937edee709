"""The planner node: the wiring from its inputs and servers, through the tracker, to its outputs."""

import sys
import time

from geometry_msgs.msg import PoseStamped

from grid_planner.errors import printable
from grid_planner.layers.obstacles import ScanSettings
from grid_planner.ros.controls.planner import PlannerControls
from grid_planner.ros.dispatcher import Dispatcher
from grid_planner.ros.inputs.clock import ClockWatch
from grid_planner.ros.inputs.keepout import KeepoutSubscriber
from grid_planner.ros.inputs.locator import Locator
from grid_planner.ros.inputs.maps import MapSubscriber
from grid_planner.ros.inputs.nav2_costmap import Nav2Costmap
from grid_planner.ros.inputs.robot_pose import RobotPose
from grid_planner.ros.inputs.scans import ScanSubscriber
from grid_planner.ros.inputs.snapshots import SnapshotBuilder
from grid_planner.ros.inputs.stale_marks import StaleMarks
from grid_planner.ros.inputs.transforms import Transforms
from grid_planner.ros.outputs.costmap import CostmapPublisher
from grid_planner.ros.outputs.diagnostics import Diagnostics
from grid_planner.ros.outputs.display import Display
from grid_planner.ros.outputs.path import PathPublisher
from grid_planner.ros.outputs.reporter import Reporter
from grid_planner.ros.servers.actions import Nav2Actions
from grid_planner.ros.servers.nav2 import Failures
from grid_planner.ros.servers.plugin import PluginServer
from grid_planner.ros.servers.pool import RequestPool
from grid_planner.ros.servers.requests import RequestPlanner
from grid_planner.ros.servers.saving import SaveService
from grid_planner.ros.servers.services import Services
from grid_planner.ros.support.options import NodeOptions, ViewSettings
from grid_planner.ros.support.parameter_names import check_names, check_sections
from grid_planner.ros.support.parameters import Parameters
from grid_planner.ros.support.running import SteadyNode, run
from grid_planner.ros.support.threads import HEAD_START, CallbackQueue
from grid_planner.settings import Settings
from grid_planner.tracking.events import Configured, Event, GoalSet, Replan
from grid_planner.tracking.settings import TrackingSettings

TICK = 0.1  # Seconds.
DISCOVERY_TIME = 2.5  # Seconds after the start, from which a missing input is reported.
DRAWING_WAIT = 0.25  # The most seconds for which drawing waits for a search to end.


class PlannerNode(SteadyNode):
    def __init__(self) -> None:
        super().__init__("grid_planner")
        name, on_error = self.get_fully_qualified_name(), self.report_exception
        check_names(sys.argv, name, NodeOptions.options())
        for file in check_sections(sys.argv, name, NodeOptions.options()):
            self.get_logger().warning(f"{printable(file)} has no section for {name}")
        parameters = Parameters(self, NodeOptions, self._configure)
        self._options = options = parameters.values
        tracking = options.part(TrackingSettings)
        callbacks = CallbackQueue(self, on_error)

        # Outputs
        self._diagnostics = Diagnostics(self)
        self._display = Display(self, options.part(ViewSettings), self._wait_for_search, on_error)
        self._costmap = CostmapPublisher(self, on_error)
        self._reporter = reporter = Reporter(callbacks, self._diagnostics, self._display)

        # Inputs
        self._snapshots = snapshots = SnapshotBuilder(
            options.part(Settings), lambda: callbacks.post(self._on_snapshot), on_error
        )
        self._maps, transforms = MapSubscriber(self, snapshots, reporter.warn), Transforms(self)
        self._robot = RobotPose(self, transforms, tracking, self._on_estimate, reporter.warn)
        self._locator = Locator(
            self._maps, transforms, self._robot, ClockWatch(self), self._on_clock_reset
        )
        self._nav2 = Nav2Costmap(self, self._maps, transforms, self._robot, self._on_footprint)
        self._maps.timeout, self._nav2.is_used = options.map_timeout, options.map_type == "costmap"
        self._keepout = KeepoutSubscriber(self, snapshots, transforms, reporter.warn)
        self._scans = ScanSubscriber(self, snapshots, self._robot, transforms)
        self._scans.configure(options.part(ScanSettings), options.map_type)
        self.create_subscription(PoseStamped, "goal_pose", self._on_goal, 1)

        self._dispatcher = Dispatcher(tracking, snapshots, PathPublisher(self), reporter)

        # Servers
        self._pool = RequestPool(callbacks, on_error)
        marks = StaleMarks(snapshots, reporter.warn)
        self._requests = RequestPlanner(self._locator, snapshots, self._nav2, marks, tracking)
        Services(self, self._requests, self._pool, self._dispatcher)
        SaveService(self, self._pool, self._dispatcher, lambda: parameters.values.request_folder)
        self._failures = failures = Failures(self._dispatcher, reporter)
        self._actions = Nav2Actions(self, self._requests, self._pool, self._dispatcher, failures)
        self._plugin = PluginServer(
            self, options.part(Settings), self._dispatcher, failures, reporter, self._on_plugin
        )
        self._controls = PlannerControls(self, parameters, self._robot, self._display, self._resend)

        if self._nav2.is_used:
            failures.warm_up()

        self._started = time.monotonic()
        self.every(TICK, self._tick)
        self.every(1.0, self._diagnose)
        self.get_logger().info(f"ready, with {options.algorithm}")

    def report_exception(self, error: Exception) -> None:
        self._reporter.exception(error)

    def stop(self) -> None:
        self._dispatcher.stop()
        self._pool.stop()
        self._plugin.stop()

    def owes_answers(self) -> bool:
        return not self._pool.is_idle

    def close(self) -> None:
        for server in (self._pool, self._plugin, self._failures):
            server.close()
        for part in (self._dispatcher, self._snapshots, self._display, self._costmap):
            part.close()
        self._actions.close()

    def _track(self, *events: Event) -> None:
        """Hand the tracker these events, together with where the robot and the goal are now."""
        try:
            self._locator.check_clock()
            self._dispatcher.dispatch(*events, *self._locator.observe())
        except Exception as error:
            self._dispatcher.dispatch(*events)
            self._dispatcher.fault(error)

    def _on_goal(self, message: PoseStamped) -> None:
        self._locator.check_clock()
        request = self._dispatcher.next_request()
        goal = GoalSet(request, self._snapshots.store.revision)
        self._track(goal, *self._locator.goals.set(request, message))
        self._dispatcher.wait_for_search(HEAD_START)

    def _on_estimate(self) -> None:
        self._scans.forget()  # The marks were placed from the last estimate.
        self._track(Replan(self._snapshots.store.revision, afresh=True))

    def _on_snapshot(self) -> None:
        self._track()
        self._display.set_map(self._snapshots.latest)
        self._costmap.show(self._snapshots.latest)

    def _wait_for_search(self) -> None:
        self._dispatcher.wait_for_search(DRAWING_WAIT)

    def _resend(self) -> None:
        self._display.resend()
        self._costmap.resend()

    def _on_clock_reset(self) -> None:
        reason = "simulated time jumped back, so the transforms and the goal are dropped"
        self._dispatcher.cancel(reason)
        self._scans.forget()

    def _on_footprint(self) -> None:
        self._configure_maps(self._options)
        self._track(Replan(self._snapshots.store.revision, afresh=False))

    def _on_plugin(self) -> None:
        self._configure_maps(self._options)

    def _configure_maps(self, options: NodeOptions) -> None:
        """Give the topic's map its settings. Raises `InputError` if they do not suit it."""
        settings = options.part(Settings)
        if options.map_type == "costmap" and self._nav2.footprint:
            settings = settings.changed(footprint=self._nav2.footprint)
        if self._plugin.in_use:  # Its costmap gets the tables, so that there is only one set.
            settings = settings.changed(table_memory=0)
        with self._snapshots.editing() as store:
            store.configure(settings)

    def _configure(self, options: NodeOptions, names: set[str]) -> None:
        """Each group of settings redoes only what it feeds."""
        tracking = options.part(TrackingSettings)
        if afresh := bool(names & Settings.options().keys()):
            self._configure_maps(options)  # First, since it may refuse them.
            self._actions.forget_routes()
            self._plugin.configure(options.part(Settings))
        self._options = options
        self._maps.timeout, self._nav2.is_used = options.map_timeout, options.map_type == "costmap"
        self._scans.configure(options.part(ScanSettings), options.map_type)
        if afresh or names & tracking.options().keys():
            self._robot.configure(tracking)
            self._requests.settings = tracking
            self._track(Configured(tracking), Replan(self._snapshots.store.revision, afresh))
        self._display.configure(options.part(ViewSettings))

    def _tick(self) -> None:
        for step in (
            self._plugin.tick,
            self._reporter.flush,
            self._track,
            self._maps.subscription.match_publishers,
            self._keepout.place,
            lambda: self._display.tick(self._locator.robot, self._robot.is_live),
            self._controls.tick,
            self._costmap.tick,
        ):
            try:
                step()
            except Exception as error:  # The other steps must still run.
                self.report_exception(error)

    def _diagnose(self) -> None:
        try:
            settled = time.monotonic() - self._started > DISCOVERY_TIME
            problems = self._locator.problems() if settled else []
            self._keepout.subscription.match_publishers()
            problems += [*self._scans.problems(), *filter(None, [self._keepout.problem])]
            others = self._maps.problem(), self._nav2.problem if settled else None
            self._diagnostics.set_problems([*problems, *filter(None, others)])
        finally:
            self._diagnostics.publish()


def main() -> int:
    return run(PlannerNode)


if __name__ == "__main__":
    sys.exit(main())

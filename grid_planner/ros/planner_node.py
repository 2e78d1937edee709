"""The planner node: the wiring between its parts."""

import sys
import time

from grid_planner.errors import PlanningError
from grid_planner.ros.display import Display
from grid_planner.ros.frames import Frames
from grid_planner.ros.goal_tracker import GoalTracker
from grid_planner.ros.map_intake import MapIntake
from grid_planner.ros.nav2_actions import Nav2Actions
from grid_planner.ros.options import NodeOptions
from grid_planner.ros.outlet import Outlet
from grid_planner.ros.parameters import Parameters
from grid_planner.ros.parts import Parts
from grid_planner.ros.requests import Requests
from grid_planner.ros.robot_pose import RobotPose
from grid_planner.ros.running import SteadyNode, run
from grid_planner.ros.status import Status
from grid_planner.ros.threads import Inbox
from grid_planner.ros.world import World

TICK = 0.1  # Seconds.
SETTLING = 2.5  # Seconds for discovery, before something missing counts as a mistake.


class PlannerNode(SteadyNode):
    def __init__(self) -> None:
        super().__init__("grid_planner")
        options = Parameters(self, NodeOptions, self._configure).values
        inbox, status, frames = Inbox(self), Status(self), Frames(self)
        world = World(self, options, on_change=lambda: inbox.post(self._map_changed))
        maps = MapIntake(self, world, status.refuse)
        robot = RobotPose(self, frames, options, self._estimated, status.refuse)
        display = Display(self, world, options)
        outlet = Outlet(self, inbox, status, display)
        self._parts = Parts(
            self,
            options,
            inbox,
            status,
            world,
            maps,
            frames,
            robot,
            display,
            outlet,
            self._check_clock,
        )
        self._tracker = GoalTracker(self._parts)
        self._requests = Requests(self._parts)
        self._actions = Nav2Actions(self._parts, self._requests)
        self._born, self._last_time = time.monotonic(), 0
        self.every(TICK, self._tick)
        self.every(1.0, self._diagnose)
        self.get_logger().info(f"ready, with {options.algorithm}")

    def close(self) -> None:
        parts = self._parts
        for part in (
            self._tracker,
            self._requests,
            parts.outlet,
            parts.display,
            parts.world,
            self._actions,
        ):
            part.close()

    def _configure(self, options: NodeOptions) -> None:
        parts = self._parts
        parts.world.configure(options)
        parts.options = options
        parts.robot.configure(options)
        parts.display.configure(options)
        self._tracker.ask_again()

    def _map_changed(self) -> None:
        self._tracker.map_changed()
        self._parts.display.show_costmap()

    def _estimated(self) -> None:
        self._tracker.ask_again()

    def _tick(self) -> None:
        self._check_clock()
        self._parts.robot.watch(self._parts.world.frame)
        self._parts.maps.tune()
        self._tracker.tick()
        self._parts.display.tick()

    def _check_clock(self) -> None:
        clock = self.get_clock()
        before, self._last_time = self._last_time, clock.now().nanoseconds
        if self._last_time < before and clock.ros_time_is_active:
            self._parts.frames.forget()
            self._parts.robot.forget()
            self._tracker.drop(
                "simulated time jumped back, so the transforms and the goal are dropped"
            )

    def _diagnose(self) -> None:
        parts, problems = self._parts, []
        if time.monotonic() - self._born > SETTLING:
            try:
                parts.robot.locate(parts.maps.frame())
            except PlanningError as error:
                problems.append(str(error))
            if parts.robot.clock_problem:
                problems.append(parts.robot.clock_problem)
            if self.get_clock().ros_time_is_active and not self.count_publishers("/clock"):
                problems.append("use_sim_time is set, but nothing publishes /clock")
        parts.status.set_problems(problems)
        parts.status.publish()


def main() -> int:
    return run(PlannerNode)


if __name__ == "__main__":
    sys.exit(main())

"""Where everything is in the map's frame: the robot, the topic's goal, and a request's poses."""

from collections.abc import Callable, Sequence

from geometry_msgs.msg import PoseStamped

from grid_planner.errors import NoMap, NoStart, detached
from grid_planner.grid import Planar
from grid_planner.ros.inputs.clock import ClockWatch
from grid_planner.ros.inputs.goals import GoalLocator
from grid_planner.ros.inputs.maps import MapSubscriber
from grid_planner.ros.inputs.robot_pose import RobotPose
from grid_planner.ros.inputs.transforms import Transforms
from grid_planner.ros.support.convert import Stamped, planar
from grid_planner.tracking.events import Event, InputMissing, RobotLocated


class Locator:
    """For the executor's thread. `on_reset` is called when simulated time has jumped back."""

    def __init__(
        self,
        maps: MapSubscriber,
        transforms: Transforms,
        robot: RobotPose,
        clock: ClockWatch,
        on_reset: Callable[[], None],
    ) -> None:
        self._maps, self._transforms, self._robot, self._clock = maps, transforms, robot, clock
        self._on_reset = on_reset
        self.goals = GoalLocator(self._place)
        self.robot: Planar | None = None  # Its pose when last observed, if that was known.

    def check_clock(self) -> None:
        """Call before taking a request, so that it is not dropped for a reset that came first."""
        if self._clock.jumped_back():
            self._transforms.forget()
            self._robot.forget()
            self._on_reset()

    def observe(self) -> list[Event]:
        """Where the goal and the robot are now, as events for the tracker."""
        events: list[Event] = []
        try:
            frame = self._maps.frame()
            events += self.goals.locate(frame)
            self.robot = self._robot.locate(frame)
            events.append(RobotLocated(self.robot, frame, self._robot.drives))
        except (NoMap, NoStart) as error:
            self.robot = None
            self._robot.poll()  # With no map too, so that a pose's age is known when one comes.
            events.append(InputMissing(detached(error)))
        return events

    def locate_request(
        self, start: PoseStamped | None, stops: Sequence[PoseStamped]
    ) -> tuple[Planar, tuple[Planar, ...], str]:
        """The start (the robot's, if None) and the stops in the map's frame, and that frame.

        Raises `PlanningError` or `InputError`.
        """
        frame = self._maps.frame()

        def read(name: str, message: PoseStamped) -> Planar:
            return planar(self._place(Stamped.read(name, message.header, message.pose), frame).pose)

        poses = tuple(read("goal", stop) for stop in stops)
        return self._robot.locate(frame) if start is None else read("start", start), poses, frame

    def problems(self) -> list[str]:
        """Mistakes in the set-up, which would hold up a goal or lead it astray."""
        problems = []
        try:
            self._robot.locate(self._maps.frame())
        except (NoMap, NoStart) as error:
            problems.append(str(error))
        return [*problems, *filter(None, [self._robot.clock_problem, self._clock.problem()])]

    def _place(self, pose: Stamped, frame: str) -> Stamped:
        return self._transforms.place(pose, frame, self._robot.base_frame)

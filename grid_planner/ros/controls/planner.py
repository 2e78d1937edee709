"""The planner's controls."""

from collections.abc import Callable, Iterable

from rclpy.node import Node

from grid_planner.algorithms import ALGORITHMS
from grid_planner.ros.controls.server import ControlServer
from grid_planner.ros.controls.widgets import Button, Label, Menu, Placed, Rows, place
from grid_planner.ros.inputs.robot_pose import RobotPose
from grid_planner.ros.outputs.display import Display
from grid_planner.ros.outputs.drawing.layout import PLANNER_CONTROLS
from grid_planner.ros.support.options import NodeOptions
from grid_planner.ros.support.parameters import Parameters

PACES = 0.0, 2.0, 5.0, 20.0, 60.0, 180.0  # Seconds.
LOCKED = (
    "A robot may follow this path, so the menus that would change it are hidden. "
    "The parameter allow_steering shows them."
)


class PlannerControls:
    def __init__(
        self,
        node: Node,
        parameters: Parameters[NodeOptions],
        robot: RobotPose,
        display: Display,
        on_connect: Callable[[], None],
    ) -> None:
        self._parameters, self._robot, self._display = parameters, robot, display
        self._server = server = ControlServer(node, self._offer, on_connect, self._refused)
        self._replay = {
            name: server.caller(f"~/replay/{name}") for name in ("restart", "back", "pause", "step")
        }
        self._compare = server.caller("~/compare")

    def tick(self) -> None:
        self._server.tick()

    def _offer(self) -> Iterable[Placed]:
        ground, options = self._display.ground, self._parameters.values
        if ground is None:
            return ()
        steering: Rows = [[Label("locked", LOCKED)]]
        if options.allow_steering or not self._robot.is_live:
            steering = _steering(options)
        rows = [*self._viewing(options), *steering]
        return place(rows, PLANNER_CONTROLS, ground.layout, ground.frame)

    def _viewing(self, options: NodeOptions) -> Rows:
        """The controls that never change the path."""
        replay, call, pace = self._display.replay, self._replay, options.replay_duration
        idle, plays = not replay.steps, not (replay.paused or replay.has_ended)
        paces = {each: f"{each:g} s a search" if each else "at once" for each in PACES}
        paces.setdefault(pace, f"{pace:g} s a search")
        return [
            [Label("replay", "Replay")],
            [
                Button("restart", "Restart", call["restart"], idle),
                Button("back", "Back", call["back"], idle),
                Button("pause", "Pause" if plays else "Play", self._play, idle, is_main=True),
                Button("step", "Step", call["step"], idle),
            ],
            [Menu("replay_duration", "Pace", pace, paces)],
            [Label("search", "Search")],
            [Button("compare", "Compare all algorithms", self._run_all, not replay.attempt)],
        ]

    def _play(self) -> None:
        """Pause or resume. From the end, play again."""
        replay = self._display.replay
        if replay.has_ended:
            self._replay["restart"]()
        if replay.paused or not replay.has_ended:
            self._replay["pause"]()
        elif replay.steps and not replay.duration:
            self._display.notify("The pace is 'at once'. Choose a slower one to watch the search.")

    def _run_all(self) -> None:
        self._display.notify("Running every algorithm...")
        self._compare()

    def _refused(self, reason: str) -> None:
        has_search = self._display.replay.attempt is not None
        self._display.notify(reason if has_search else "There is no search yet. Set a goal first.")


def _steering(options: NodeOptions) -> Rows:
    """The controls that plan the goal again."""

    def menu(
        name: str, text: str, remark: str = "", title: Callable[[str], str] = str
    ) -> list[Menu]:
        choices = {each: title(each) for each in options.options()[name].choices}
        return [Menu(name, text, getattr(options, name), choices, remark)]

    algorithm = ALGORITHMS[options.algorithm]
    on_cells = not algorithm.over_poses
    takes_8 = on_cells and algorithm.needs_diagonals and options.connectivity == 4
    return [
        menu("algorithm", "Algorithm", title=lambda name: ALGORITHMS[name].title),
        menu("heuristic", "Heuristic", "" if algorithm.informed and on_cells else "(not used)"),
        menu("connectivity", "Neighbours", f"({algorithm.title} takes 8)" if takes_8 else ""),
    ]

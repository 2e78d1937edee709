"""The state machine that decides what is on `plan`."""

from dataclasses import dataclass, replace
from itertools import count

from grid_planner.attempt import Attempt
from grid_planner.errors import PlanningError, Timeout
from grid_planner.tracking import events as ev
from grid_planner.tracking.errors import PathBlocked, StalePose, UnusableMap
from grid_planner.tracking.goal import Goal, Purpose
from grid_planner.tracking.map_store import Revision
from grid_planner.tracking.published_path import PublishedPath
from grid_planner.tracking.settings import TrackingSettings
from grid_planner.tracking.status import State, Status

# Seconds for which a blocked path stays out while its replacement is searched for. Most searches
# end well within it, and the robot then drives on without a stop.
GRACE = 0.2


@dataclass(frozen=True)
class _Search:
    number: int
    purpose: Purpose
    frame: str


class Tracker:
    """Takes events and returns effects. It never searches, waits or publishes by itself.

    Attributes:
        status: What to tell the user.
        path: What is on `plan` once the effects have been carried out.
        owner: The newest request to have taken `plan`. The results of older ones stay off it.
        revision: The newest map.
        last_attempt: The last search that was reported, and its frame.
        replays: How often a user has asked for a search. Each time restarts the replay.
    """

    def __init__(self, settings: TrackingSettings) -> None:
        self.status = Status()
        self.path: PublishedPath | None = None
        self.revision = Revision()
        self.last_attempt: tuple[Attempt, str] | None = None
        self.replays = 0
        self._settings = settings
        self._robot: ev.RobotLocated | ev.InputMissing | None = None
        self._goal: Goal | None = None
        self.owner = 0
        self._search: _Search | None = None
        self._search_numbers = count()
        self._effects: list[ev.Effect] = []

    @property
    def has_goal(self) -> bool:
        """Whether the topic's goal is still being pursued."""
        return self._goal is not None and not self._goal.arrived

    def handle(self, now: float, *events: ev.Event) -> list[ev.Effect]:
        """Take events that belong together, and return what to do, in order.

        `now` is a steady time in seconds. Call this several times a second, even with no events.
        """
        for event in events:
            self._take(event)
        self._hold_goal()
        self._check_arrival()
        self._check_path(now)
        self._start_search()
        effects, self._effects = self._effects, []
        return effects

    def _take(self, event: ev.Event) -> None:
        goal = self._goal
        match event:
            case ev.MapChanged(revision):
                self.revision = revision
            case ev.RobotLocated() | ev.InputMissing():
                self._robot = event
            case ev.Configured(settings):
                self._settings = settings
            case ev.GoalSet(request, revision):
                self.owner, self._goal = request, Goal(request, revision)
                self._replan(self._goal, Purpose.RESTART)
            case ev.GoalLocated(request, pose, frame) if goal and goal.request == request:
                goal.pose, goal.frame, goal.route = pose, frame, None
                if goal.arrived:  # On a map in another frame.
                    self._end_goal()
                else:
                    self._replan(goal, Purpose.REPLACE)
            case ev.GoalRefused(request, error) if goal and goal.request == request:
                self._end_goal()
                if not goal.arrived:
                    self._fail(error)
            case ev.Replan(revision, afresh) if goal and (afresh or not goal.arrived):
                goal.revision = revision
                self._replan(goal, Purpose.RESTART if afresh else Purpose.REPLACE)
            case ev.Cancel(request, reason):
                self._end_goal()
                self.owner, self.last_attempt = request, None
                self._empty(Status(State.IDLE, "cancelled", reason, self.status.figures))
            case ev.Fault(error):
                self._end_goal()
                if goal or self.path or self.status.message != str(error):
                    self._fail(error)
            case ev.ActionDone(request, result, frame, by_plugin=True) if request > self.owner:
                self._take_answer(request, result, frame)
            case ev.ActionDone(request, result, frame) if request > self.owner:
                self._take_action(request, result, frame)
            case ev.Searched(number, attempt) if self._search and self._search.number == number:
                search, self._search = self._search, None
                assert goal is not None
                self._take_search(goal, search, attempt)
            case ev.Explained(self.status.number, attempt, message):
                message = message if self.status.state is State.FAILED else self.status.message
                self.status = replace(self.status, message=message, attempt=attempt, explained=True)
            case ev.Compared(self.status.number, attempts):
                self.status = replace(self.status, comparison=attempts)

    def _take_search(self, goal: Goal, search: _Search, attempt: Attempt) -> None:
        before, goal.last, frame = goal.last, attempt, search.frame
        path, result = self._own_path(), attempt.result
        is_clear = path is not None and self._is_clear(path)
        if search.purpose is Purpose.RESTART:
            goal.asked = attempt.query

        if goal.arrived:  # The search was run again only to be watched.
            self.status = self.status.with_picture(attempt, frame)
            self._report(attempt, frame, restart=True)
        elif isinstance(result, PlanningError):
            if isinstance(result, Timeout) and is_clear:
                self.status = replace(self.status, state=State.FOLLOWING)
                self._effects.append(ev.Warn(f"the path is kept, since it is clear: {result}"))
            elif self.status.state is not State.FAILED or self.status.code != result.code:
                goal.route = None
                self._fail(attempt, frame, restart=search.purpose is Purpose.RESTART)
            elif before and before.snapshot.costmap is not attempt.snapshot.costmap:
                # The same failure, but its reason may have changed with the map.
                self._effects.append(ev.Explain(self.status.number, attempt))
        elif search.purpose is Purpose.IMPROVE and result.unchanged and is_clear:
            return  # The robot stays on the path that it has.
        elif self._is_clear(new := PublishedPath(attempt, frame, goal.request)):
            goal.route = result
            self._follow(new, restart=search.purpose is Purpose.RESTART)
        else:  # The map changed during the search.
            goal.due = max(goal.due, search.purpose)

    def _take_action(self, request: int, result: Attempt | ev.Failure, frame: str) -> None:
        """A path replaces the topic's goal, and a failure leaves that alone."""
        has_failed = not isinstance(result, Attempt) or result.plan is None
        if has_failed and (self.has_goal or self._is_timed_out_replan(result)):
            return
        self._end_goal()
        self.owner = request
        if not isinstance(result, Attempt):
            self._fail(result)
        elif result.plan is None:
            self._fail(result, frame, restart=True)
        elif self._is_clear(new := PublishedPath(result, frame, request, is_action=True)):
            self._follow(new, restart=result.query.previous is None)
        else:
            self._fail(PathBlocked("the map changed during the search, and blocked the path"))

    def _take_answer(self, request: int, result: Attempt | ev.Failure, frame: str) -> None:
        """Show what the plugin was told. Nothing is published, unless to empty an older path."""
        if isinstance(result, Attempt) and result.plan:
            status = replace(Status.following(result, frame), state=State.ANSWERED)
        elif self.has_goal:
            return
        else:
            status = Status.failed(result, frame)
        self._end_goal()
        if self.path:
            self._empty(status)
        self.owner, self.status = request, status
        if isinstance(result, Attempt):
            self._report(result, frame, restart=result.query.previous is None)

    def _is_timed_out_replan(self, result: Attempt | ev.Failure) -> bool:
        """Whether an action repeated the one whose path is out, and ran out of time."""
        return (
            isinstance(result, Attempt)
            and isinstance(result.result, Timeout)
            and self.path is not None
            and self.path.is_action
            and self.path.attempt.query.goal == result.query.goal
        )

    def _hold_goal(self) -> None:
        """While the map or the pose is missing, the goal waits and no path stays out."""
        goal, missing = self._goal, self._robot
        error = missing.error if isinstance(missing, ev.InputMissing) else self.revision.error
        if goal is None or goal.arrived:
            return
        if error is None:
            if goal.held:
                goal.held, self.status = False, Status.planning()
            return
        if self._settings.replan == "never" and not (self.path or goal.due or self._search):
            return  # It has failed, and the pose's return must not set the robot off again.
        self._stop_search()
        is_fault = isinstance(error, StalePose | UnusableMap)
        status = Status.failed(error) if is_fault else Status.waiting(error)
        if self.path or (is_fault and not (goal.held and self.status.state is State.FAILED)):
            self._empty(status)
        elif not goal.held or status.message != self.status.message:
            self.status = status
        goal.held, goal.due = True, max(goal.due, Purpose.REPLACE)

    def _check_arrival(self) -> None:
        path, robot = self.path, self._located()
        if not (path and robot and robot.drives and robot.frame == path.frame):
            return
        near = self._settings.arrival_distance, self._settings.arrival_angle
        if self.status.state is State.FOLLOWING and path.ends_within(*near, robot.pose):
            self._stop_search()
            if self._goal:
                self._goal.arrived, self._goal.due = True, Purpose.NONE
            # A late subscriber gets all of the path, so all of it is watched from now on. But a
            # stretch that is blocked behind the robot already must not stop its last approach.
            path.watch_all = path.is_clear(self.revision, None)
            message = "the robot has reached its goal"
            self.status = replace(self.status, state=State.ARRIVED, message=message)

    def _check_path(self, now: float) -> None:
        """A blocked path is replaced within `GRACE` or emptied."""
        path, goal = self.path, self._goal
        if path is None:
            return
        if self._is_clear(path):
            path.blocked_since = None
            return
        if path.blocked_since is None:
            path.blocked_since = now
            if goal and self.status.state is State.FOLLOWING and self._settings.replan != "never":
                self._replan(goal, Purpose.REPLACE)

        error = PathBlocked("the path is blocked, and has been emptied")
        if self.status.state is State.ARRIVED:
            message = f"{self.status.message}; since then, its path has been blocked and emptied"
            self._empty(Status(State.ARRIVED, "ok", message, self.status.figures))
        elif self.status.state is State.FOLLOWING and path.is_action and not self.revision.error:
            message = "the action's path is now blocked; its client has a copy, and must ask again"
            self._empty(Status(State.IDLE, error.code, message, self.status.figures))
        elif self.status.state is State.FOLLOWING:
            self._stop_search()
            if goal:
                goal.due = Purpose.NONE
            self._fail(self.revision.error or error)
        elif now - path.blocked_since >= GRACE:
            self._empty(Status(State.PLANNING, error.code, f"{error}; planning another"))

    def _start_search(self) -> None:
        goal, robot, revision = self._goal, self._located(), self.revision
        if self._search or not (goal and robot and revision.snapshot):
            return
        if goal.frame != revision.frame or revision.number < goal.revision:
            return
        if purpose := goal.purpose(revision, robot.pose, self._own_path(), self._settings):
            goal.due = Purpose.NONE
            self._search = _Search(next(self._search_numbers), purpose, revision.frame)
            query = goal.query(robot.pose, purpose, self._settings)
            search = ev.StartSearch(self._search.number, revision.snapshot, query, goal.request)
            self._effects.append(search)

    def _replan(self, goal: Goal, purpose: Purpose) -> None:
        """Interrupt any search with a new one. The path stays out meanwhile."""
        self._stop_search()
        goal.due = max(goal.due, purpose)
        if goal.arrived or goal.held:
            return
        if path := self.path:
            self.status = replace(Status.following(path.attempt, path.frame), state=State.PLANNING)
        else:
            self.status = Status.planning()

    def _stop_search(self) -> None:
        if self._search:
            if self._goal:
                self._goal.due = max(self._goal.due, self._search.purpose)
            self._search = None
            self._effects.append(ev.StopSearch())

    def _end_goal(self) -> None:
        self._goal = None
        self._stop_search()

    def _follow(self, path: PublishedPath, restart: bool) -> None:
        self.path, self.status = path, Status.following(path.attempt, path.frame)
        self._effects.append(ev.Publish(path.plan, path.frame))
        self._report(path.attempt, path.frame, restart)

    def _fail(self, result: Attempt | ev.Failure, frame: str = "", restart: bool = False) -> None:
        self._empty(Status.failed(result, frame))
        if isinstance(result, Attempt):
            self._report(result, frame, restart)

    def _empty(self, status: Status) -> None:
        self.path, self.status = None, status
        self._effects.append(ev.Publish(None, self.revision.frame))

    def _report(self, attempt: Attempt, frame: str, restart: bool) -> None:
        self.last_attempt = attempt, frame
        self.replays += restart
        if not self.status.explained:
            self._effects.append(ev.Explain(self.status.number, attempt))

    def _own_path(self) -> PublishedPath | None:
        """The path on `plan`, if it leads to the current goal."""
        path, goal = self.path, self._goal
        return path if path and goal and path.request == goal.request else None

    def _located(self) -> ev.RobotLocated | None:
        """The robot, if it is known in the map's frame."""
        robot = self._robot
        if isinstance(robot, ev.RobotLocated) and robot.frame == self.revision.frame:
            return robot
        return None

    def _is_clear(self, path: PublishedPath) -> bool:
        robot = self._located()
        return path.is_clear(self.revision, robot.pose if robot else None)

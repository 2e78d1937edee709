"""The tracker under random events in random order, judged by plain geometry and scipy."""

import math
from operator import attrgetter

import numpy as np
import oracle
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from stage import Stage

from grid_planner import Grid
from grid_planner.errors import InputError, NoStart
from grid_planner.tracking import events as ev
from grid_planner.tracking.errors import InternalError, StalePose, UnusableMap
from grid_planner.tracking.map_store import Revision
from grid_planner.tracking.settings import TrackingSettings
from grid_planner.tracking.tracker import GRACE

WIDTH, HEIGHT = 12, 7  # Cells of 1 m.
places = st.tuples(st.integers(0, WIDTH - 1), st.integers(0, HEIGHT - 1)).map(
    lambda cell: (cell[0] + 0.5, cell[1] + 0.5)
)
shares = st.integers(0, 10).map(lambda tenths: tenths / 10)
modes = st.sampled_from(["when_needed", "when_needed", "always", "never"])
# 70 is an obstacle or not, by the setting occupied_threshold.
values = st.sampled_from([100, 100, 70, 0])
# Most searches end at once. The others wait for a later step, or for ever.
promptly = st.sampled_from([True, True, False])


def has(*names):
    """A precondition. Older versions of Hypothesis would parse a lambda's source at every step."""

    def are_set(machine):
        return all(attrgetter(name)(machine) for name in names)

    return are_set


class AnyOrder(RuleBasedStateMachine):
    @initialize(replan=modes, robot=places, goal=places)
    def begin(self, replan, robot, goal):
        robot, goal = (0.5, robot[1]), (WIDTH - 0.5, goal[1])
        self.stage, self.replan = Stage(replan=replan), replan
        self.stage.settings = self.stage.settings.changed(occupied_threshold=90)
        self.data, self.frame = np.zeros((HEIGHT, WIDTH), np.int8), "map"
        self.robot = self.goal = self.blocked_since = None
        self.actions, self.newest = [], 0
        self.send_map(True)
        self.move_robot(robot, True)
        self.set_goal(goal, True)

    def proceed(self, now):
        if now and self.stage.wanted:
            self.stage.finish_search()

    def obstacles(self):
        return self.data >= self.stage.settings.occupied_threshold

    def along_path(self, share):
        poses = self.stage.plan.poses
        return tuple(poses[round(share * (len(poses) - 1)), :2].tolist())

    def send_map(self, now, also=()):
        self.stage.set_map(Grid(self.data.copy()), self.frame, also)
        self.proceed(now)

    @rule(place=places, now=promptly)
    def set_goal(self, place, now):
        self.newest, self.goal = self.stage.set_goal(*place, self.frame), place
        self.proceed(now)

    @rule(place=places, now=promptly)
    def move_robot(self, place, now):
        self.robot = place
        self.stage.place_robot(*place, self.frame)
        self.proceed(now)

    @precondition(has("stage.plan"))
    @rule(share=shares, now=promptly)
    def drive_or_slip_back(self, share, now):
        self.move_robot(self.along_path(share), now)

    @rule(place=places, height=st.sampled_from([1, 3, HEIGHT]), value=values, now=promptly)
    def edit_map(self, place, height, value, now):
        column, row = map(int, place)
        self.data[max(row - height + 1, 0) : row + height, column] = value
        self.send_map(now)

    @precondition(has("stage.plan"))
    @rule(share=shares, value=values, now=promptly)
    def put_box_on_path(self, share, value, now):
        self.edit_map(self.along_path(share), 1, value, now)

    @precondition(has("stage.plan", "robot"))
    @rule(now=promptly)
    def put_box_behind_robot_and_slip_back(self, now):
        start, box = self.along_path(0), self.along_path(0.3)
        self.move_robot(self.along_path(0.7), False)
        self.edit_map(box, 1, 100, True)
        self.move_robot(start, now)

    @precondition(has("stage.plan"))
    @rule(share=shares, then=st.sampled_from(["wait", "time out", "block again"]))
    def block_path_during_slow_search(self, share, then):
        column, row = box = self.along_path(share)
        self.edit_map(box, 1, 100, False)
        if then == "wait":
            self.wait(GRACE * 1.01)
        elif self.stage.wanted:
            if then == "block again":
                self.edit_map((column, row), 3, 100, False)
            self.finish_search(-1, timed_out=then == "time out")

    @rule(column=st.integers(1, WIDTH - 2), place=places)
    def wall_off_and_set_goal(self, column, place):
        """This leaves an explanation to come late."""
        self.edit_map((column, 0), HEIGHT, 100, True)
        self.set_goal(place, True)

    @rule()
    def change_frame(self):
        self.frame = "floor" if self.frame == "map" else "map"
        moved = [ev.RobotLocated((*self.robot, 0), self.frame)] if self.robot else []
        moved += [ev.GoalLocated(self.newest, (*self.goal, 0), self.frame)] if self.goal else []
        self.send_map(False, moved)
        self.wait(GRACE * 1.01)

    @rule(now=promptly)
    def clear_map(self, now):
        self.data[:] = 0
        self.send_map(now)

    @precondition(has("stage.revision.snapshot"))
    @rule(threshold=st.sampled_from([60, 90]), smooth=st.booleans(), now=promptly)
    def change_planning(self, threshold, smooth, now):
        self.stage.configure(occupied_threshold=threshold, smooth=smooth)
        self.proceed(now)

    @rule(replan=modes, now=promptly)
    def change_tracking(self, replan, now):
        self.replan, again = replan, ev.Replan(self.stage.revision.number, afresh=False)
        self.stage.send(ev.Configured(TrackingSettings(replan=replan)), again)
        self.proceed(now)

    @rule(what=st.sampled_from(["cancel", "stale", "no pose", "map", "fault", "goal"]))
    def interrupt(self, what):
        stage = self.stage
        if what == "cancel":
            self.newest, self.goal = next(stage.requests), None
            stage.send(ev.Cancel(self.newest, "cancelled"))
            assert stage.plan is None
        elif what in ("stale", "no pose"):
            self.robot = None
            stage.send(ev.InputMissing((StalePose if what == "stale" else NoStart)(what)))
        elif what == "map":
            lost = UnusableMap("lost")
            stage.revision = Revision(stage.revision.number + 1, self.frame, error=lost)
            stage.send(ev.MapChanged(stage.revision))
        elif what == "fault":
            self.goal = None
            stage.send(ev.Fault(InternalError("a bug")))
            assert stage.plan is None
        else:
            self.newest, self.goal = next(stage.requests), None
            stage.send(ev.GoalSet(self.newest, 0), ev.GoalRefused(self.newest, InputError("NaN")))
            assert stage.plan is None

    @precondition(has("stage.revision.snapshot"))
    @rule(start=places, goal=places, timed_out=st.sampled_from([False, False, True]), now=promptly)
    def begin_action(self, start, goal, timed_out, now):
        self.actions.append(self.stage.plan_action(self.robot or start, goal, timed_out))
        if now:
            self.finish_action(-1)

    @precondition(has("actions"))
    @rule(index=st.sampled_from([0, -1]))
    def finish_action(self, index):
        done, before = self.actions.pop(index), len(self.stage.published)
        had_goal = self.stage.tracker.has_goal
        self.stage.send(done)
        if done.request < self.newest or (had_goal and not done.result.plan):
            assert not self.stage.published[before:]
        elif self.stage.published[before:]:
            self.newest, self.goal = done.request, None
        else:
            assert done.result.result.code == "timeout"

    @precondition(has("stage.searches"))
    @rule(index=st.sampled_from([0, -1]), timed_out=st.booleans())
    def finish_search(self, index, timed_out):
        stage = self.stage
        search, plan, status = stage.searches[index], stage.plan, stage.status
        is_late, before = search is not stage.wanted, len(stage.published)
        is_replan = plan and stage.tracker.path.request == self.newest
        stage.finish_search(index, timed_out)
        if is_late:
            assert (stage.status, len(stage.published)) == (status, before)
        elif stage.plan and (timed_out or stage.plan is not plan):
            assert not self.is_blocked()
        if timed_out and is_replan and self.is_well_clear(plan):
            assert stage.plan is plan

    @precondition(has("stage.explanations"))
    @rule(index=st.sampled_from([0, -1]))
    def finish_explanation(self, index):
        status, explain = self.stage.status, self.stage.explanations[index]
        self.stage.finish_explanation(index)
        if status.state.value != "arrived" and status.code != explain.attempt.result.code:
            assert self.stage.status is status

    @rule(seconds=st.sampled_from([GRACE / 2, GRACE * 1.01]))
    def wait(self, seconds):
        self.no_blocked_path_stays_out()  # Starts the clock, if this is within a longer step.
        self.stage.send(after=seconds)

    @rule()
    def settle(self):
        """With every search answered, a goal that can be reached has a path to it."""
        stage = self.stage
        stage.settle()
        assert stage.status.explained
        assert stage.state[0] != "planning"
        if not (self.goal and self.robot and stage.revision.snapshot and stage.tracker.has_goal):
            return
        if self.replan != "never" and stage.status.code != "timeout":
            ground = np.where(self.obstacles(), np.inf, 1)
            start, (column, row) = tuple(map(int, self.robot)), map(int, self.goal)
            if math.isfinite(ground[start[::-1]] + oracle.distances(ground, start)[row, column]):
                assert stage.state == ("following", "ok")

    def is_well_clear(self, plan):
        cells = np.argwhere(self.obstacles())[:, ::-1]
        return (oracle.gaps(plan.poses[:, :2], cells) > 0.01).all()

    def is_blocked(self):
        """Whether the path on `plan` meets an obstacle ahead of the robot, or has no map."""
        stage = self.stage
        if not stage.revision.snapshot or stage.plan_frame != self.frame:
            return True
        # The way out from a start that was on an obstacle already is exempt.
        planned_on, points = stage.tracker.path.attempt.snapshot, stage.plan.poses[:, :2]
        columns, rows = points.astype(int).T
        solid = planned_on.grid.data[rows, columns] >= planned_on.settings.occupied_threshold
        first = solid.argmin()
        if self.robot:
            # Poses are up to 1.4 m apart, so one within half of that may be the nearest.
            offsets = np.hypot(*(points - self.robot).T)
            first = max(first, np.flatnonzero(offsets <= offsets.min() + 0.71)[-1])
        return oracle.touches(points[first:], self.obstacles())

    @invariant()
    def no_blocked_path_stays_out(self):
        """It may stay only for the grace period, while a search for its replacement runs."""
        stage = self.stage
        if not (stage.plan and self.is_blocked()):
            self.blocked_since = None
            return
        if self.blocked_since is None or self.blocked_since[0] is not stage.plan:
            self.blocked_since = stage.plan, stage.now
        assert stage.state[0] == "planning"
        assert stage.wanted
        assert stage.now - self.blocked_since[1] <= GRACE

    @invariant()
    def plan_and_status_agree(self):
        """The diagnostics and the markers are drawn from the status."""
        plan, status = self.stage.plan, self.stage.status
        state, drawn = status.state.value, status.attempt and status.attempt.plan
        if plan:
            assert state in ("following", "planning", "arrived")
            assert (status.code, status.figures["length"]) == ("ok", f"{plan.length:.3f}")
        else:
            assert state != "following"
        # After arrival, a changed setting reruns the search only to draw it.
        assert drawn is plan or state == "arrived"
        assert (state == "failed") <= (status.code not in ("", "ok", "cancelled"))
        if status.attempt and not status.attempt.plan:
            assert state in ("failed", "arrived")
        assert status.attempt or status.caption or state == "idle"
        if state == "failed" and status.attempt:
            assert status.message == str(status.attempt.result)
            assert status.code == status.attempt.result.code

    @invariant()
    def the_newest_request_has_plan(self):
        stage = self.stage
        if stage.state[0] == "following":
            assert stage.tracker.path.request == self.newest
            assert not self.goal or tuple(stage.plan.poses[-1, :2]) == self.goal


TestAnyOrder = AnyOrder.TestCase
TestAnyOrder.settings = settings(max_examples=3 * settings().max_examples, stateful_step_count=40)

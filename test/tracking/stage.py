"""A tracker with real snapshots, whose searches end when and in the order that a test chooses."""

from itertools import count

from samples import BARE

from grid_planner.attempt import Attempt
from grid_planner.errors import Timeout
from grid_planner.query import Query
from grid_planner.settings import Settings
from grid_planner.snapshot import Snapshot
from grid_planner.tracking import events as ev
from grid_planner.tracking.map_store import Revision
from grid_planner.tracking.settings import TrackingSettings
from grid_planner.tracking.tracker import Tracker


class Stage:
    """`published` is all that went on `plan`, with None for an empty path."""

    def __init__(self, **tracking):
        self.tracker = Tracker(TrackingSettings(**tracking))
        self.settings, self.revision = Settings(**BARE), Revision()
        self.now, self.requests = 0.0, count(1)
        self.published, self.warnings = [], []
        self.plan_frame = None
        self.searches, self.explanations = [], []  # Begun, and not yet answered.
        self.wanted = None  # The search that has not been stopped.

    @property
    def plan(self):
        return self.published[-1] if self.published else None

    @property
    def status(self):
        return self.tracker.status

    @property
    def state(self):
        return self.status.state.value, self.status.code

    def send(self, *events, after=0.0):
        self.now += after
        for effect in self.tracker.handle(self.now, *events):
            match effect:
                case ev.Publish(plan, frame):
                    self.published.append(plan)
                    self.plan_frame = frame
                case ev.StartSearch():
                    assert self.wanted is None, "two searches at once"
                    self.searches.append(effect)
                    self.wanted = effect
                case ev.StopSearch():
                    self.wanted = None
                case ev.Explain():
                    self.explanations.append(effect)
                case ev.Warn(message):
                    self.warnings.append(message)

    def set_map(self, grid=None, frame="map", also=()):
        old = self.revision.snapshot
        new = old.updated(grid, self.settings) if old else Snapshot.of(grid, self.settings)
        self.revision = Revision(self.revision.number + 1, frame, new)
        self.send(ev.MapChanged(self.revision), *also)

    def configure(self, **changes):
        self.settings = self.settings.changed(**changes)
        self.send(ev.Replan(self.revision.number + 1, afresh=True))
        self.set_map(frame=self.revision.frame)

    def place_robot(self, x, y, frame="map", yaw=0.0):
        self.send(ev.RobotLocated((x, y, yaw), frame))

    def set_goal(self, x, y, frame="map", yaw=0.0):
        request = next(self.requests)
        located = ev.GoalLocated(request, (x, y, yaw), frame)
        self.send(ev.GoalSet(request, self.revision.number), located)
        return request

    def plan_action(self, start, goal, timed_out=False):
        """An action's result, for the test to send."""
        attempt = _run(self.revision.snapshot, Query(start, [goal]), timed_out)
        return ev.ActionDone(next(self.requests), attempt, self.revision.frame)

    def finish_search(self, index=-1, timed_out=False):
        search = self.searches.pop(index)
        if search is self.wanted:
            self.wanted = None
        self.send(ev.Searched(search.number, _run(search.snapshot, search.query, timed_out)))

    def finish_explanation(self, index=-1):
        explain = self.explanations.pop(index)
        self.send(ev.Explained(explain.number, explain.attempt, str(explain.attempt.result)))

    def settle(self):
        for _ in range(len(self.searches) + 5):
            if self.searches:
                self.finish_search(0)
        assert not self.searches, "it keeps on searching"
        while self.explanations:
            self.finish_explanation(0)


def _run(snapshot, query, timed_out):
    if timed_out:
        return Attempt(snapshot, query, Timeout("out of time"))
    return Attempt.run(snapshot, query)

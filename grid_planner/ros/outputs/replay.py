"""Which step of which search is on show."""

from grid_planner.attempt import Attempt


class Replay:
    """Plays one search over `duration` seconds. An automatic replan waits until that has ended."""

    def __init__(self, duration: float) -> None:
        self.duration = duration
        self.paused = False
        self.attempt: Attempt | None = None
        self.newest: Attempt | None = None
        self._position = 0.0

    @property
    def step(self) -> int:
        return int(self._position)

    @property
    def steps(self) -> int:
        plan = self.attempt and self.attempt.plan
        return plan.search.expanded if plan else 0

    @property
    def has_ended(self) -> bool:
        return self.step == self.steps

    def show(self, attempt: Attempt | None, restart: bool) -> None:
        """Take the newest attempt. Without a path, it replaces the one on show at once."""
        self.newest = attempt
        if restart:
            self.paused &= self.duration > 0
            self.restart()
        elif attempt is None or attempt.plan is None:
            self.restart()
        else:
            self._move(0)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def restart(self) -> None:
        self.attempt, self._position = self.newest, 0.0
        self.elapse(0)

    def elapse(self, seconds: float) -> None:
        if not self.paused:
            self._move(self.steps * seconds / self.duration if self.duration else self.steps)

    def single_step(self) -> None:
        """Pause and close one more cell; from the end, begin again."""
        self.paused = True
        if self.has_ended:
            self.restart()
        self._position = self.step
        self._move(1)

    def step_back(self) -> None:
        """Pause and take back the last step."""
        self.paused = True
        self._position = max(self.step - 1, 0)

    def _move(self, steps: float) -> None:
        self._position += steps
        if self._position >= self.steps:
            self.attempt = self.newest
            self._position = self.steps

"""Passing what the tracker and the workers have to say to the diagnostics and the markers."""

import traceback
from functools import partial

from grid_planner.ros.outputs.diagnostics import Diagnostics
from grid_planner.ros.outputs.display import Display
from grid_planner.ros.support.threads import CallbackQueue
from grid_planner.tracking.errors import InternalError
from grid_planner.tracking.status import Status


class Reporter:
    """Any thread may report. It is shown on the executor's thread, in the order of the calls."""

    def __init__(
        self, callbacks: CallbackQueue, diagnostics: Diagnostics, display: Display
    ) -> None:
        self._callbacks, self._diagnostics, self._display = callbacks, diagnostics, display
        self._unshown: tuple[Status, int] | None = None

    def status(self, status: Status, replays: int) -> None:
        self._callbacks.post(partial(self._take, status, replays))

    def warn(self, message: str) -> None:
        self._callbacks.post(partial(self._diagnostics.warn, message))

    def exception(self, error: Exception) -> None:
        details = "".join(traceback.format_exception(error))
        self._callbacks.post(partial(self._diagnostics.warn, str(InternalError.of(error)), details))

    def flush(self) -> None:
        """Show a transient status that has lasted until now. For the executor's thread."""
        if self._unshown:
            (status, replays), self._unshown = self._unshown, None
            self._diagnostics.publish()
            self._display.show(status, replays)

    def _take(self, status: Status, replays: int) -> None:
        self._diagnostics.set_status(status)
        self._unshown = status, replays
        if not status.is_transient:
            self.flush()

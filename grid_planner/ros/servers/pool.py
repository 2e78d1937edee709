"""The threads on which services and actions are planned."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Event
from typing import Any, TypeVar

from rclpy.qos import QoSProfile
from rclpy.task import Future

from grid_planner.errors import Cancelled, InputError, PlanningError
from grid_planner.ros.support.threads import CallbackQueue, OnError
from grid_planner.tracking.errors import InternalError

T = TypeVar("T")
WORKERS = 4
MAX_REQUESTS = 100  # Under way or waiting. Further ones are refused.
# ROS's default queue of 10 drops the rest of a burst unseen. This holds enough to refuse them.
BURST_QOS = QoSProfile(depth=1000)


class Busy(PlanningError):
    code = "busy"


class RequestPool:
    """Runs jobs in the order of their arrival. Call its methods on the executor's thread."""

    def __init__(self, callbacks: CallbackQueue, on_error: OnError) -> None:
        self._callbacks, self._on_error = callbacks, on_error
        self._threads = ThreadPoolExecutor(WORKERS, "requests")
        self._open: dict[Event, Any] = {}  # Each request's future, by its cancel event.
        self._stopped = False

    @property
    def is_idle(self) -> bool:
        return not self._open

    async def run(self, job: Callable[[], T], cancel: Event) -> T:
        """Await a job, while the executor goes on with other callbacks.

        Raises the job's `PlanningError` or `InputError`, and `InternalError` for any other. Raises
        `Busy` past the limit, and `Cancelled` as soon as the request is cancelled.
        """
        if len(self._open) >= MAX_REQUESTS:
            raise Busy(f"{MAX_REQUESTS} requests are under way or waiting already")
        if self._stopped or cancel.is_set():
            raise self._cancellation()
        self._open[cancel] = woken = Future()
        work = self._threads.submit(job)
        work.add_done_callback(lambda _: self._callbacks.post(partial(_wake, woken)))
        try:
            await woken
            if cancel.is_set():
                work.cancel()
                raise self._cancellation()
            return work.result()
        except (PlanningError, InputError):
            raise
        except Exception as error:
            self._on_error(error)
            raise InternalError.of(error) from None
        finally:
            del self._open[cancel]
            del work  # It holds the error, whose traceback holds this frame.

    def cancel(self, cancel: Event) -> None:
        """End a request at once, whether it is waiting or under way."""
        cancel.set()
        if cancel in self._open:
            self._callbacks.post(partial(_wake, self._open[cancel]))

    def stop(self) -> None:
        """End every request, and any that comes later."""
        self._stopped = True
        for cancel in self._open:
            self.cancel(cancel)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    def _cancellation(self) -> Cancelled:
        reason = "the planner is shutting down" if self._stopped else "the request was cancelled"
        return Cancelled(reason)


def _wake(future: Any) -> None:
    if not future.done():
        future.set_result(None)

"""Work off the executor's thread, and the way back onto it.

A node's state belongs to the executor's thread. Workers get values that never change, and hand
their results back through the `Inbox`.
"""

import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from threading import Condition, Event, Thread
from typing import TypeVar

from rclpy.node import Node
from rclpy.task import Future

T = TypeVar("T")
HEAD_START = 0.003  # Seconds: enough for most plans.


class Lane:
    """A thread that runs one job at a time. A new job replaces any that has not yet begun."""

    def __init__(self, node: Node, name: str) -> None:
        self._logger = node.get_logger()
        self._job: Callable[[], None] | None = None
        self._open = True
        self._changed = Condition()
        self._thread = Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def submit(self, job: Callable[[], None]) -> None:
        with self._changed:
            self._job = job
            self._changed.notify()

    def rush(self, job: Callable[[], None]) -> None:
        """Submit, and wait a moment for the end, so as not to compete with the job for the GIL."""
        done = Event()

        def run() -> None:
            try:
                job()
            finally:
                done.set()

        self.submit(run)
        done.wait(HEAD_START)

    def close(self) -> None:
        with self._changed:
            self._open = False
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        while job := self._next():
            try:
                job()
            except Exception:
                self._logger.error(traceback.format_exc())
            del job  # It may hold the last reference to an old map.

    def _next(self) -> Callable[[], None] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._job or not self._open)
            job, self._job = self._job, None
            return job if self._open else None


class Inbox:
    """Runs callbacks from any thread on the executor's, in order."""

    def __init__(self, node: Node) -> None:
        self._callbacks: deque[Callable[[], None]] = deque()
        self._guard = node.create_guard_condition(self._deliver)

    def post(self, callback: Callable[[], None]) -> None:
        self._callbacks.append(callback)
        self._guard.trigger()

    async def run(self, pool: Executor, job: Callable[[], T]) -> T:
        """Await a job in the pool, while the executor goes on with other callbacks."""
        finished, work = Future(), pool.submit(job)
        work.add_done_callback(lambda _: self.post(lambda: finished.set_result(None)))
        await finished
        return work.result()

    def _deliver(self) -> None:
        while self._callbacks:
            self._callbacks.popleft()()

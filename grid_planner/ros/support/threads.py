"""Work off the executor's thread, and the way back onto it."""

from collections import deque
from collections.abc import Callable
from threading import Condition, Event, Thread

from rclpy.node import Node

# Seconds for which the executor leaves the GIL to a job that it has begun. Most end within it.
HEAD_START = 0.003

Job = Callable[[], None]
OnError = Callable[[Exception], None]


class Worker:
    """A thread that runs one job at a time. A new job replaces any that has not yet begun."""

    def __init__(self, name: str, on_error: OnError) -> None:
        self._on_error = on_error
        self._job: Job | None = None
        self._open = True
        self._changed = Condition()
        self._idle = Event()
        self._idle.set()
        self._thread = Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def submit(self, job: Job) -> None:
        with self._changed:
            self._job = job
            self._idle.clear()
            self._changed.notify()

    def wait(self, seconds: float) -> None:
        """Wait until there is no job left, for at most this long."""
        self._idle.wait(seconds)

    def close(self) -> None:
        """Wait for the job under way, and run no more."""
        with self._changed:
            self._open = False
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        while job := self._next():
            try:
                job()
            except Exception as error:
                self._on_error(error)
            del job  # It may hold the last reference to an old map.

    def _next(self) -> Job | None:
        with self._changed:
            if self._job is None:
                self._idle.set()
            self._changed.wait_for(lambda: self._job or not self._open)
            job, self._job = self._job, None
            return job if self._open else None


class CallbackQueue:
    """Runs callbacks from any thread on the executor's, in order, even after one has raised."""

    def __init__(self, node: Node, on_error: OnError) -> None:
        self._on_error = on_error
        self._callbacks: deque[Job] = deque()
        self._guard = node.create_guard_condition(self._run)

    def post(self, callback: Job) -> None:
        self._callbacks.append(callback)
        self._guard.trigger()

    def _run(self) -> None:
        # Callbacks that are posted meanwhile wait for the next turn, so that timers still run.
        for _ in range(len(self._callbacks)):
            try:
                self._callbacks.popleft()()
            except Exception as error:
                self._on_error(error)

"""Making snapshots of the map store, and their tables, in the background."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Condition, Event
from weakref import WeakSet

from grid_planner.errors import Cancelled
from grid_planner.graph.tables import Table, Tables
from grid_planner.ros.support.threads import OnError, Worker
from grid_planner.settings import Settings
from grid_planner.tracking.errors import InternalError, UnusableMap
from grid_planner.tracking.map_store import Changes, MapStore, Revision

TABLE_PAUSE = 20  # After building tables, wait this many times as long as that took.
CANCEL_POLL = 0.01  # Seconds.
MISSED_CHANGE = "a map or a patch could not be taken in; the next whole map is awaited"


class SnapshotBuilder:
    """Keeps `latest` up to date with the store. Changes that pile up meanwhile are merged.

    `on_change` is called from the builder's thread after each new revision.
    """

    def __init__(
        self, settings: Settings, on_change: Callable[[], None], on_error: OnError
    ) -> None:
        self.store = MapStore(settings)  # Change it only within `editing`.
        self.latest = Revision()
        self._on_change, self._on_error = on_change, on_error
        self._lock = Condition()
        self._new_tables: Tables | None = None
        self._built: WeakSet[Table] = WeakSet()
        self._next_tables = 0.0  # When they may next be built.
        self._closing = Event()
        self._map_worker, self._table_worker = Worker("maps", on_error), Worker("tables", on_error)

    @contextmanager
    def editing(self) -> Iterator[MapStore]:
        with self._lock:
            before = self.store.revision
            yield self.store
            has_changed = self.store.revision != before
        if has_changed:
            self._map_worker.submit(self._build)

    def wait_for(self, number: int, cancel: Event, seconds: float = float("inf")) -> Revision:
        """The latest revision, once that is at least `number` or the time is up.

        For workers. Raises `Cancelled`.
        """
        end = time.monotonic() + seconds
        with self._lock:
            while self.latest.number < number and time.monotonic() < end:
                if cancel.is_set():
                    raise Cancelled("the request was cancelled")
                self._lock.wait(CANCEL_POLL)
            return self.latest

    def close(self) -> None:
        self._closing.set()
        self._table_worker.close()
        self._map_worker.close()

    def _build(self) -> None:
        with self._lock:
            number, frame, changes = self.store.revision, self.store.frame, self.store.changes()
            tables, self._new_tables = self._new_tables, None
        old = self.latest
        new = old if number == old.number else self._revision(number, frame, changes)
        if tables and new.snapshot:
            new = replace(new, snapshot=new.snapshot.with_tables(tables))
        with self._lock:
            self.latest = new
            self._lock.notify_all()
        if new is not old:
            self._on_change()
        # Only a change to the store calls for tables. If they do not fit, they are always lacking.
        if number != old.number and new.snapshot and new.snapshot.lacks_tables:
            self._table_worker.submit(self._build_tables)

    def _revision(self, number: int, frame: str, changes: Changes | None) -> Revision:
        if changes is None:
            return Revision(number, frame, error=UnusableMap(MISSED_CHANGE) if frame else None)
        try:
            new = changes.applied_to(self.latest.snapshot)
        except Exception as error:
            # The old snapshot lacks what has changed, so nothing may be planned on it any more.
            self._on_error(error)
            reason = f"the map could not be taken in: {InternalError.of(error)}"
            return Revision(number, frame, error=UnusableMap(reason))
        with self._lock:
            self.store.commit(changes, new.layers)
        return Revision(number, frame, new)

    def _build_tables(self) -> None:
        self._closing.wait(self._next_tables - time.monotonic())
        snapshot, began = self.latest.snapshot, time.monotonic()
        if not snapshot or not snapshot.lacks_tables:
            return
        # Free the stale tables first, so that old and new together stay within the budget.
        snapshot = snapshot.with_tables(snapshot.usable_tables)
        self._adopt(snapshot.tables)
        for table in set(self._built).difference(snapshot.tables):
            table.release()  # The path on `plan` and the last request still hold their snapshots.
        try:
            tables = snapshot.build_tables(self._closing)
        except Cancelled:
            return
        self._built.update(tables)
        self._adopt(tables)
        self._next_tables = time.monotonic() + TABLE_PAUSE * (time.monotonic() - began)

    def _adopt(self, tables: Tables) -> None:
        with self._lock:
            self._new_tables = tables
        self._map_worker.submit(self._build)

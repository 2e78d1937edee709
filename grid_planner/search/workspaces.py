"""Working memory that one search leaves to the next."""

from collections.abc import Iterator
from contextlib import contextmanager

from grid_planner.kernels import Workspace


class WorkspacePool:
    """Threads may share it. It grows only when searches overlap in time."""

    def __init__(self) -> None:
        self._idle: list[Workspace] = []

    def take(self) -> Workspace:
        """The one that was put back last, or else a new one."""
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace()

    def put_back(self, *workspaces: Workspace) -> None:
        self._idle.extend(workspaces)

    @contextmanager
    def borrowed(self) -> Iterator[Workspace]:
        workspace = self.take()
        try:
            yield workspace
        finally:
            self.put_back(workspace)

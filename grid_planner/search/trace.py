"""The record of a search, from which every picture of it is drawn."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.algorithms import Algorithm
from grid_planner.costmap import CostMap
from grid_planner.grid import Floats, Ints
from grid_planner.kernels import Recorder

NEVER = 2**31 - 1  # The step of something that does not happen.


@dataclass(frozen=True, eq=False)
class Events:
    """Parallel arrays, in the order in which things happened.

    `step` is the number of cells closed once the event has happened, and `until` the step of the
    same cell's next event (`NEVER` if none). `cells` and `parents` are N×2 (column, row); the
    start is its own parent. `g` and `h` are in cell lengths.
    """

    step: NDArray[np.int32]
    until: NDArray[np.int32]
    cells: NDArray[np.int32]
    parents: NDArray[np.int32]
    g: NDArray[np.float32]
    h: NDArray[np.float32]

    @property
    def f(self) -> NDArray[np.float32]:
        return self.g + self.h

    def __len__(self) -> int:
        return len(self.step)

    def __getitem__(self, rows: Any) -> "Events":
        return Events(*(column[rows] for column in vars(self).values()))


@dataclass(frozen=True, eq=False)
class Tree:
    """The poses (x, y, yaw) of a search over poses, in cell lengths from the grid's origin.

    `poses` has one for each closing, which an arc joins to the one numbered in `parents`. A root
    is its own parent. `path` has the poses of the path, and `corners` is the body's outline.
    """

    poses: Floats
    parents: Ints
    path: Floats
    corners: Floats


@dataclass(frozen=True, eq=False)
class Trace:
    """Every opening and closing of one search, the path that it found, and the map it ran on.

    A cell is opened again whenever a better route to it turns up. A notebook shows a trace as a
    player.
    """

    algorithm: Algorithm
    opened: Events
    closed: Events
    path: Ints
    cost: float
    costmap: CostMap = field(repr=False)
    tree: Tree | None = field(default=None, repr=False)  # From `hybrid_astar` only.

    @classmethod
    def read(
        cls, recorder: Recorder, costmap: CostMap, algorithm: Algorithm, path: Ints, cost: float
    ) -> "Trace":
        cells, parents, flags, g, h, step, until = recorder.events(costmap.bordered.size)
        stride = costmap.bordered.shape[1]

        def unflatten(indices: NDArray[np.int32]) -> NDArray[np.int32]:
            pairs = np.empty((len(indices), 2), np.int32)
            np.divmod(indices - stride - 1, stride, out=(pairs[:, 1], pairs[:, 0]))
            return pairs

        opened, closed = (
            Events(
                step[rows],
                until[rows],
                unflatten(cells[rows]),
                unflatten(parents[rows]),
                g[rows],
                h[rows],
            )
            for rows in (np.flatnonzero(flags == 0), np.flatnonzero(flags != 0))
        )
        return cls(algorithm, opened, closed, path, cost, costmap)

    @property
    def steps(self) -> int:
        return len(self.closed)

    def open_at(self, step: int) -> Events:
        """The open list after so many steps, its head first."""
        waiting = _current(self.opened, step)
        rank = getattr(waiting, self.algorithm.ranks_by)
        return waiting[np.lexsort((waiting.until, rank.round(4)))]

    def closed_at(self, step: int) -> Events:
        return _current(self.closed, step)

    def _repr_html_(self) -> str:
        from grid_planner.render.player.page import Player

        return Player(self)._repr_html_()


def _current(events: Events, step: int) -> Events:
    return events[np.flatnonzero((events.step <= step) & (step < events.until))]

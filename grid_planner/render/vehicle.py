"""The lines that show a vehicle's path and search, for every kind of picture. In cell lengths."""

from dataclasses import dataclass

import numpy as np

from grid_planner.grid import Floats
from grid_planner.outline import Outline
from grid_planner.path.vehicle.poses import stretches, wrapped
from grid_planner.search.trace import Tree

ARC_POINTS = 4
MOST_BODIES = 150


@dataclass(frozen=True, eq=False)
class Drive:
    """The stretches of a path that are driven in reverse, and the body's outline along it."""

    reverse: list[Floats]
    bodies: list[Floats]

    @classmethod
    def of(cls, poses: Floats, corners: Floats) -> "Drive":
        """A body is drawn at each change of gear, and evenly between those."""
        outline, parts, shown = Outline(corners), stretches(poses), [poses[:1]]
        size = max(float(np.ptp(corners[:, 0])), 1.0)
        spacing = max(1.4 * size, _travel(poses, size)[-1] / MOST_BODIES)
        for _, part in parts:
            travel = _travel(part, size)
            marks = np.linspace(0, travel[-1], max(round(travel[-1] / spacing), 1) + 1)[1:]
            shown.append(part[np.searchsorted(travel, marks)])
        # A chevron from the middle to the two sides of the front shows which way each one faces.
        (back, right), (front, left) = corners.min(axis=0), corners.max(axis=0)
        middle, arm = (left + right) / 2, min(front - back, left - right) / 5
        chevron = np.array([(-2, 1), (-1, 0), (-2, -1)]) * arm + (front, middle)
        bodies = [np.vstack([body, body[:1]]) for body in outline.at(np.vstack(shown))]
        bodies += list(Outline(chevron).at(np.vstack(shown)))
        return cls([part[:, :2] for gear, part in parts if gear < 0], bodies)


def arcs(tree: Tree, rows: slice | list[int]) -> Floats:
    """The points along the arc that leads to each of these closings, N×`ARC_POINTS`×2."""
    ends, starts = tree.poses[rows], tree.poses[tree.parents[rows]]
    turns, shares = wrapped(ends[:, 2:] - starts[:, 2:]), np.linspace(0, 1, ARC_POINTS)
    chords = (ends - starts)[:, :2] @ (1, 1j)
    along = shares * np.sinc(turns * shares / (2 * np.pi)) / np.sinc(turns / (2 * np.pi))
    points = chords[:, None] * along * np.exp(0.5j * turns * (shares - 1))
    return np.asarray(starts[:, None, :2] + np.stack([points.real, points.imag], axis=-1))


def branch(tree: Tree, step: int) -> Floats:
    """The points from a root to the pose that was closed at this step."""
    rows = [step - 1] if step else []
    while rows and tree.parents[rows[-1]] != rows[-1]:
        rows.append(int(tree.parents[rows[-1]]))
    return arcs(tree, rows[::-1]).reshape(-1, 2)


def _travel(poses: Floats, size: float) -> Floats:
    """How far the body has moved at each pose, counting its turns."""
    dx, dy, turns = np.diff(poses, axis=0).T
    return np.append(0, np.cumsum(np.hypot(dx, dy) + size / 2 * abs(wrapped(turns))))

"""Getting back onto an earlier path, so that a manoeuvre which is half done gets finished."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from grid_planner.grid import Floats
from grid_planner.kernels import FREE_GEAR, Course, Vehicle
from grid_planner.path.vehicle.poses import gears, offsets, wrapped
from grid_planner.search.pose_searcher import PoseSearcher

MOST_CUSPS = 3  # The old moves are repeated through so many changes of gear before rejoining.
LOOKAHEADS = 0, 1, 2, 3, 5, 8, 13, 21  # Steps ahead at which the old path may be rejoined.
SPANS = 4, 7, 3  # Of shortcuts: too short to cross to another side of an obstacle.
MOST_MISALIGNED = 0.1  # Radians by which a last approach may miss the goal's heading.


@dataclass(frozen=True, eq=False)
class Remainder:
    """What is left of an earlier path, from its pose nearest to the vehicle, and the gear there."""

    poses: Floats
    gear: int
    cost: float
    is_clear: bool

    @classmethod
    def of(cls, searcher: PoseSearcher, old: Floats, start: Floats) -> "Remainder":
        apart = offsets(old, start, searcher.step)
        poses, vehicle = old[np.argmax(apart <= apart.min() + 1e-6) :], searcher.vehicle()
        gear = int(gears(poses[:2])[0]) if len(poses) > 1 else FREE_GEAR
        return cls(poses, gear, Course.through(vehicle, poses).cost, vehicle.can_drive(poses))


def rejoin(searcher: PoseSearcher, start: Floats, rest: Remainder) -> Course | None:
    """The cheapest clear course from a pose onto the rest of a path, and along that to its end.

    Near a change of gear there is no room to steer out an error. So the old moves may be made from
    where the vehicle really is, and the path be rejoined after the change.
    """
    vehicle, old = searcher.vehicle(), rest.poses
    to_go = rest.cost - Course.through(vehicle, old).costs()
    steps = np.append(gears(old), FREE_GEAR)
    best, least = None, math.inf
    for lead, passed in _leads(vehicle, start, rest):
        so_far = Course.through(vehicle, lead, rest.gear).cost
        gear = int(steps[passed - 1]) if passed else rest.gear
        ahead = {
            min(passed + 1 + round(count * searcher.step), len(old) - 1) for count in LOOKAHEADS
        }
        for index in sorted(ahead):
            link = Course.joining(
                vehicle, tuple(lead[-1]), tuple(old[index]), gear, int(steps[index])
            )
            if link and (cost := so_far + link[1] + to_go[index]) < least:
                best, least = (lead, link[0], index), cost
    if best is None:
        return None
    lead, curve, index = best
    poses = np.vstack([lead[:-1], curve.poses(), old[index + 1 :]])
    if not vehicle.can_drive(poses):
        return None
    course = Course.through(vehicle, poses, rest.gear)
    for span in SPANS if searcher.settings.smooth else ():
        course = course.shortened(span, False, False)
    return course


def carry_on(searcher: PoseSearcher, start: Floats, rest: Remainder, goal: Floats) -> Course | None:
    """The old moves from where the vehicle is, if they are clear and end within the tolerance.

    On its last arc a car cannot steer out even a slight error, except by manoeuvring again.
    """
    if not searcher.radius:
        return None
    vehicle, poses = searcher.vehicle(), _carried(rest.poses, start)
    reach = searcher.settings.tolerance / searcher.costmap.grid.resolution
    misses = math.dist(poses[-1, :2], goal[:2]) > reach
    misses |= bool((abs(wrapped(poses[-1, 2] - goal[2:])) > MOST_MISALIGNED).any())
    if misses or not vehicle.can_drive(poses):
        return None
    return Course.through(vehicle, poses, rest.gear)


def _leads(vehicle: Vehicle, start: Floats, rest: Remainder) -> Iterator[tuple[Floats, int]]:
    """No move at all, and the old moves up to each change of gear; with how many those are."""
    yield start[None], 0
    for cusp in np.flatnonzero(np.diff(gears(rest.poses)))[:MOST_CUSPS].tolist():
        lead = _carried(rest.poses[: cusp + 2], start)
        if not vehicle.can_drive(lead):
            return
        yield lead, cusp + 1


def _carried(poses: Floats, start: Floats) -> Floats:
    """A path, moved as a whole so that it begins at `start`."""
    turn = start[2] - poses[0, 2]
    points = (poses[:, :2] - poses[0, :2]) @ (1, 1j) * np.exp(1j * turn)
    return np.column_stack([start[0] + points.real, start[1] + points.imag, poses[:, 2] + turn])

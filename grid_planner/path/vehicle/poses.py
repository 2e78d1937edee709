"""Measuring along a vehicle's path. Any unit of length will do."""

import numpy as np

from grid_planner.grid import Floats, Ints


def wrapped(angles: Floats) -> Floats:
    """The same directions, from -pi to pi."""
    return np.asarray(angles - 2 * np.pi * np.rint(angles / (2 * np.pi)))


def gears(poses: Floats) -> Ints:
    """For each step: 1 forward, -1 in reverse and 0 for a turn on the spot."""
    (dx, dy), yaws = np.diff(poses[:, :2], axis=0).T, poses[:-1, 2]
    ahead = dx * np.cos(yaws) + dy * np.sin(yaws)
    return np.asarray(np.sign(ahead) * (abs(ahead) > 1e-9), np.intp)


def stretches(poses: Floats) -> list[tuple[int, Floats]]:
    """The path cut wherever the gear changes: each gear with its poses, which share their ends."""
    steps = gears(poses)
    cuts = [0, *(np.flatnonzero(np.diff(steps)) + 1).tolist(), len(steps)]
    return [
        (int(steps[first]), poses[first : last + 1])
        for first, last in zip(cuts, cuts[1:] if len(steps) else [], strict=False)
    ]


def offsets(poses: Floats, pose: Floats, reach: float) -> Floats:
    """How far a body that extends to `reach` is from each pose. With no yaw, only places count."""
    apart: Floats = np.hypot(poses[:, 0] - pose[0], poses[:, 1] - pose[1])
    return apart + reach * abs(wrapped(poses[:, 2] - pose[2])) if len(pose) > 2 else apart

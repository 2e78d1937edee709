"""Judges of a vehicle's path that share no code with the planner: clipping and plain kinematics.

Lengths are in cell lengths. A body is N×2 corners, or the radius of a disc.
"""

import numpy as np
from scipy import ndimage
from scipy.spatial import cKDTree

TOUCH = 1e-6


def wrapped(angles):
    return (angles + np.pi) % (2 * np.pi) - np.pi


def in_cells(grid, poses):
    """Poses in the map's frame, as seen from the grid's origin."""
    x, y, yaw = grid.origin
    points = (poses[:, 0] - x + 1j * (poses[:, 1] - y)) * np.exp(-1j * yaw) / grid.resolution
    return np.column_stack([points.real, points.imag, poses[:, 2] - yaw])


def between(poses, count, arcs=True):
    """The poses with more between each two: along the arc that joins them, or along the chord."""
    points, turns = poses[:, 0] + 1j * poses[:, 1], wrapped(np.diff(poses[:, 2]))[:, None]
    shares = np.arange(count) / count
    along = shares + 0j
    if arcs:
        along = shares * np.sinc(turns * shares / (2 * np.pi)) / np.sinc(turns / (2 * np.pi))
        along = along * np.exp(0.5j * turns * (shares - 1))
    points = (points[:-1, None] + np.diff(points)[:, None] * along).ravel()
    yaws = (poses[:-1, 2:] + turns * shares).ravel()
    return np.vstack([np.column_stack([points.real, points.imag, yaws]), poses[-1:]])


class Walls:
    """The squares of a mask `[row, column]`, and with `edge` all that lies off it."""

    def __init__(self, solid, body, edge=False):
        self.disc = np.isscalar(body)
        self.body = body if self.disc else np.asarray(body, float) @ (1, 1j)
        self.reach = np.max(np.abs(self.body))
        pad = int(self.reach) + 2
        solid = np.pad(solid, pad, constant_values=edge)
        # A body that is deeper than this in an obstacle has passed through the cells that are kept.
        solid &= ~ndimage.minimum_filter(solid, 2 * pad + 1, mode="constant") | (solid.size < 1e5)
        self.centres = np.argwhere(solid)[:, ::-1] + 0.5 - pad
        self.tree = cKDTree(self.centres)

    def overlaps(self, poses, slack=TOUCH):
        """For each pose, whether the body enters a square by more than `slack`."""
        near = cKDTree(poses[:, :2]).sparse_distance_matrix(
            self.tree, self.reach + 0.75, output_type="ndarray"
        )
        pose = near["i"]
        origins = (poses[pose, :2] - self.centres[near["j"]]) @ (1, 1j)
        if self.disc:
            x, y = abs(origins.real) - 0.5, abs(origins.imag) - 0.5
            hit = (
                np.hypot(x.clip(0), y.clip(0)) + np.maximum(x, y).clip(None, 0) < self.body - slack
            )
        else:
            heading = np.exp(1j * poses[pose, 2])
            seen, body = -origins / heading, self.body
            close = (seen.real > body.real.min() - 1) & (seen.real < body.real.max() + 1)
            close &= (seen.imag > body.imag.min() - 1) & (seen.imag < body.imag.max() + 1)
            pose = pose[close]
            hit = _polygons_enter(origins[close, None] + heading[close, None] * body, 0.5 - slack)
        return np.bincount(pose[hit], minlength=len(poses)) > 0

    def is_clear(self, poses, count=8):
        """Whether the body stays clear, whichever way it is taken from each pose to the next."""
        return not any(self.overlaps(between(poses, count, arcs)).any() for arcs in (True, False))


def _polygons_enter(corners, half):
    """Whether each row of complex corners enters the square around 0, by clipping and winding."""
    ends = np.roll(corners, -1, axis=1)
    low, high = np.zeros(corners.shape), np.ones(corners.shape)
    for axis in (np.real, np.imag):
        start, span = axis(corners), axis(ends - corners)
        span = np.where(span == 0, 1e-300, span)
        with np.errstate(over="ignore"):
            near, far = (-half - start) / span, (half - start) / span
        low, high = np.maximum(low, np.minimum(near, far)), np.minimum(high, np.maximum(near, far))
    winding = np.angle(ends * corners.conj()).sum(axis=1)
    return (low < high).any(axis=1) | (abs(winding) > np.pi)


def moves(poses):
    """Each step's length ahead (negative in reverse), its slide to the side, and its turn."""
    turns = wrapped(np.diff(poses[:, 2]))
    steps = np.diff(poses[:, 0] + 1j * poses[:, 1]) * np.exp(-1j * (poses[:-1, 2] + turns / 2))
    return steps.real / np.sinc(turns / (2 * np.pi)), steps.imag, turns


def faults(poses, radius, reverses):
    """What a vehicle with this turning radius could not drive, in words."""
    lengths, slides, turns = moves(poses)
    found = {
        "slides sideways": abs(slides) > 1e-6,
        "bends too tightly": abs(turns) * radius > abs(lengths) + 1e-6,
        "reverses": (lengths < -1e-6) & (not reverses),
        "has poses over a cell apart": abs(lengths) > 1 + 1e-6,
        "has poses over 10° apart": abs(turns) > np.radians(10),
        "repeats a pose": (lengths == 0) & (turns == 0),
    }
    return [f"{fault} at {np.argmax(where)}" for fault, where in found.items() if where.any()]


def reversals(poses):
    """How often the direction of travel changes."""
    lengths = moves(poses)[0]
    return int(np.count_nonzero(np.diff(np.sign(lengths[abs(lengths) > 1e-6]))))

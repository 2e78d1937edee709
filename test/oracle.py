"""Judges that share no code with the planner: scipy's graph search and plain geometry."""

import math
from itertools import pairwise

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph

BLOCKED = 253


def model_costs(data, resolution, settings):
    """The cost model, straight from its description. Blocked cells are 253."""
    obstacles = data >= settings.occupied_threshold
    costs = np.where(
        data < 0, 252 if settings.allow_unknown else BLOCKED, 252 * data.astype(int) // 100
    )
    if obstacles.any():
        d = ndimage.distance_transform_edt(~obstacles) * resolution
        falloff = np.floor(
            252 * np.exp(-settings.cost_scaling_factor * (d - settings.robot_radius).clip(0))
        )
        costs = np.maximum(costs, np.where(d <= settings.inflation_radius + 1e-9, falloff, 0))
        costs[d <= settings.robot_radius + 1e-9] = BLOCKED
    return costs.astype(int)


def distances(costs, start, multiplier=2.0, connectivity=8, count_steps=False):
    """The least cost `[row, column]` from a (column, row) cell, by scipy's Dijkstra."""
    height, width = costs.shape
    free = np.pad(costs < BLOCKED, 1)
    rows, columns = np.nonzero(costs < BLOCKED)
    edges = []
    for dx, dy in [(1, 0), (0, 1), (1, 1), (-1, 1)][: connectivity // 2]:
        legal = free[rows + 1 + dy, columns + 1 + dx]
        legal &= free[rows + 1, columns + 1 + dx] & free[rows + 1 + dy, columns + 1]
        y, x = rows[legal], columns[legal]
        both = costs[y, x].astype(float) + costs[y + dy, x + dx]
        weights = math.hypot(dx, dy) * (1 + multiplier * both / 504)
        edges.append((weights, y * width + x, (y + dy) * width + x + dx))
    weights, sources, targets = map(np.concatenate, zip(*edges, strict=True))
    ends = sources.astype(np.int32), targets.astype(np.int32)
    graph = sparse.csr_matrix((weights, ends), shape=(costs.size, costs.size))
    source = start[1] * width + start[0]
    return csgraph.dijkstra(graph, False, source, unweighted=count_steps).reshape(height, width)


def walk_cost(costs, cells, multiplier=2.0, connectivity=8):
    """The cost of a path of cells, which must take legal steps only."""
    (x0, y0), (x1, y1) = cells[:-1].T, cells[1:].T
    dx, dy = abs(x1 - x0), abs(y1 - y0)
    assert (np.maximum(dx, dy) == 1).all()
    assert connectivity == 8 or (dx + dy == 1).all()
    assert all((costs[y, x] < BLOCKED).all() for x in (x0, x1) for y in (y0, y1))
    both = costs[y0, x0].astype(float) + costs[y1, x1]
    return float((np.hypot(dx, dy) * (1 + multiplier * both / 504)).sum())


def inside(a, b, cells, margin=0.0):
    """The share of segment a-b inside each (column, row) square grown by `margin`; < 0 if none."""
    low, high = np.zeros(len(cells)), np.ones(len(cells))
    for axis in range(2):
        near, far = cells[:, axis] - margin - a[axis], cells[:, axis] + 1 + margin - a[axis]
        span = b[axis] - a[axis]
        if abs(span) < 1e-12:
            high = np.where((near <= 0) & (far > 0), high, -1)
        else:
            low = np.maximum(low, np.minimum(near / span, far / span))
            high = np.minimum(high, np.maximum(near / span, far / span))
    return high - low


def touches(points, mask):
    """Whether a polyline in cell lengths enters a cell of the mask, or slips between two."""
    cells = np.argwhere(mask)[:, ::-1]
    pinches = (mask[:-1, :-1] & mask[1:, 1:]) | (mask[:-1, 1:] & mask[1:, :-1])
    corners = np.argwhere(pinches)[:, ::-1] + 1
    for end in (points[0], points[-1]):
        corners = corners[np.hypot(*(corners - end).T) > 1e-5]
    return any(
        (inside(a, b, cells, -1e-7) > 0).any()
        or (inside(a, b, corners - 0.5, 1e-6 - 0.5) >= 0).any()
        for a, b in pairwise(points)
    )


def line_integral(points, costs, multiplier=2.0):
    """The cost of a polyline in cell lengths: each cell's weight times the length inside it."""
    total = 0.0
    for a, b in pairwise(points):
        low, high = np.minimum(a, b).astype(int), np.maximum(a, b).astype(int)
        cells = low + np.argwhere(np.ones(high - low + 1))
        weights = 1 + multiplier * costs[cells[:, 1], cells[:, 0]].astype(float) / 252
        total += math.dist(a, b) * (inside(a, b, cells).clip(0) * weights).sum()
    return total


def gaps(points, cells):
    """The distance from a polyline to each (column, row) square, by sampling."""
    shares = np.linspace(0, 1, 101)[:, None, None]
    samples = (points[:-1] + shares * (points[1:] - points[:-1])).reshape(-1, 1, 2)
    samples = np.vstack([samples, points[-1:, None]])
    return np.linalg.norm((abs(samples - cells - 0.5) - 0.5).clip(0), axis=2).min(axis=0)


def turning(points):
    """The total turn of a polyline in radians."""
    dx, dy = np.diff(points[:, :2], axis=0).T
    return float(abs(np.diff(np.unwrap(np.arctan2(dy, dx)))).sum())

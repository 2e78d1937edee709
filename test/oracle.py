"""Judges that share no code with the planner: scipy's graph search and plain geometry."""

import math
from itertools import pairwise

import numpy as np
from scipy import ndimage, signal, sparse
from scipy.sparse import csgraph

BLOCKED = 253


def under_disc(solid, radius, beyond=False):
    """The cells at whose centres a disc overlaps a solid square. `beyond` lies off the map."""
    reach = math.ceil(radius)
    apart = (abs(np.arange(-reach, reach + 1)) - 0.5).clip(0)
    disc = np.hypot(apart, apart[:, None]) < max(radius - 1e-9, 1e-9)
    padded = np.pad(solid, reach, constant_values=beyond).astype(float)
    return signal.fftconvolve(padded, disc, "valid") > 0.5


def model_costs(data, resolution, settings):
    """The cost model, straight from its description. Blocked cells are 253."""
    obstacles = data >= (1 if data.max() == 1 else settings.occupied_threshold)
    costs = 252 * data.astype(int).clip(0) // 100
    if obstacles.any():
        d = ndimage.distance_transform_edt(~obstacles) * resolution
        falloff = np.floor(
            252 * np.exp(-settings.cost_scaling_factor * (d - settings.robot_radius).clip(0))
        )
        costs = np.maximum(costs, np.where(d <= settings.inflation_radius + 1e-9, falloff, 0))
    radius = settings.robot_radius / resolution
    costs[under_disc(data < 0, radius, beyond=True)] = 252 if settings.allow_unknown else BLOCKED
    costs[under_disc(obstacles, radius)] = BLOCKED
    return costs.astype(int)


def weights(planner, sees_cost=True):
    """What a cell length of each cell's ground costs; infinite where it is blocked."""
    costs, settings = planner.costmap.costs, planner.settings
    result = 1 + sees_cost * settings.cost_travel_multiplier * (costs / 252)
    if sees_cost and settings.map_type == "occupancy":
        result[planner.grid.data < 0] = settings.unknown_cost
    return np.where(costs < BLOCKED, result, np.inf)


def distances(ground, start, connectivity=8, count_steps=False):
    """The least cost `[row, column]` from a (column, row) cell, over `weights`, by scipy."""
    height, width = ground.shape
    free = np.pad(np.isfinite(ground), 1)
    rows, columns = np.nonzero(np.isfinite(ground))
    edges = []
    for dx, dy in [(1, 0), (0, 1), (1, 1), (-1, 1)][: connectivity // 2]:
        legal = free[rows + 1 + dy, columns + 1 + dx]
        legal &= free[rows + 1, columns + 1 + dx] & free[rows + 1 + dy, columns + 1]
        y, x = rows[legal], columns[legal]
        steps = math.hypot(dx, dy) * (ground[y, x] + ground[y + dy, x + dx]) / 2
        edges.append((steps, y * width + x, (y + dy) * width + x + dx))
    steps, sources, targets = map(np.concatenate, zip(*edges, strict=True))
    ends = sources.astype(np.int32), targets.astype(np.int32)
    graph = sparse.csr_matrix((steps, ends), shape=(ground.size, ground.size))
    source = start[1] * width + start[0]
    return csgraph.dijkstra(graph, False, source, unweighted=count_steps).reshape(height, width)


def walk_cost(ground, cells, connectivity=8):
    """The cost of a path of cells, which must take legal steps only."""
    (x0, y0), (x1, y1) = cells[:-1].T, cells[1:].T
    dx, dy = abs(x1 - x0), abs(y1 - y0)
    assert (np.maximum(dx, dy) == 1).all()
    assert connectivity == 8 or (dx + dy == 1).all()
    assert all(np.isfinite(ground[y, x]).all() for x in (x0, x1) for y in (y0, y1))
    return float((np.hypot(dx, dy) * (ground[y0, x0] + ground[y1, x1]) / 2).sum())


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


def line_integral(points, ground):
    """The cost of a polyline in cell lengths: each cell's weight times the length inside it."""
    total = 0.0
    for a, b in pairwise(points):
        low, high = np.minimum(a, b).astype(int), np.maximum(a, b).astype(int)
        cells = low + np.argwhere(np.ones(high - low + 1))
        shares, crossed = inside(a, b, cells), ground[cells[:, 1], cells[:, 0]]
        total += math.dist(a, b) * (shares * crossed)[shares > 1e-9].sum()
    return total


def gaps(points, cells):
    """The distance from a polyline to each (column, row) square, by sampling."""
    shares = np.linspace(0, 1, 101)[:, None, None]
    samples = (points[:-1] + shares * (points[1:] - points[:-1])).reshape(-1, 1, 2)
    samples = np.vstack([samples, points[-1:, None]])
    return np.linalg.norm((abs(samples - cells - 0.5) - 0.5).clip(0), axis=2).min(axis=0)


def clearances(points, solid, limit, edges=False):
    """For each segment of a polyline in cell lengths, its exact distance to the nearest square.

    It is at most `limit`. With `edges`, all beyond the map is solid too.
    """
    points = np.vstack([points, points]) if len(points) == 1 else np.asarray(points)
    result = np.full(len(points) - 1, float(limit))
    for number, (a, b) in enumerate(pairwise(points)):
        low = np.maximum(np.minimum(a, b) - limit - 1, 0).astype(int)
        high = (np.maximum(a, b) + limit + 2).astype(int)
        cells = np.argwhere(solid[low[1] : high[1], low[0] : high[0]])[:, ::-1] + low
        # Two convex shapes that do not meet are nearest at a vertex of one of them.
        corners = (cells[:, None] + [(0, 0), (0, 1), (1, 0), (1, 1)]).reshape(-1, 2)
        along = ((corners - a) @ (b - a) / max((b - a) @ (b - a), 1e-30)).clip(0, 1)
        gaps = [np.hypot(*(a + along[:, None] * (b - a) - corners).T)]
        gaps += [np.hypot(*(abs(end - cells - 0.5) - 0.5).clip(0).T) for end in (a, b)]
        gaps += [[0] * int((inside(a, b, cells) > 0).any()), [limit]]
        gaps += [[*a, *b, *(solid.shape[::-1] - a), *(solid.shape[::-1] - b)]] if edges else []
        result[number] = np.concatenate(gaps).min()
    return result


def room(planner, points, limit=None):
    """`clearances` in metres of a path in metres, to all that the planner's robot must stay off."""
    grid, settings = planner.grid, planner.settings
    solid = grid.data >= (1 if grid.data.max() == 1 else settings.occupied_threshold)
    solid |= (grid.data < 0) & (not settings.allow_unknown)
    limit = (limit or settings.robot_radius) / grid.resolution
    cells = grid.to_cells(np.asarray(points)[:, :2])
    return clearances(cells, solid, limit, not settings.allow_unknown) * grid.resolution


def winding(loop, point):
    """How often a closed polyline goes round a point."""
    dx, dy = (np.vstack([loop, loop[:1]])[:, :2] - point).T
    return round((np.unwrap(np.arctan2(dy, dx))[-1] - np.arctan2(dy[0], dx[0])) / (2 * np.pi))


def turning(points):
    """The total turn of a polyline in radians."""
    dx, dy = np.diff(points[:, :2], axis=0).T
    return float(abs(np.diff(np.unwrap(np.arctan2(dy, dx)))).sum())

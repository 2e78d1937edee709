"""A world of boxes (x0, y0, x1, y1), with a lidar and clearances by exact geometry."""

import numpy as np

from grid_planner import Grid


def walls_around(width, height, thickness=0.2):
    t = thickness
    return [
        (0, 0, width, t),
        (0, height - t, width, height),
        (0, 0, t, height),
        (width - t, 0, width, height),
    ]


def drawn(boxes, width, height, resolution=0.05, origin=(0, 0)):
    """A map, in metres, of the cells whose centres lie in a box."""
    x, y = (
        start + (np.arange(round(size / resolution)) + 0.5) * resolution
        for start, size in zip(origin, (width, height), strict=True)
    )
    data = np.zeros((len(y), len(x)), np.int8)
    for x0, y0, x1, y1 in boxes:
        data[np.ix_((y > y0) & (y < y1), (x > x0) & (x < x1))] = 100
    return Grid(data, resolution, origin)


def ranges(boxes, x, y, bearings, range_max=12.0):
    """From one position, or from one for each bearing."""
    found = np.full(len(bearings), np.inf)
    dx, dy = np.cos(bearings) + 1e-300, np.sin(bearings) + 1e-300
    for x0, y0, x1, y1 in boxes:
        across = np.sort([(x0 - x) / dx, (x1 - x) / dx], axis=0)
        up = np.sort([(y0 - y) / dy, (y1 - y) / dy], axis=0)
        enters, leaves = np.maximum(across[0], up[0]), np.minimum(across[1], up[1])
        found = np.where((enters <= leaves) & (enters > 0), np.minimum(found, enters), found)
    return np.where(found > range_max, np.inf, found)


def clearance(boxes, points):
    """The least distance from a polyline to the boxes, measured every millimetre or so."""
    points = np.asarray(points)[:, :2]
    steps = np.linspace(0, 1, 50)[:, None, None]
    x, y = np.vstack([points, *(points[:-1] + steps * np.diff(points, axis=0))]).T
    return min(
        np.hypot(np.maximum(x0 - x, x - x1).clip(0), np.maximum(y0 - y, y - y1).clip(0)).min()
        for x0, y0, x1, y1 in boxes
    )

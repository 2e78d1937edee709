"""Maps of the project's own: a floor plan, random walls, mazes and forests."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from grid_planner.grid import FREE, OCCUPIED, Grid

# Places on the floor plan, in metres.
LOBBY, WORKSHOP, OFFICE = (1.5, 1.5), (14.5, 8.5), (2.0, 8.6)
ENTRANCE = 1.5, 2.6  # Of the car park.


def floor_plan() -> Grid:
    """A 16 m by 10 m building at 5 cm per cell: rooms off a corridor, with furniture."""
    data = np.full((200, 320), FREE, np.int8)
    paint = partial(_paint, data)
    outer = (0, 0, 16, 0.15), (0, 9.85, 16, 10), (0, 0, 0.15, 10), (15.85, 0, 16, 10)
    corridor = (0, 3.9, 11, 4.05), (0, 5.95, 11, 6.1)
    partitions = (4.5, 0, 4.65, 4), (5.5, 6, 5.65, 10), (11, 0, 11.15, 10)
    paint(OCCUPIED, *outer, *corridor, *partitions)
    corridor_doors = (
        (2.9, 3.9, 4, 4.05),
        (8.6, 3.9, 9.7, 4.05),
        (1, 5.95, 2.1, 6.1),
        (6.4, 5.95, 7.5, 6.1),
    )
    room_doors = (
        (4.5, 0.7, 4.65, 1.8),
        (11, 4.4, 11.15, 5.6),
        (11, 1, 11.15, 2.1),
        (11, 8.2, 11.15, 9.3),
    )
    paint(FREE, *corridor_doors, *room_doors)
    desks = (0.15, 2.7, 1.7, 3.3), (3, 7.4, 4.4, 8.4), (6.4, 1.6, 9, 2.5), (8.2, 7.1, 9.4, 8.7)
    shelves = (12.4, 2.6, 15.85, 3.1), (12.4, 6.3, 14.6, 6.8), (12.4, 4.4, 12.9, 6.8)
    paint(OCCUPIED, *desks, *shelves)
    return Grid(data, 0.05)


def car_park() -> Grid:
    """16 m by 10 m at 5 cm per cell, for vehicles of about 1.0 m by 0.6 m.

    It has gaps along a kerb, bays side by side, a narrow dead end and a shed with a narrow door.
    """
    data = np.pad(np.full((194, 314), FREE, np.int8), 3, constant_values=OCCUPIED)
    along_kerb = [(x, 0.3, x + 1.05, 0.9) for x in (0.6, 2, 3.4, 6.3, 7.7, 10.9, 12.3, 13.7)]
    in_bays = [(x, 4.45, x + 0.6, 5.5) for x in (2.5, 3.5, 5.5, 6.5, 7.5, 9.5)]
    in_bays += [(x, 5.75, x + 0.6, 6.8) for x in (2.5, 4.5, 5.5, 7.5, 8.5, 9.5)]
    divider, dead_end = (2.3, 5.55, 10.3, 5.7), (12, 7.4, 16, 7.55)
    shed = (12, 3.2, 12.15, 5), (12, 5.85, 12.15, 7.4), (12, 3.2, 16, 3.35)
    _paint(data, OCCUPIED, *along_kerb, *in_bays, divider, dead_end, *shed)
    return Grid(data, 0.05)


def _paint(data: NDArray[np.int8], value: int, *boxes: tuple[float, float, float, float]) -> None:
    """Fill boxes (x0, y0, x1, y1) that are given in metres, at 5 cm per cell."""
    for box in boxes:
        x0, y0, x1, y1 = (round(metres * 20) for metres in box)
        data[y0:y1, x0:x1] = value


def random_walls(size: int, share: float, seed: int) -> Grid:
    """A square of 1 m cells, of which `share` are walls. Two opposite corners stay free."""
    cells = np.full(size * size, FREE, np.int8)
    count = min(round(share * cells.size), cells.size - 2)
    cells[1 + np.random.default_rng(seed).choice(cells.size - 2, count, replace=False)] = OCCUPIED
    return Grid(cells.reshape(size, size))


def maze(size: int, seed: int) -> Grid:
    """A square maze of 1 m cells, carved depth first. An even size is rounded up."""
    size |= 1
    rng = np.random.default_rng(seed)
    data = np.full((size, size), OCCUPIED, np.int8)
    data[0, 0] = FREE
    trail = [(0, 0)]
    while trail:
        y, x = trail[-1]
        beside = ((y + 2, x), (y - 2, x), (y, x + 2), (y, x - 2))
        solid = [room for room in beside if min(room) >= 0 and max(room) < size and data[room]]
        if not solid:
            trail.pop()
            continue
        room = solid[rng.integers(len(solid))]
        data[room] = data[(y + room[0]) // 2, (x + room[1]) // 2] = FREE
        trail.append(room)
    return Grid(data)


def forest(size: int, seed: int) -> Grid:
    """A square of 1 m cells with no walls. Half is woods, which cost most at their heart."""
    rng = np.random.default_rng(seed)
    # Random heights a few cells apart, each spread over its surroundings.
    knots = np.linspace(0, size, 4 + size // 6)
    spread = np.exp(-(((np.arange(size)[:, None] - knots) / knots[1]) ** 2))
    heights = spread @ rng.normal(size=(len(knots), len(knots))) @ spread.T
    edges = np.quantile(heights, [0.5, 0.65, 0.85])
    terrain = np.array([1, 3, 5, 9]).take(np.digitize(heights, edges))
    return Grid(np.full((size, size), FREE, np.int8), terrain=terrain)

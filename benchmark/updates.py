"""New and changed maps, and how the times grow with a map's size."""

import itertools

from scipy import ndimage

from benchmark import maps
from benchmark.measure import best, figure, once, peak_megabytes, print_table
from grid_planner import Grid, Planner

SHORT = (0.5, 0.5), (1.0, 0.8)  # Metres, in a corner that `maps.boxes` leaves free.


def run(suite):
    square = [case for case in suite.robot if case.grid.data.shape == (2000, 2000)]
    case = (
        square[0]
        if square
        else maps.Case("boxes", grid := maps.boxes(2000), maps.pairs(grid, 10, 0))
    )
    grid, queries = case.grid, case.grid.centres(case.queries[:10])
    changed = Grid(grid.data.copy(), grid.resolution, grid.origin)
    changed.data[900:1100, 900:1100] = 0
    planner, turns = Planner(grid), itertools.cycle([changed, grid])

    def first_plans():
        for query in queries:
            Planner(grid).plan(*query)

    def next_plans():
        for query in queries:
            planner.update(next(turns))
            planner.plan(*query)

    scipy = best(lambda: ndimage.distance_transform_edt(grid.data < 65))
    first, again = (best(job) / len(queries) for job in (first_plans, next_plans))
    rows = [
        ["scipy's `distance_transform_edt`", scipy, "", "", ""],
        [
            "a new map to its first plan",
            first,
            f"**{figure(first / scipy)}** of scipy's",
            "0.5",
            peak_megabytes(first_plans),
        ],
        [
            "1 % changed to the next plan",
            again,
            f"**{figure(again / first)}** of the line above",
            "0.2",
            peak_megabytes(next_plans),
        ],
    ]
    print_table(
        f"Map intake on {case.name}, 2000×2000",
        ["work", "ms", "share", "target", "peak (MB)"],
        rows,
    )
    headers = (
        "map",
        "new map (ms)",
        "one cell changed (ms)",
        "short plan (ms)",
        "long plan (ms)",
        "peak (bytes per cell)",
    )
    print_table("Growth", headers, map(growth, (300, 1000, 3000, 10_000)))


def growth(size):
    grid, made = maps.boxes(size), []
    grid.data[-30:, :] = grid.data[:, :30] = 0
    grid.data[-30:, -30:] = 0
    far = (size * 0.05 - 0.5,) * 2
    memory = peak_megabytes(lambda: Planner(grid).plan(*SHORT)) * 1e6 / size**2
    new = once(lambda: made.append(Planner(grid)))
    planner = made[0]

    def toggle():
        grid.data[size // 2, size // 2] ^= 100
        planner.update(grid)

    update = best(toggle, 4)
    short, long = (
        best(lambda: planner.plan(*SHORT), 20),
        best(lambda: planner.plan(SHORT[0], far), 2),
    )
    return f"{size}×{size}", new, update, short, long, memory

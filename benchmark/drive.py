"""A robot's cycle on a map that changes all the time: take in the change, and plan again."""

import time
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from benchmark import maps
from benchmark.measure import figure, geometric_mean, print_table
from benchmark.peers import pyastar
from benchmark.vehicles import COMMON, VEHICLES
from grid_planner import Grid, Planner, PlanningError

ROUTES, CYCLES = 5, 30
SHORTEST, STEP, BOX = 10.0, 0.5, 0.3  # Metres.
COSTMAP = {"map_type": "costmap", "allow_unknown": False}


class Cycle(NamedTuple):
    costmap: Grid
    start: np.ndarray
    goal: np.ndarray


def run(suite):
    ours, peer = zip(*(time_drives(case, suite.seed) for case in suite.robot), strict=True)
    speed = geometric_mean(np.divide(peer, np.sum(ours, axis=1)))
    print_table(
        "A drive: ms per cycle",
        ["work", *(case.name for case in suite.robot), "speed", "target"],
        [
            ["pyastar2d's search", *peer, "**1×**", ""],
            ["`update` and `plan`", *np.sum(ours, axis=1), f"**{figure(speed)}×**", "10×"],
            ["of which `update`", *np.transpose(ours)[0], "", ""],
        ],
    )
    headers = "map", *(f"{name} (ms)" for name in VEHICLES)
    rows = (
        [case.name, *(time_vehicle(case, kind) for kind in VEHICLES.values())]
        for case in suite.robot
    )
    print_table("A drive with `hybrid_astar`: patches and `plan`", headers, rows)
    headers = (
        "map",
        "`patch` (ms)",
        "`patch` and `plan` (ms)",
        "the same for a car",
        "first `patch` (ms)",
    )
    print_table("A cycle with a patch", headers, map(patch_cycle, (300, 1000, 3000, 10_000)))


def boxes_near(rng, grid, position):
    """Three boxes, each 1 to 2.5 m from the robot on both axes, as (column, row, values)."""
    side = round(BOX / grid.resolution)
    places = position + rng.uniform(1, 2.5, (3, 2)) * rng.choice([-1, 1], (3, 2))
    corners = grid.to_cells(places).astype(int).clip(0, (grid.width - side, grid.height - side))
    return [(column, row, np.full((side, side), 100)) for column, row in corners.tolist()]


def drives(case, seed):
    """For each route, its cycles: the map as Nav2 would publish it, and where the robot is."""
    rng, grid = np.random.default_rng(seed), case.grid
    inflater = Planner(grid)
    clean = inflater.snapshot
    ends = [
        each for each in grid.centres(case.queries) if np.hypot(*np.diff(each.T).T[0]) >= SHORTEST
    ]
    for start, goal in ends[:ROUTES]:
        cycles, plan = [], None
        while len(cycles) <= CYCLES and np.hypot(*(goal - start)) > 2 * STEP:
            inflater.update(clean.grid)
            for box in boxes_near(rng, grid, start):
                inflater.patch(*box)
            values = np.where(grid.data < 0, np.int8(-1), inflater.costmap.to_occupancy())
            cycle = Cycle(Grid(values, grid.resolution, grid.origin), start, goal)
            try:
                plan = Planner(cycle.costmap, **COSTMAP).plan(start, goal, previous=plan)
            except PlanningError:
                continue  # A box has shut the way, so it is put elsewhere.
            if not plan.notes:  # The peer cannot leave a blocked cell.
                cycles.append(cycle)
            travelled = np.cumsum(np.hypot(*np.diff(plan.poses[:, :2], axis=0).T))
            start = plan.poses[min(np.searchsorted(travelled, STEP) + 1, len(travelled)), :2]
        yield cycles


def time_drive(planner, cycles):
    """Seconds for `update` and for `plan`, in all cycles but the first, whose map is prepared."""
    planner.update(cycles[0].costmap)
    planner.prepare()
    plan, seconds = planner.plan(cycles[0].start, cycles[0].goal), np.zeros(2)
    for costmap, start, goal in cycles[1:]:
        began = time.perf_counter()
        planner.update(costmap)
        updated = time.perf_counter()
        plan = planner.plan(start, goal, previous=plan)
        seconds += updated - began, time.perf_counter() - updated
    return seconds


def time_peer(cycles):
    seconds = 0.0
    for costmap, *ends in cycles[1:]:
        search = pyastar(Planner(costmap, **COSTMAP))
        cells = [tuple(cell) for cell in costmap.to_cells(ends).astype(int).tolist()]
        began = time.perf_counter()
        search(*cells)
        seconds += time.perf_counter() - began
    return seconds


def time_drives(case, seed):
    """Mean milliseconds per cycle: ours for `update` and for `plan`, and the peer's."""
    ours, peer, count = np.zeros(2), 0.0, 0
    planner = Planner(case.grid, **COSTMAP)
    for cycles in drives(case, seed):
        ours, peer, count = (
            ours + time_drive(planner, cycles),
            peer + time_peer(cycles),
            count + len(cycles) - 1,
        )
    return 1000 * ours / count, 1000 * peer / count


def time_vehicle(case, kind):
    """Mean milliseconds per cycle over three routes, failures included."""
    rng, grid, times = np.random.default_rng(0), case.grid, []
    for start, goal in grid.centres(case.queries[:3]):
        planner, plan, boxes = Planner(grid, **COMMON, **kind), None, []
        for _ in range(10):
            cleared = [(x, y, grid.data[y : y + len(box), x : x + len(box)]) for x, y, box in boxes]
            boxes, began = boxes_near(rng, grid, start[:2]), time.perf_counter()
            for patch in cleared + boxes:
                planner.patch(*patch)
            with suppress(PlanningError):
                plan = planner.plan(start, goal, previous=plan)
                start = plan.poses[min(round(STEP / grid.resolution), len(plan.poses) - 1)]
            times.append(time.perf_counter() - began)
    return 1000 * np.mean(times)


def patch_cycle(size):
    """The same 10 m route in one corner of ever larger maps, with a box that comes and goes."""
    grid = maps.boxes(size)
    grid.data[:280, :280] = 0
    disc, car = (time_patches(Planner(grid, **each)) for each in ({}, COMMON | VEHICLES["car"]))
    return f"{size}×{size}", *disc[10:].mean(axis=0), car[10:, 1].mean(), disc[0, 0]


def time_patches(planner):
    """For each cycle, the milliseconds for `patch`, and for that with `plan`."""
    plan, times = None, []
    for number in range(1, 301):
        began = time.perf_counter()
        planner.patch(60, 75, np.full((6, 6), 100 * (number % 2)))
        patched = time.perf_counter()
        plan = planner.plan((2, 2), (10, 8), previous=plan)
        times.append((patched - began, time.perf_counter() - began))
    return 1000 * np.array(times)

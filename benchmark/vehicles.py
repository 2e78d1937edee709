"""Hybrid A* through `Planner.plan`, beside what Nav2's Smac planners made of the same queries.

`vehicles.tsv`, in or beside a folder of maps, holds those queries with Smac's results and times.
It also has pyastar2d's time for each, by which Smac's are scaled to this machine. Without it, the
queries are generated and there is nothing to compare with.
"""

import csv
import sys
import time
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import pyastar2d
from scipy import ndimage

from benchmark.measure import geometric_mean, peak_megabytes, print_table
from grid_planner import Planner, PlanningError, load_map

sys.path.append(str(Path(__file__).parents[1] / "test"))
import vehicle_oracle as oracle

BODY = np.array([(0.5, 0.3), (-0.5, 0.3), (-0.5, -0.3), (0.5, -0.3)])
COMMON = {
    "algorithm": "hybrid_astar",
    "footprint": BODY,
    "inflation_radius": 0.9,
    "allow_unknown": False,
}
VEHICLES = {
    "car": {"minimum_turning_radius": 0.8},
    "reversing_car": {"minimum_turning_radius": 0.8, "allow_reverse": True},
    "cart": {},
}
GENERATED = 20  # Queries for each map and vehicle.


@dataclass
class Trip:
    start: tuple
    goal: tuple
    smac: dict | None = None  # Its row of the table.
    ms: float = 0
    score: float | None = None  # None if no path was found.
    faulty: bool = False


class Judge:
    """The score, the yardstick and the checks on one map, from the map alone."""

    def __init__(self, grid):
        self.grid = grid
        metres = ndimage.distance_transform_edt(grid.data < 65) * grid.resolution
        costs = np.floor(252 * np.exp(-3 * (metres - 0.3).clip(0))) * (metres <= 0.9 + 1e-9)
        self.weights = 1 + 2 * costs / 252
        blocked = (metres <= 0.3 + 1e-9) | (grid.data < 0)
        self.yardstick = np.where(blocked, np.inf, self.weights).astype(np.float32)
        solid = (grid.data < 0) | (grid.data > 50)
        self.walls = oracle.Walls(solid, BODY / grid.resolution, edge=True)

    def time_yardstick(self, trip):
        start, goal = oracle.in_cells(self.grid, np.array([trip.start, trip.goal]))[:, 1::-1]
        cells = [tuple(end.astype(int)) for end in (start, goal)]
        return cpu_ms(lambda: pyastar2d.astar_path(self.yardstick, *cells, allow_diagonal=True))[0]

    def assess(self, trip, poses, settings):
        trip.faulty = not np.array_equal(poses[[0, -1]], [trip.start, trip.goal])
        poses = oracle.in_cells(self.grid, poses)
        radius = settings.minimum_turning_radius / self.grid.resolution
        trip.faulty |= bool(oracle.faults(poses, radius, settings.allow_reverse))
        trip.faulty |= not self.walls.is_clear(poses, 2)
        lengths = oracle.moves(poses)[0] * self.grid.resolution
        columns, rows = poses[1:, :2].astype(int).T
        trip.score = float(np.maximum(lengths, -2 * lengths) @ self.weights[rows, columns])

    def draw(self, rng):
        """A trip between two random poses with room to turn, at least 3 m apart; or None."""
        for _ in range(200):
            cells = rng.random((64, 2)) * (self.grid.width, self.grid.height)
            cells = cells[self.yardstick[tuple(cells.astype(int).T[::-1])] < 1.5]
            poses = np.column_stack([cells, rng.uniform(-np.pi, np.pi, len(cells))])
            poses = poses[~self.walls.overlaps(poses)][:2] if len(poses) else poses
            poses[:, :2] = self.grid.to_metres(poses[:, :2])
            poses[:, 2] += self.grid.origin[2]
            if len(poses) == 2 and np.hypot(*(poses[0] - poses[1])[:2]) >= 3:
                return Trip(*map(tuple, poses))
        return None


def cpu_ms(job):
    """This thread's time, and the job's result or its failure."""
    began = time.thread_time()
    try:
        result = job()
    except PlanningError as error:
        result = error
    return (time.thread_time() - began) * 1000, result


def recorded(paths):
    """The name and grid of each map in `vehicles.tsv`, with its trips by vehicle."""
    files = [folder / "vehicles.tsv" for path in paths for folder in (path, *path.parents[:2])]
    if (file := next(filter(Path.is_file, files), None)) is None:
        return
    with file.open() as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    for name, group in groupby(rows, lambda row: row["map"]):
        trips = {}
        for row in group:
            ends = (
                tuple(float(row[f"{end}_{axis}"]) for axis in ("x", "y", "yaw"))
                for end in ("start", "goal")
            )
            trips.setdefault(row["vehicle"], []).append(Trip(*ends, row))
        for found in [each for path in paths for each in path.rglob(f"{name}/*.yaml")][:1]:
            yield name, load_map(found), trips


def drive(judge, vehicle, trips):
    """Plan each trip once. Returns the milliseconds and megabytes of the set-up."""
    settings = COMMON | VEHICLES[vehicle]

    def set_up():
        planner = Planner(judge.grid, **settings)
        planner.plan(trips[0].start, trips[0].start)
        return planner

    ms, planner = cpu_ms(set_up)
    for trip in trips:
        trip.ms, plan = cpu_ms(lambda trip=trip: planner.plan(trip.start, trip.goal))
        if not isinstance(plan, PlanningError):
            judge.assess(trip, plan.poses, planner.settings)
    return ms, peak_megabytes(set_up)


def run(suite):
    cases = list(recorded(suite.paths)) or [(case.name, case.grid, None) for case in suite.robot]
    rows, against, ratios, scores = [], [], [], []
    for name, grid, by_vehicle in cases:
        judge, rng = Judge(grid), np.random.default_rng(0)
        by_vehicle = by_vehicle or dict.fromkeys(VEHICLES)
        for vehicle, trips in by_vehicle.items():
            trips = trips or [trip for _ in range(GENERATED) if (trip := judge.draw(rng))]
            if not trips:
                continue
            set_up = drive(judge, vehicle, trips)
            times = [trip.ms for trip in trips if trip.score is not None] or [np.nan]
            failures = [trip.ms for trip in trips if trip.score is None]
            solved, faulty = len(trips) - len(failures), sum(trip.faulty for trip in trips)
            figures = np.mean(times), max(times), max(failures, default="-"), *set_up
            rows.append([name, vehicle, f"{solved} of {len(trips)}", faulty, *figures])
            if trips[0].smac:
                ratio, shares, row = compare(judge, trips)
                ratios.append(ratio)
                scores += shares
                against.append([name, vehicle, solved, *row])

    times = ["Mean, ms", "Slowest", "Slowest failure", "Set-up, ms", "Set-up, MB"]
    print_table("Vehicles", ["Map", "Vehicle", "Solved", "Faulty", *times], rows)
    if against:
        headers = ["Map", "Vehicle", "Solved", "Smac, clear", "Smac, ms", "Times as fast", "Score"]
        print_table("Vehicles, beside Smac", [*headers, "Smac's mean failure, ms"], against)
        print(
            f"\n{geometric_mean(ratios):.0f}× as fast. The score is {np.mean(scores):.3f} of "
            f"Smac's on average, and {np.percentile(scores, 95):.3f} at the 95th percentile."
        )


def compare(judge, trips):
    """The ratio of total times and each ratio of scores, where both found a path; and a row."""
    here = sum(map(judge.time_yardstick, trips))
    scale = here / sum(float(trip.smac["pyastar2d_ms"]) for trip in trips)
    clear = [trip for trip in trips if trip.smac["smac_path"] == "clear"]
    both = [trip for trip in clear if trip.score is not None]
    theirs = scale * np.mean([float(trip.smac["smac_ms"]) for trip in both])
    ratio = theirs / np.mean([trip.ms for trip in both])
    shares = [trip.score / float(trip.smac["smac_score"]) for trip in both]
    failures = [float(trip.smac["smac_ms"]) for trip in trips if trip.smac["smac_path"] == "none"]
    failure = scale * np.mean(failures) if failures else "-"
    return ratio, shares, [len(clear), theirs, ratio, np.mean(shares), failure]

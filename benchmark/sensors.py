"""Scans through the node over DDS; then scans, masks and saved requests as the map grows."""

import array
import math
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from benchmark import maps
from benchmark.measure import figure, once, print_table
from benchmark.node import Bench, map_message, points_of
from grid_planner import Grid, Planner
from grid_planner.attempt import Attempt
from grid_planner.layers.scan import Scan
from grid_planner.lidar import sweep
from grid_planner.query import Query
from grid_planner.saved import SavedRequest
from grid_planner.settings import Settings
from grid_planner.tracking.map_store import MapStore

BEAMS, RANGE, NOISE = 1000, 12.0, 0.01
ANGLES = np.linspace(-math.pi, math.pi, BEAMS, endpoint=False)


def run(suite):
    case = suite.warehouse
    with open(os.devnull, "w") as log, Bench(log) as bench:
        print_table(
            f"Scans of {BEAMS:,} beams on {case.name}, default settings",
            ["work", "figure", "target"],
            node_rows(bench, case),
        )
    print_table(
        "Layers and saved requests, in ms",
        [
            "map",
            "scan, no change",
            "scan to snapshot",
            "mask",
            "turned mask",
            "save",
            "load",
            "file, kB",
        ],
        map(growth_row, (500, 2000, 4000)),
    )


def with_box(grid, position):
    """A box of 0.5 m."""
    world = grid.copy()
    cell = grid.to_cells(position).astype(int)
    world.data[grid.window(cell, round(0.25 / grid.resolution))] = 100
    return world


class Lidar:
    """On a robot that faces along the x axis, unless its pose has a yaw."""

    def __init__(self, grid):
        self._grid, self._rng = grid, np.random.default_rng(0)

    def ranges(self, pose, box=None):
        world = self._grid if box is None else with_box(self._grid, box)
        return sweep(world, (*pose, 0)[:3], RANGE, ANGLES)

    def sees(self, pose, box):
        return np.count_nonzero(self.ranges(pose, box) < self.ranges(pose) - 0.5) >= 20

    def publish(self, bench, pose, ranges):
        stamp = bench.node.get_clock().now().to_msg()
        scan = LaserScan(header=Header(frame_id="base_link", stamp=stamp), range_max=RANGE)
        scan.angle_min, scan.angle_increment = -math.pi, math.tau / BEAMS
        scan.ranges = array.array("f", (ranges + self._rng.normal(0, NOISE, BEAMS)).tolist())
        bench.place_robot(*pose, stamp=stamp)
        bench.scans.publish(scan)


def node_rows(bench, case):
    grid, lidar = case.grid, Lidar(case.grid)
    send = partial(lidar.publish, bench)
    bench.maps.publish(map_message(grid))
    bench.idle(5)  # For the tables.

    delays = []
    for start, goal in grid.centres(case.queries[:20]):
        bench.call(Trigger, "grid_planner/clear_obstacles")
        bench.goal_to_path(start, goal)
        path = points_of(bench.paths[-1])
        ahead = path[np.hypot(*(path - start).T) >= 2]
        if math.dist(ahead[0], goal) < 1.5 or not lidar.sees(start, ahead[0]):
            continue
        before, after = lidar.ranges(start), lidar.ranges(start, ahead[0])
        send(start, before)
        bench.idle(0.1)
        bench.paths.clear()
        began = time.perf_counter()
        send(start, after)
        try:
            bench.wait(lambda: bench.paths and len(bench.paths[-1]) > 1000, "a new path", 5)
        except TimeoutError:
            print("The box closed the only way, or the node missed it.", file=sys.stderr)
            continue
        delays.append((time.perf_counter() - began) * 1000)
        scene = start, after
    text = f"{figure(np.median(delays))} ms, at worst **{figure(max(delays))} ms** of {len(delays)}"
    yield "a scan of a new box on the path, to the new Path received", text, "50 ms"

    bench.cpu_share(2, lambda: send(*scene), 0.1)
    share = bench.cpu_share(10, lambda: send(*scene), 0.1)
    yield (
        "CPU at 10 Hz while nothing changes, with a goal and that box in view",
        f"**{figure(share)} %**",
        "5 %",
    )


def growth_row(size):
    grid, pose = maps.boxes(size), (2.0, 2.0, 0.0)
    grid.data[:120, :120] = 0
    store, snapshot = MapStore(Settings()), None
    store.set_map(grid, "map")

    def take(ranges):
        nonlocal snapshot
        before = store.revision
        store.add_scan(Scan.of(ranges, (-math.pi, math.tau / BEAMS), (0, RANGE), pose))
        if snapshot is None or store.revision != before:
            changes = store.changes()
            snapshot = changes.applied_to(snapshot)
            store.commit(changes, snapshot.layers)

    views = [sweep(with_box(grid, (x, 2.0)), pose, RANGE, ANGLES) for x in (3.0, 4.0)]
    changing = np.median([once(lambda turn=turn: take(views[turn % 2])) for turn in range(21)])
    steady = np.median([once(lambda: take(views[0])) for _ in range(21)])

    zones = np.zeros((size // 2, size // 2), np.int8)
    zones[size // 4 :: 100, size // 4 :: 100] = 100
    planner = Planner(grid)
    masks = [
        once(lambda yaw=yaw: planner.update(keepout=Grid(zones, 0.1, (0, 0, yaw))))
        for yaw in (0, 0.1)
    ]

    request = SavedRequest.of(Attempt.run(snapshot, Query(pose, [(5.0, 5.0)])))
    with tempfile.TemporaryDirectory() as folder:
        saving = once(lambda: request.save(Path(folder)))
        (file,) = Path(folder).iterdir()
        loading = once(lambda: SavedRequest.load(file))
        return (
            f"{size}×{size}",
            steady,
            changing,
            *masks,
            saving,
            loading,
            file.stat().st_size / 1000,
        )

"""The replay of a million-cell search, as a subscriber to the node's markers gets it."""

import os
import time

import numpy as np
from visualization_msgs.msg import MarkerArray

from benchmark.measure import figure, once, print_table
from benchmark.node import Bench, map_message
from grid_planner import Grid
from grid_planner.ros.demo.client import stamped

DURATION, ROUNDS = 3.0, 3
FAR, NEAR = (49.0, 49.0), (3.0, 3.0)
START = 1.0, 1.0


def run(suite):
    with open(os.devnull, "w") as log, Bench(log) as bench:
        bench.set(
            algorithm="dijkstra", replay_duration=DURATION, start_source="odom", pose_timeout=3600
        )
        grid = Grid(np.zeros((1000, 1000), np.int8), 0.05)
        bench.maps.publish(map_message(grid))
        bench.idle(2)
        print_table(
            f"A {DURATION:g} s replay of Dijkstra on 1000×1000 free cells",
            ["work", "nobody watching", "watched"],
            rows(bench),
        )


def rows(bench):
    def paths():
        """A long search, and then a short one while the long one is being recorded or played."""
        times = []
        for pause in (0.05, 0.2, 1.0) * ROUNDS:
            long = bench.goal_to_path(START, FAR)
            bench.idle(pause)
            bench.paths.clear()
            goal = stamped(*NEAR)
            short = once(
                lambda goal=goal: (
                    bench.goals.publish(goal),
                    bench.wait(lambda: bench.paths, "a path"),
                )
            )
            times.append((long, short))
        return [
            f"{figure(np.median(each))} ms, at worst {figure(max(each))}"
            for each in np.transpose(times)
        ]

    alone = paths()
    frames = bench.collect(MarkerArray, "grid_planner/markers", raw=True)
    bench.wait(lambda: frames, "markers")
    names = "goal to Path, for that search", "goal to Path, for a short one that interrupts it"
    yield from zip(names, alone, paths(), strict=True)

    late, counts, sizes = [], [], []
    for _ in range(ROUNDS):
        bench.goal_to_path(START, FAR)
        began = time.perf_counter()
        bench.wait(lambda: b": step " in frames[-1], "the replay")
        del frames[:-1]
        bench.wait(lambda: b" expanded" in frames[-1] and b"recorded" not in frames[-1], "its end")
        late.append((time.perf_counter() - began - DURATION) * 1000)
        counts.append(len(frames))
        sizes.append(max(map(len, frames)))
    yield "the last frame is late by, at worst", "", f"{figure(max(late))} ms"
    yield "frames, and the largest", "", f"{min(counts)}, {figure(max(sizes) / 1e6)} MB"

"""Everything at once. `make soak` runs it for ten minutes."""

import math
import os
import re
import time
from pathlib import Path

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid
from rig import occupancy, poses_of
from std_msgs.msg import Header
from visualization_msgs.msg import MarkerArray

from grid_planner import Grid
from grid_planner.algorithms import ALGORITHMS
from grid_planner.maps import generate
from grid_planner.ros.demo.client import stamped
from grid_planner.ros.support import convert

SECONDS = float(os.environ.get("GRID_PLANNER_SOAK", 10))


def resident_megabytes(process):
    return (
        int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1000
    )


def test_soak(rig):
    rng, floor = np.random.default_rng(0), generate.floor_plan()
    rig.troubled = True
    rig.start_planner().send_map(floor)
    rig.place_robot(*generate.LOBBY)
    maps, goals = rig.publisher(OccupancyGrid, "map"), rig.publisher(PoseStamped, "goal_pose")
    markers = rig.collect(MarkerArray, "grid_planner/markers", 1, raw=True)

    def change_map():
        grown = int(rng.choice([0, 0, 0, 20]))
        data = np.pad(floor.data, (grown, 0), constant_values=-1)
        for y, x in rng.integers(0, (190, 310), (6, 2)):
            data[y : y + 10, x : x + 10] = 100
        grid = Grid(data, 0.05, (-0.05 * grown, -0.05 * grown, 0))
        good = convert.from_grid(Header(frame_id="map"), grid)
        maps.publish(good if rng.random() > 0.1 else occupancy(9, 9, [0] * 5))

    def send_goal():
        x = rng.uniform(-1, 17) if rng.random() > 0.05 else math.nan
        goals.publish(
            stamped(x, rng.uniform(0, 10), frame="map" if rng.random() > 0.05 else "attic")
        )

    def strain(seconds):
        """Returns how many paths came."""
        timers = rig.node.create_timer(0.1, change_map), rig.node.create_timer(0.05, send_goal)
        answers, end = 0, time.monotonic() + seconds
        while time.monotonic() < end:
            rig.set(
                algorithm=str(rng.choice([*ALGORITHMS, "nonsense"])),
                robot_radius=float(rng.choice([0.1, 0.22, 0.6, -1])),
                replay_duration=int(rng.integers(2)),
            )
            rig.idle(0.25)
            answers += len(rig.paths)
            for messages in (rig.paths, rig.reports, markers):
                messages.clear()
        for timer in timers:
            timer.cancel()
        return answers

    def rest():
        """Returns the megabytes in use. The state is the same each time, so they should be too."""
        rig.set(algorithm="astar", robot_radius=0.22, replay_duration=0)
        rig.send_map(floor)
        rig.send_goal(*generate.WORKSHOP)
        rig.wait(
            lambda: rig.paths and poses_of(rig.paths[-1])[-1:, 0].tolist() == [14.5], "the goal"
        )
        _, stranded, in_use = rig.census()
        assert stranded == 0
        return in_use

    started = resident_megabytes(rig.planner)
    answers, early = strain(SECONDS / 3), rest()
    answers, late = answers + strain(SECONDS * 2 / 3), rest()
    grown = resident_megabytes(rig.planner) - started
    print(f"{answers} paths; {early:.1f} MB in use, then {late:.1f}; {grown:.0f} MB more resident")
    assert answers > 2 * SECONDS
    assert late < early + 25  # Tables take 10 MB, and may or may not be there yet.
    assert grown < 200  # The heap keeps the room that the largest searches took.

"""Something blocks the path: how long until each interface gives a way round it."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from nav_msgs.msg import OccupancyGrid
from nav_msgs.srv import GetPlan
from rclpy.serialization import serialize_message
from std_srvs.srv import Trigger

from benchmark import maps
from benchmark.measure import best, once, print_table
from benchmark.node import Bench, action_sender, find_nav2_msgs, map_message, points_of
from benchmark.sensors import Lidar, with_box
from benchmark.vehicles import BODY, COMMON, VEHICLES
from grid_planner import Grid, Planner, PlanningError
from grid_planner.ros.demo.client import TIMEOUT, stamped
from grid_planner.ros.support.topics import LATCHED

CAR = {**COMMON, **VEHICLES["car"], "footprint": str(BODY.tolist())}
TRIPS = 5
NO_MASK = Grid([[0]])


class Trip(NamedTuple):
    """A box at `box` is in plain sight and in the way, and there is a way round it."""

    start: np.ndarray
    goal: np.ndarray
    box: np.ndarray


def run(suite):
    large = maps.boxes(4000)
    large = maps.Case("4000×4000", large, maps.pairs(large, 100, suite.seed))
    cases = suite.robot[0], suite.warehouse, large
    columns = [dict(timings(case)) for case in cases]
    print_table(
        "Each feature through each interface, in ms",
        ["work", "interface", *(case.name for case in cases)],
        ([*key, *(column[key] for column in columns)] for key in columns[0]),
    )


def timings(case):
    has_actions = find_nav2_msgs()
    with open(os.devnull, "w") as log, Bench(log) as bench, tempfile.TemporaryDirectory() as folder:
        ways = {"topic": by_topic(bench), "service": by_service(bench)}
        ways |= {"action": by_action(bench)} if has_actions else {}
        bench.maps.publish(map_message(case.grid))
        bench.idle(5)  # For the tables.
        for work, make, settings in (
            ("a mask", masking, {}),
            ("a scan", scanning, {}),
            ("a new map, for a car", mapping, CAR),
        ):
            bench.set(request_folder=folder, **settings)
            trips, change = list(islice(trips_on(case, settings), TRIPS)), make(bench, case.grid)
            for name, way in ways.items():
                times = [way_round(bench, trip, change, way) for trip in trips]
                yield (work, name), np.median(times)
            if make is not scanning:
                yield (
                    (work, "library"),
                    np.median([in_library(case.grid, settings, t) for t in trips]),
                )
                yield (work, "command"), by_command(case.grid, settings, trips[0], Path(folder))

        save = bench.call(Trigger, "grid_planner/save_request")
        yield (
            ("saving the car's request", "service"),
            best(lambda: bench.call(Trigger, "grid_planner/save_request")),
        )
        yield ("replaying it", "command"), command("replay", save.message, "--json")


def trips_on(case, settings):
    grid = case.grid
    disc, planner, lidar = Planner(grid), Planner(grid, **settings), Lidar(grid)
    for ends in grid.centres(case.queries):
        with suppress(PlanningError):
            poses = disc.plan(*ends).poses
            start, goal = poses[0], poses[-1]
            poses = planner.plan(start, goal).poses
            goal = poses[-1]  # One where the body fits, since the service is given no tolerance.
            ahead = poses[np.hypot(*(poses - start)[:, :2].T) >= 3, :2]
            if len(ahead) and math.dist(ahead[0], goal[:2]) > 3 and lidar.sees(start, ahead[0]):
                Planner(with_box(grid, ahead[0]), **settings).plan(start, goal)
                yield Trip(start, goal, ahead[0])


def way_round(bench, trip, change, way):
    """Milliseconds from publishing the change until the client has a path that avoids the box."""
    block, unblock = change(trip)
    ask = way(trip)
    bench.idle(0.3)
    began = time.perf_counter()
    block()
    while True:
        answer = ask()
        seconds = time.perf_counter() - began
        if avoids(answer, trip.box):
            break
        if seconds > TIMEOUT:
            raise TimeoutError(f"no path avoids the box at {trip.box}")
    bench.call(Trigger, "grid_planner/cancel")
    unblock()
    bench.idle(0.5)
    return 1000 * seconds


def avoids(path, box):
    points = points_of(path)
    return len(points) > 0 and np.hypot(*(points - box).T).min() > 0.25


def masking(bench, grid):
    masks = bench.node.create_publisher(OccupancyGrid, "keepout_filter_mask", LATCHED)
    return lambda trip: sending(masks, mask_of(grid, trip), NO_MASK)


def mapping(bench, grid):
    return lambda trip: sending(bench.maps, with_box(grid, trip.box), grid)


def scanning(bench, grid):
    def change(trip):
        ranges = lidar.ranges(trip.start, trip.box)
        return (
            lambda: lidar.publish(bench, trip.start, ranges),
            lambda: bench.call(Trigger, "grid_planner/clear_obstacles"),
        )

    lidar = Lidar(grid)
    return change


def sending(publisher, *grids):
    return [partial(publisher.publish, serialize_message(map_message(grid))) for grid in grids]


def mask_of(grid, trip):
    """As large and as fine as the map."""
    return with_box(grid.with_data(np.zeros_like(grid.data)), trip.box)


def by_topic(bench):
    def way(trip):
        bench.goal_to_path(trip.start, trip.goal)
        bench.paths.clear()
        return lambda: bench.wait(lambda: bench.paths, "a path").pop(0)

    return way


def by_service(bench):
    def way(trip):
        request = GetPlan.Request(start=stamped(*trip.start), goal=stamped(*trip.goal))
        return lambda: bench.call(GetPlan, "grid_planner/get_plan", request).plan

    return way


def by_action(bench):
    send = action_sender(bench)

    def way(trip):
        def ask():
            return bench.finish(send(trip.start, trip.goal).get_result_async()).result.path

        ask()  # So that the node has a route to keep.
        return ask

    return way


def in_library(grid, settings, trip):
    planner = Planner(grid, **settings)
    planner.prepare()
    previous = planner.plan(trip.start, trip.goal)
    change = {"grid": with_box(grid, trip.box)} if settings else {"keepout": mask_of(grid, trip)}
    return once(
        lambda: (planner.update(**change), planner.plan(trip.start, trip.goal, previous=previous))
    )


def by_command(grid, settings, trip, folder):
    if settings:
        parameters = folder / "car.yaml"
        parameters.write_text(json.dumps({"/**": {"ros__parameters": settings}}))
        line = [maps.save(with_box(grid, trip.box), folder / "map"), "--params", parameters]
    else:
        mask = maps.save(mask_of(grid, trip), folder / "mask")
        line = [maps.save(grid, folder / "map"), "--keepout", mask]
    return command("plan", *line, "--start", *trip.start, "--goal", *trip.goal, "--json")


def command(*line):
    """Milliseconds for the whole process."""
    line = [sys.executable, "-m", "grid_planner", *map(str, line)]
    return best(lambda: subprocess.run(line, check=True, capture_output=True))

"""Everything else that a user waits for, on a small map and a large one."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from std_msgs.msg import Header

from benchmark import maps
from benchmark.measure import best, print_table
from grid_planner import Grid, Planner, load_map
from grid_planner.attempt import Attempt
from grid_planner.cli.pictures import write_image
from grid_planner.maps import generate
from grid_planner.query import Query
from grid_planner.render.playback import Playback
from grid_planner.render.scene import Scene
from grid_planner.ros.outputs.drawing.ground import Ground
from grid_planner.ros.outputs.picture import Picture
from grid_planner.ros.support import wire
from grid_planner.ros.support.options import ViewSettings

MAZE = Path(__file__).parents[1] / "examples" / "maze.txt"


def run(suite):
    floor = generate.floor_plan()
    cases = maps.Case("floor plan", floor, maps.pairs(floor, 20, 0)), suite.warehouse
    with tempfile.TemporaryDirectory() as folder:
        small, large = (timings(case, Path(folder)) for case in cases)
    headers = ["work", *(f"{case.name} (ms)" for case in cases)]
    print_table("Features", headers, ([name, small[name], large[name]] for name in small))

    commands = {
        "`grid-planner plan` on a 5×5 maze": ["-m", "grid_planner", "plan", MAZE],
        "importing scipy.ndimage, PIL.Image and rich.table": [
            "-c",
            "import scipy.ndimage, PIL.Image, rich.table",
        ],
    }
    rows = (
        [
            name,
            best(
                lambda line=line: subprocess.run(
                    [sys.executable, *line], check=True, capture_output=True
                ),
                7,
            ),
        ]
        for name, line in commands.items()
    )
    print_table("Start-up", ["process", "ms"], rows)


def cost_table(planner, case, count):
    places = np.resize(case.queries, (count, 2))
    return [planner.flood(place)[places[:, 1], places[:, 0]] for place in places]


def timings(case, folder):
    grid = case.grid
    planner = Planner(grid, algorithm="dijkstra", allow_unknown=False)
    cells = max(case.queries[:20], key=lambda query: planner.search(*query).expanded)
    start, goal = grid.centres(cells)
    query = Query(start, [goal])
    attempt = Attempt.run(planner.snapshot, query)
    trace, scene = attempt.trace(), Scene.of(attempt)
    playback = Playback.within(trace, 50_000)
    picture = Picture(Ground(scene.costmap, "map"), ViewSettings(), attempt)

    # A ring round the goal, with a slit too narrow for the robot.
    rows, columns = np.indices(grid.data.shape)
    ring = (
        abs(np.hypot(columns - cells[1][0], rows - cells[1][1]) * grid.resolution - 0.6) < 0.1
    ) & (rows != cells[1][1])
    shut = Planner(Grid(np.where(ring, 100, grid.data), grid.resolution, grid.origin))
    file = maps.save(grid, folder / "map")
    return {
        "loading a YAML map": best(lambda: load_map(file)),
        "the longest Dijkstra search of 20": best(lambda: planner.search(*cells)),
        "a flood": best(lambda: planner.flood(cells[0])),
        "a 50×50 table of costs, by floods": best(lambda: cost_table(planner, case, 50), 1),
        "the longest search, recorded": best(lambda: planner.trace(*cells)),
        "indexing it for replay": best(lambda: Playback.within(trace, 50_000)),
        "one replay frame, as marker bytes": best(
            lambda: picture.with_search(scene, playback.frame(trace.steps - 1))
        ),
        "its path, as bytes": best(lambda: wire.path_bytes(Header(), attempt.plan.poses)),
        "its GIF": best(lambda: write_image(folder / "a.gif", [attempt]), 1),
        "a `no_path` failure": best(lambda: Attempt.run(shut.snapshot, query)),
        "the same, with its tightest gap": best(lambda: Attempt.run(shut.snapshot, query).summary),
    }

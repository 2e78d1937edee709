"""Start the planner and the sandbox, and try every algorithm over DDS."""

import argparse
import signal
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from grid_planner.algorithms import ALGORITHMS
from grid_planner.errors import InputError
from grid_planner.grid import place
from grid_planner.render.table import table
from grid_planner.render.terminal import Screen, colour_console

if TYPE_CHECKING:
    from grid_planner.ros.demo.client import Client

REPLAY_SECONDS = 2.0
HEADERS = "algorithm", "length (m)", "cost", "closed", "open", "planning (ms)", "round trip (ms)"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--image",
        type=Path,
        default="grid_planner_demo.png",
        metavar="FILE",
        help="the PNG to write (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    if not all(
        map(find_spec, ("rclpy", "nav_msgs", "visualization_msgs", "std_srvs", "diagnostic_msgs"))
    ):
        raise InputError(
            'the demo needs ROS 2. Source a ROS install, or run `pip install ".[ros]"` in the '
            "project's folder to get the grid_planner[ros] extra"
        )
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the nodes are stopped too.
    with tempfile.TemporaryFile("w+") as log:
        from grid_planner.ros.demo.client import Client

        try:
            with Client("demo", log) as client:
                show(client, arguments.image)
        except (TimeoutError, ChildProcessError) as error:
            log.seek(0)
            print(f"{log.read()}grid-planner: {error}", file=sys.stderr)
            return 1
    return 0


def show(client: "Client", image: Path) -> None:
    from rich.live import Live

    from grid_planner.render.image import Sheet
    from grid_planner.ros.demo.tour import Tour

    console = colour_console()
    console.print(f"Starting sandbox_node and planner_node in {client.namespace}")
    tour, answers = Tour(client), []
    with Live(console=console, auto_refresh=False, transient=True) as live:
        for algorithm in ALGORITHMS:
            answers.append(tour.search(algorithm))
            if console.is_terminal:
                screen = Screen(console, answers[-1].scene)
                for frame in tour.replay(answers[-1], REPLAY_SECONDS):
                    live.update(screen.draw(frame), refresh=True)

    rows = [
        (
            each.algorithm,
            f"{float(each.report['length']):.2f}",
            f"{float(each.report['cost']):.1f}",
            f"{len(each.frame.closed):,}",
            f"{len(each.frame.open):,}",
            f"{float(each.report['planning_time']) * 1000:.1f}",
            f"{each.round_trip * 1000:.0f}",
        )
        for each in answers
    ]
    console.print(table(HEADERS, rows))
    console.print(f"\nA goal on a desk: {tour.fail()}")
    console.print(f"A goal in the office: the robot drove to {place(tour.drive())}")
    Sheet([each.scene for each in answers]).draw([each.frame for each in answers]).save(
        image, "PNG"
    )
    console.print(f"The searches are drawn in {image}")

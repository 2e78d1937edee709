"""Plan a path on a map file, and draw the search."""

import argparse
import json
import time

import numpy as np

from grid_planner.attempt import Attempt
from grid_planner.cli import request
from grid_planner.cli.pictures import write_image
from grid_planner.grid import Ints
from grid_planner.render.playback import Playback
from grid_planner.render.scene import Scene
from grid_planner.render.terminal import Screen, colour_console

COMPASS = "east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast"
ANIMATION_FRAMES = 120
ANIMATION_SECONDS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_views(parser)
    request.add_arguments(parser)


def add_views(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--animate", action="store_true", help="play the search step by step")
    parser.add_argument("--directions", action="store_true", help="print the moves, north up")


def run(arguments: argparse.Namespace) -> int:
    return report(Attempt.run(*request.read(arguments)), arguments)


def report(attempt: Attempt, arguments: argparse.Namespace) -> int:
    """Print and draw what the arguments ask for, and return the exit status."""
    moves = directions(attempt.plan.cells) if attempt.plan and arguments.directions else None
    if arguments.image:
        write_image(arguments.image, [attempt], arguments.map)
    if arguments.json:
        print(
            json.dumps(request.as_json(attempt) | ({} if moves is None else {"directions": moves}))
        )
    else:
        show(attempt, arguments.animate)
        for note in attempt.plan.notes if attempt.plan else ():
            print(f"note: {note}")
        if moves is not None:
            print(", ".join(moves))
    return 0 if attempt.plan else 1


def directions(cells: Ints) -> list[str]:
    """The compass point of each step between (column, row) cells. Rows rise to the north."""
    dx, dy = np.diff(cells, axis=0).T
    return [COMPASS[point] for point in np.rint(np.arctan2(dy, dx) * 4 / np.pi).astype(int) % 8]


def show(attempt: Attempt, animate: bool) -> None:
    """Draw the search. An animation plays in place on a terminal, and frame by frame in a pipe."""
    console, trace = colour_console(), attempt.trace()
    screen = Screen(console, Scene.of(attempt), queue=animate)
    if trace is None:
        console.print(screen.draw(None))
        return
    playback = Playback(trace, screen.raster.block)
    steps = playback.paced(ANIMATION_FRAMES) if animate else [trace.steps]
    pictures = (screen.draw(playback.frame(step), trace) for step in steps)
    if not (animate and console.is_terminal):
        for picture in pictures:
            console.print(picture)
        return

    from rich.live import Live

    pause, began = min(ANIMATION_SECONDS / len(steps), 0.5), time.monotonic()
    with Live(console=console, auto_refresh=False) as live:
        for number, picture in enumerate(pictures):
            time.sleep(max(began + number * pause - time.monotonic(), 0))
            live.update(picture, refresh=True)

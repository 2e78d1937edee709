"""Draw maps in the browser, and watch the searches answer."""

import argparse
import webbrowser
from pathlib import Path
from threading import Thread

from grid_planner.cli import request
from grid_planner.errors import InputError, printable

MOST_CELLS = 2**22  # Each stroke of the brush searches the whole map again.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    request.add_map(parser, optional=True)
    parser.add_argument(
        "--port", type=int, default=0, metavar="N", help="on 127.0.0.1 (default: any free one)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    request.add_algorithms(parser, "that of --algorithm")
    request.add_settings(parser, without="unknown_margin", smooth=False)


def run(arguments: argparse.Namespace) -> int:
    from grid_planner.play.board import Board, Source  # Only this command needs them.
    from grid_planner.play.server import Server

    settings = request.settings(arguments)
    algorithms = request.algorithms(arguments) or [settings.algorithm]
    if not 0 <= arguments.port < 2**16:
        raise InputError(f"--port must be from 0 to 65535, not {arguments.port}")
    found = Source("empty").generate() if arguments.map is None else request.map_file(arguments)
    if found.grid.data.size > MOST_CELLS:
        raise InputError(
            f"play takes maps of up to {MOST_CELLS:,} cells, and this has "
            f"{found.grid.data.size:,}; use `plan --image search.html` for it"
        )
    name = printable(Path(arguments.map or "Empty map").name)
    board = Board.of(name, found.grid, settings, *request.ends(arguments, found))

    try:
        server = Server(board, settings, algorithms, arguments.port)
    except OSError as error:
        raise InputError(f"port {arguments.port}: {error.strerror}; try another") from error
    with server:
        print(f"Playing at {server.url} (Ctrl-C stops it)", flush=True)
        if not arguments.no_browser:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()
    return 0

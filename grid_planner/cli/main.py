"""Parses the command line, and turns errors into a message and an exit status."""

import argparse
import json
import os
import signal
import sys
from typing import NoReturn

from grid_planner.cli import compare, demo, nav2_tree, plan, play, replay
from grid_planner.cli.request import with_yaws_named
from grid_planner.errors import InputError, printable

COMMANDS = {
    "plan": plan,
    "compare": compare,
    "replay": replay,
    "play": play,
    "demo": demo,
    "nav2-tree": nav2_tree,
}
CLOSED_PIPE = 141  # A shell's status for SIGPIPE, which Windows has no name for.


class Parser(argparse.ArgumentParser):
    """Escapes control characters in its errors, which repeat what was typed."""

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def parser() -> argparse.ArgumentParser:
    root = Parser(
        prog="grid-planner",
        description="Plan on occupancy grids, and watch the search.",
        epilog="Exit status: 0 for a path, 1 for a planning failure, 2 for bad input.",
    )
    commands = root.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.add_arguments(
            commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        )
    return root


def main() -> int:
    """Run the command that `sys.argv` gives, and return its exit status."""
    try:
        try:
            return _run(parser().parse_args(with_yaws_named(sys.argv[1:])))
        finally:
            print(end="", flush=True)  # Meet a closed pipe here, and not while Python exits.
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        return _closed_pipe()
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # rich turns it into exit status 1.
            return _closed_pipe()
        raise


def _run(arguments: argparse.Namespace) -> int:
    try:
        return int(COMMANDS[arguments.command].run(arguments))
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        if getattr(arguments, "json", False):
            print(json.dumps({"code": InputError.code, "message": str(error)}))
        else:
            print(f"grid-planner: {printable(error)}", file=sys.stderr)
        return 2


def _closed_pipe() -> int:
    """Discard unwritten output, which Python would fail on at exit. Returns the usual status."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return CLOSED_PIPE

"""Parses the command line, and turns errors into a message and an exit status."""

import argparse
import json
import signal
import sys

from grid_planner.cli import compare, demo, nav2_tree, plan
from grid_planner.errors import InputError, printable

COMMANDS = {"plan": plan, "compare": compare, "demo": demo, "nav2-tree": nav2_tree}


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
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
    arguments = parser().parse_args()
    try:
        return int(COMMANDS[arguments.command].run(arguments))
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except (InputError, OSError) as error:
        if getattr(arguments, "json", False):
            print(json.dumps({"code": InputError.code, "message": str(error)}))
        else:
            print(f"grid-planner: {printable(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT

"""Run several algorithms on one request."""

import argparse
import json

from rich.console import Console

from grid_planner.attempt import compare
from grid_planner.cli import request
from grid_planner.cli.pictures import write_image
from grid_planner.render.table import comparison


def add_arguments(parser: argparse.ArgumentParser) -> None:
    request.add_arguments(parser, without="algorithm")
    request.add_algorithms(parser, "all")


def run(arguments: argparse.Namespace) -> int:
    attempts = compare(*request.read(arguments), algorithms=request.algorithms(arguments))
    if arguments.image:
        write_image(arguments.image, attempts, arguments.map)
    if arguments.json:
        print(
            json.dumps(
                {each.snapshot.settings.algorithm: request.as_json(each) for each in attempts}
            )
        )
    else:
        Console().print(comparison(attempts))
        notes = [f"note: {note}" for each in attempts if each.plan for note in each.plan.notes]
        for line in dict.fromkeys(notes + [each.summary for each in attempts if not each.plan]):
            print(line)
    return 0 if any(each.plan for each in attempts) else 1

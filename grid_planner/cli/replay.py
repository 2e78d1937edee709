"""Plan a request that the node saved, and draw the search."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from grid_planner.attempt import Attempt
from grid_planner.cli import plan, request
from grid_planner.errors import printable
from grid_planner.layers import LayeredSnapshot
from grid_planner.query import Pose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="FILE", help="what the service ~/save_request wrote")
    request.add_ends(parser, "the saved one", "the saved one")
    plan.add_views(parser)
    request.add_options(parser)
    parser.epilog = "A setting that no flag gives is as it was saved, whatever its default."


def run(arguments: argparse.Namespace) -> int:
    from grid_planner.saved.request import SavedRequest, result_of  # Only this command needs them.

    saved = SavedRequest.load(arguments.map)
    if arguments.image:
        request.check_not_an_input(arguments.image, [Path(arguments.map).expanduser()])
    snapshot, query = saved.snapshot, saved.query
    assert isinstance(snapshot, LayeredSnapshot)
    mask = request.keepout(arguments, snapshot.layers.map) or snapshot.layers.keepout
    snapshot = snapshot.updated(None, request.settings(arguments, snapshot.settings), keepout=mask)
    start = _overruled(query.start, arguments.start, arguments.start_yaw)
    goal = _overruled(query.goal, arguments.goal, arguments.goal_yaw)
    if (start, goal) != (query.start, query.goal):
        query = replace(query, start=start, stops=[*query.via, goal])

    attempt = Attempt.run(snapshot, query)
    if snapshot is saved.snapshot and query is saved.query and result_of(attempt) != saved.result:
        then = ", ".join(f"{name} {value}" for name, value in saved.result.items())
        print(f"warning: the node got another result: {printable(then):.200}", file=sys.stderr)
    return plan.report(attempt, arguments)


def _overruled(saved: Pose, position: Pose | None, yaw: float | None) -> Pose:
    pose = tuple(position or saved)
    return pose if yaw is None else (*pose[:2], yaw)

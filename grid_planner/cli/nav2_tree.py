"""Print a Nav2 behaviour tree with its planning nodes pointed at grid_planner."""

import argparse
import re
import sys
from pathlib import Path

from grid_planner.algorithms import ALGORITHMS, DEFAULT_PLANNER, planner_settings
from grid_planner.cli.xml_tags import Tag, start_tags, write_back
from grid_planner.errors import InputError, printable

ACTIONS = {
    "ComputePathToPose": "compute_path_to_pose",
    "ComputePathThroughPoses": "compute_path_through_poses",
}
SERVER_TIMEOUT = 1000  # Milliseconds.
LARGEST_TREE = 1_000_000  # Bytes. The stock trees have a few thousand.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", type=Path, help="the XML file that bt_navigator uses now")
    parser.add_argument(
        "--node",
        default="grid_planner",
        help="the planner's node name, relative to Nav2's namespace",
    )


def run(arguments: argparse.Namespace) -> int:
    if not re.fullmatch(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", arguments.node, re.ASCII):
        raise InputError(f"{arguments.node!r} is not a ROS node name")
    if arguments.tree.stat().st_size > LARGEST_TREE:
        raise InputError(f"{arguments.tree} is over the limit of {LARGEST_TREE:,} bytes")
    try:
        tree, warnings = repoint(arguments.tree.read_bytes(), arguments.node)
    except InputError as error:
        raise InputError(f"{arguments.tree}: {error}") from error
    for warning in warnings:
        print(f"warning: {printable(warning)}", file=sys.stderr)
    sys.stdout.buffer.write(tree)
    return 0


def repoint(xml: bytes, node: str) -> tuple[bytes, list[str]]:
    """Send a tree's planning requests to the ROS node named `node`.

    Returns:
        The tree, in which every byte outside the changed attributes is kept, and warnings.

    Raises:
        InputError: The XML is malformed, or the tree has no planning node.
    """
    tags = list(start_tags(xml, skip="TreeNodesModel"))  # That element only declares node types.
    planners = [tag for tag in tags if _kind(tag) in ACTIONS]
    selectors = [tag for tag in tags if _kind(tag) == "PlannerSelector"]
    included = [
        f"{tag.get('path')} is included; if it plans, run nav2-tree on it too"
        for tag in tags
        if tag.name == "include"
    ]
    if not planners:
        raise InputError(". ".join([f"the tree has no {' or '.join(ACTIONS)} node", *included]))

    warnings = []
    selected = {tag.get("selected_planner") for tag in selectors}
    for tag in planners:
        tag.set("server_name", f"{node}/{ACTIONS[_kind(tag)]}")
        timeout = tag.get("server_timeout").strip()
        if not (timeout.isdecimal() and float(timeout) >= SERVER_TIMEOUT):
            tag.set("server_timeout", str(SERVER_TIMEOUT))
        if tag.get("planner_id") not in selected:  # A selector's own choice is checked below.
            warnings += _replace_unknown_planner(tag, "planner_id")
    for tag in selectors:
        warnings += _replace_unknown_planner(tag, "default_planner")
    return write_back(xml, tags), list(dict.fromkeys(warnings + included))


def _kind(tag: Tag) -> str:
    """A tree node's type, which is written as `<Type/>` or as `<Action ID="Type"/>`."""
    return tag.get("ID") if tag.name == "Action" else tag.name


def _replace_unknown_planner(tag: Tag, attribute: str) -> list[str]:
    """Replace a planner name for which every request would fail. Returns any warning."""
    name = tag.get(attribute).strip()
    if planner_settings(name) is not None:
        return []
    choices = f"{DEFAULT_PLANNER} (the configured algorithm), {', '.join(ALGORITHMS)}"
    if name.startswith(("{", "${", "=")):  # A blackboard entry.
        return [f'{attribute}="{name}" is set as the tree runs, and must be one of {choices}']
    tag.set(attribute, DEFAULT_PLANNER)
    return [f'{attribute}="{name}" is now "{DEFAULT_PLANNER}": grid_planner has only {choices}']

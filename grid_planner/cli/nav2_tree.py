"""Print a Nav2 behaviour tree with its planning nodes pointed at grid_planner."""

import argparse
import re
import sys
from pathlib import Path
from xml.parsers import expat

from grid_planner.errors import InputError

ACTIONS = {
    "ComputePathToPose": "compute_path_to_pose",
    "ComputePathThroughPoses": "compute_path_through_poses",
}
SERVER_TIMEOUT = 1000  # Milliseconds.
LARGEST_TREE = 10_000_000  # Bytes.
ATTRIBUTE = rb"""\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')"""
START_TAG = re.compile(rb"<[^\s/>]+(?:%s)*" % ATTRIBUTE)  # Up to its last attribute.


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
        sys.stdout.buffer.write(repoint(arguments.tree.read_bytes(), arguments.node))
    except (expat.ExpatError, InputError) as error:
        raise InputError(f"{arguments.tree}: {error}") from error
    return 0


def repoint(xml: bytes, node: str) -> bytes:
    """Edit the tags where they stand, so that comments and layout are kept to the byte."""
    # BehaviorTree.CPP takes blank lines before the XML declaration, which expat does not.
    body = xml.lstrip()
    pieces, done = [xml[: len(xml) - len(body)]], 0
    for offset, action, attributes in _planning_nodes(body):
        match = START_TAG.match(body, offset)
        if not match or b"\0" in match.group():
            raise InputError("not UTF-8 text; save it as UTF-8")
        tag = _with_attribute(match.group(), "server_name", f"{node}/{action}")
        timeout = attributes.get("server_timeout", "").strip()
        if not (timeout.isdecimal() and float(timeout) >= SERVER_TIMEOUT):
            tag = _with_attribute(tag, "server_timeout", str(SERVER_TIMEOUT))
        pieces += [body[done:offset], tag]
        done = match.end()
    if not done:
        raise InputError(f"the tree has no {' or '.join(ACTIONS)} node")
    return b"".join([*pieces, body[done:]])


def _planning_nodes(xml: bytes) -> list[tuple[int, str, dict[str, str]]]:
    """Where each planning node's tag begins, its action, and its attributes."""
    parser, found, ancestors = expat.ParserCreate(), [], []

    def enter(tag: str, attributes: dict[str, str]) -> None:
        ancestors.append(tag)
        kind = attributes.get("ID") if tag == "Action" else tag
        if kind in ACTIONS and "TreeNodesModel" not in ancestors[:2]:  # That only declares nodes.
            found.append((parser.CurrentByteIndex, ACTIONS[kind], attributes))

    parser.StartElementHandler = enter
    parser.EndElementHandler = lambda tag: ancestors.pop()
    parser.Parse(xml, True)
    return found


def _with_attribute(tag: bytes, name: str, value: str) -> bytes:
    for match in re.finditer(ATTRIBUTE, tag):
        if match[1] == name.encode():
            return tag[: match.start(2)] + f'"{value}"'.encode() + tag[match.end(2) :]
    return tag + f' {name}="{value}"'.encode()

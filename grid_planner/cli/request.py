"""The arguments that `plan`, `compare` and `play` share: a map, two points and the settings."""

import argparse
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from grid_planner.algorithms import ALGORITHMS
from grid_planner.attempt import Attempt
from grid_planner.errors import InputError, PlanningError
from grid_planner.grid import Grid
from grid_planner.layers import LayeredSnapshot, Layers
from grid_planner.maps import FORMATS, MapFile, read_map
from grid_planner.maps.files import IMAGES
from grid_planner.query import Pose, Query
from grid_planner.settings import Settings
from grid_planner.snapshot import Snapshot


def add_arguments(parser: argparse.ArgumentParser, without: str = "") -> None:
    """Those of a command that answers one request."""
    add_map(parser)
    add_options(parser, without)


def add_options(parser: argparse.ArgumentParser, without: str = "") -> None:
    """Those of them that do not depend on where the request comes from."""
    parser.add_argument(
        "--keepout", metavar="MAP", help="a mask: the body stays out of 100, and lower values cost"
    )
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object and nothing else"
    )
    parser.add_argument(
        "--image",
        type=image_file,
        metavar="FILE",
        help="write a .png or .svg, an animated .gif, or an .html page with a player",
    )
    add_settings(parser, without)


def add_map(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument("map", nargs="?" if optional else None, help=f"one of: {FORMATS}")
    parser.add_argument(
        "--resolution", type=float, metavar="R", help="metres per pixel of a bare image"
    )
    add_ends(parser, "a maze's S", "a maze's G")


def add_ends(parser: argparse.ArgumentParser, start: str, goal: str) -> None:
    """`start` and `goal` say what each is by default."""
    for end, default in (("start", start), ("goal", goal)):
        parser.add_argument(
            f"--{end}",
            nargs=2,
            type=float,
            metavar=("X", "Y"),
            help=f"in metres, and optionally a yaw in radians (default: {default})",
        )
        parser.add_argument(f"--{end}-yaw", type=float, metavar="YAW", help="that yaw by itself")


def with_yaws_named(words: Sequence[str]) -> list[str]:
    """Rewrite `--start X Y YAW`. Given two or more values, argparse would take the map as well."""
    named = list(words)
    for index, (flag, word) in enumerate(zip(words, words[3:], strict=False), 3):
        if flag in ("--start", "--goal") and re.fullmatch(
            r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", word
        ):
            named[index] = f"{flag}-yaw={word}"
    return named


def add_settings(parser: argparse.ArgumentParser, without: str = "", **defaults: Any) -> None:
    """A flag for each setting but one. `defaults` are where this command's own differ."""
    parser.set_defaults(setting_defaults=defaults)
    group = parser.add_argument_group("settings")
    group.add_argument(
        "--params", metavar="FILE", help="a node's parameter file, which the flags below overrule"
    )
    for name, option in Settings.options().items():
        flag, default = "--" + name.replace("_", "-"), defaults.get(name, option.default)
        if isinstance(default, bool):
            group.add_argument(
                flag,
                action=argparse.BooleanOptionalAction,
                help=f"{option.help} Default: {str(default).lower()}.",
            )
        elif name != without:
            shown = "none" if default == "" else default
            text = f"{option.help} {option.valid.capitalize()}; default: {shown}."
            group.add_argument(flag, type=type(default), metavar="VALUE", help=text)


def add_algorithms(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--algorithms",
        nargs="+",
        action="extend",
        metavar="NAME",
        help=f"to run side by side, of {', '.join(ALGORITHMS)} (default: {default})",
    )


def algorithms(arguments: argparse.Namespace) -> list[str]:
    """The names after `--algorithms`, between spaces or commas, each once. Raises `InputError`."""
    names = " ".join(arguments.algorithms or ()).replace(",", " ").split()
    return list(dict.fromkeys(Settings(algorithm=name).algorithm for name in names))


def image_file(name: str) -> Path:
    if Path(name).suffix.lower() not in (".png", ".svg", ".gif", ".html"):
        raise argparse.ArgumentTypeError("the file's name must end in .png, .svg, .gif or .html")
    return Path(name)


def check_not_an_input(image: Path, inputs: Iterable[Path]) -> None:
    """Raise `InputError` if `image` is one of `inputs`, under any name or link."""
    for file in inputs:
        if image.exists() and image.samefile(file):
            raise InputError(
                f"--image {image} would overwrite the input {file}; choose another name"
            )


def read(arguments: argparse.Namespace) -> tuple[Snapshot, Query]:
    """The map with its settings, and the request, that the arguments give.

    Raises:
        InputError: The map or a setting is bad, an end is missing, or `--image` names an input.
    """
    found = map_file(arguments)
    mask = keepout(arguments, found.grid)
    if arguments.image:
        check_not_an_input(arguments.image, found.sources)
    start, goal = ends(arguments, found)
    if start is None or goal is None:
        missing = [
            flag for flag, end in (("--start X Y", start), ("--goal X Y", goal)) if end is None
        ]
        raise InputError(f"give {' and '.join(missing)} in metres; {found.grid.extent()}")
    return LayeredSnapshot.of(Layers(found.grid, mask), settings(arguments)), Query(start, [goal])


def map_file(arguments: argparse.Namespace) -> MapFile:
    """Read the map, and print any warning. Raises `InputError`."""
    found = read_map(arguments.map, arguments.resolution)
    if found.warning:
        print(f"warning: {found.warning}", file=sys.stderr)
    return found


def keepout(arguments: argparse.Namespace, grid: Grid) -> Grid | None:
    """Read the mask for this map. A bare image is laid over the map. Raises `InputError`."""
    if arguments.keepout is None:
        return None
    is_bare = Path(arguments.keepout).suffix.lower() in IMAGES
    found = read_map(arguments.keepout, grid.resolution if is_bare else None)
    if arguments.image:
        check_not_an_input(arguments.image, found.sources)
    if found.warning:
        print(f"warning: {found.warning}", file=sys.stderr)
    if not is_bare:
        return found.grid
    if found.grid.data.shape != grid.data.shape:
        raise InputError(
            f"{arguments.keepout} has {found.grid.width}×{found.grid.height} pixels, and the map "
            f"{grid.width}×{grid.height} cells; give a .yaml with the mask's resolution and origin"
        )
    return Grid(found.grid.data, grid.resolution, grid.origin)


def ends(arguments: argparse.Namespace, found: MapFile) -> list[Pose | None]:
    """The start and the goal in metres, from the flags or else from the map's marks."""
    places = (
        given or (None if mark is None else found.grid.centres(mark).tolist())
        for given, mark in ((arguments.start, found.start), (arguments.goal, found.goal))
    )
    return [
        place if place is None or yaw is None else [*place, yaw]
        for place, yaw in zip(places, (arguments.start_yaw, arguments.goal_yaw), strict=True)
    ]


def settings(arguments: argparse.Namespace, base: Settings | None = None) -> Settings:
    """The flags, over the parameter file, over `base` or this command's defaults."""
    values = dict(arguments.setting_defaults)
    if arguments.params is not None:
        from grid_planner.cli.params import read_params  # PyYAML is slow to import.

        values |= read_params(arguments.params)
    flags = {name: getattr(arguments, name, None) for name in Settings.options()}
    values |= {name: value for name, value in flags.items() if value is not None}
    return (base or Settings()).changed(**values)


def as_json(attempt: Attempt) -> dict[str, Any]:
    """What `--json` prints for a plan or a failure."""
    plan = attempt.result
    if isinstance(plan, PlanningError):
        return {"code": plan.code, "message": str(plan)}
    return {
        "poses": plan.poses.tolist(),
        "cells": plan.cells.tolist(),
        "length": plan.length,
        "cost": plan.cost,
        "expanded": plan.expanded,
        "notes": plan.notes,
    }

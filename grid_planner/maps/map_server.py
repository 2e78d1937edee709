"""map_server's YAML and image, read by the rules of Nav2 from Jazzy on."""

import math
import os
import re
from pathlib import Path, PureWindowsPath

import numpy as np
import yaml
from numpy.typing import NDArray

from grid_planner.errors import InputError
from grid_planner.grid import FREE, OCCUPIED, UNKNOWN, Grid, Mask
from grid_planner.maps.pixels import Grey, read_pixels

REQUIRED = ("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh")
MODES = ("trinary", "scale", "raw")
# The words that Nav2's YAML parser takes for a boolean.
TRUE, FALSE = ("true", "yes", "y", "on"), ("false", "no", "n", "off")
SAVED_UNKNOWN = 205  # The grey that map savers write for unknown space.
SAVED_THRESHOLDS = 0.196, 0.65  # The free_thresh and occupied_thresh that go with it.


def read_map_server(text: str, folder: Path) -> tuple[Grid, Path, list[str]]:
    """Read a map from the text of its YAML file, which lies in `folder`.

    Returns:
        The map, the image file that was read, and warnings for the user.

    Raises:
        InputError: A field is missing or unusable, or the image is.
    """
    fields = _fields(text)
    mode = _text("mode", fields["mode"]).lower() if "mode" in fields else "trinary"
    if mode not in MODES:
        raise InputError(f"mode must be one of {', '.join(MODES)}, not {mode!r}")
    origin, negate = _origin(fields["origin"]), _negate(fields["negate"])
    resolution, occupied, free = (
        _number(name, fields[name]) for name in ("resolution", "occupied_thresh", "free_thresh")
    )
    if not 0 <= free <= occupied <= 1:
        raise InputError(
            f"free_thresh ({free:g}) and occupied_thresh ({occupied:g}) must rise from 0 to 1"
        )

    image, notes = _find_image(_text("image", fields["image"]), folder)
    grey, opaque = read_pixels(image)
    table = _occupancy_by_grey(mode, negate, free, occupied)
    data = _occupancy(grey, None if mode == "raw" else opaque, table)
    if mode == "trinary" and table[SAVED_UNKNOWN] == FREE and (grey == SAVED_UNKNOWN).any():
        notes.append(
            f"grey {SAVED_UNKNOWN} usually means unknown, but free_thresh {free:g} makes it free; "
            "set free_thresh to 0.196 to keep it unknown"
        )
    return Grid(data, resolution, origin), image, notes


def read_bare_image(image: Path, resolution: float) -> Grid:
    """Read an image as if a map saver had written its YAML: dark is a wall, and light is free.

    Raises:
        InputError: The image or the resolution is unusable.
    """
    table = _occupancy_by_grey("trinary", False, *SAVED_THRESHOLDS)
    return Grid(_occupancy(*read_pixels(image), table), resolution)


def _occupancy(grey: Grey, opaque: Mask | None, table: NDArray[np.int8]) -> NDArray[np.int8]:
    """The map's rows, bottom first. What is not opaque is unknown."""
    # bytes.translate looks the greys up faster than numpy's indexing does.
    data = np.frombuffer(bytearray(grey[::-1]).translate(table.tobytes()), np.int8)
    data = data.reshape(grey.shape)
    if opaque is not None:
        data[~opaque[::-1]] = UNKNOWN
    return data


def _fields(text: str) -> dict[str, yaml.Node]:
    """The values by their lower-case keys.

    They stay text until their key gives them a type, as in Nav2. So quotes and tags change
    nothing, and `image: 2024` names a file.
    """
    # Tabs and no-break spaces look like spaces, but YAML does not read them so.
    text = text.expandtabs(1).replace("\xa0", " ")
    text = re.sub(r"(?m)^ *%YAML.*", "", text)  # PyYAML refuses OpenCV's `%YAML:1.0`.
    try:
        document = next(yaml.compose_all(text, yaml.SafeLoader), None)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        cure = "; write a path with \\ in single quotes" if re.search(r'".*\\', text) else ""
        raise InputError(f"broken YAML: {' '.join(str(error).split())}{cure}") from error
    if not isinstance(document, yaml.MappingNode):
        raise InputError(f"expected lines of `key: value` for {', '.join(REQUIRED)}")

    fields: dict[str, yaml.Node] = {}
    for key, value in document.value:
        name = _text("a key", key).lower()
        if name not in (*REQUIRED, "mode") or value.tag.endswith(":null"):
            continue
        if name in fields and _source(fields[name], text) != _source(value, text):
            # Nav2 would take the first, and most other programs the last.
            raise InputError(f"line {key.start_mark.line + 1} gives a second {name}; remove one")
        fields[name] = value
    if missing := [name for name in REQUIRED if name not in fields]:
        raise InputError(f"{', '.join(missing)} must be given")
    return fields


def _source(node: yaml.Node, text: str) -> str:
    return text[node.start_mark.index : node.end_mark.index]


def _text(name: str, node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise InputError(f"{name} must be a single value, not a list or mapping")
    return str(node.value).strip()


def _number(name: str, node: yaml.Node) -> float:
    text = _text(name, node)
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{name} must be a finite number, not {text!r}")
    return number


def _origin(node: yaml.Node) -> list[float]:
    if not isinstance(node, yaml.SequenceNode) or len(node.value) != 3:
        raise InputError("origin must be three numbers: [x, y, yaw]")
    if "nan" in (yaw := _text("origin's yaw", node.value[2])).lower():
        raise InputError(f"origin's yaw is {yaw}, as some old map savers wrote; set it to 0")
    return [_number("origin", each) for each in node.value]


def _negate(node: yaml.Node) -> bool:
    word = _text("negate", node).lower()
    if word in TRUE + FALSE:
        return word in TRUE
    try:
        return _number("negate", node) != 0
    except InputError:
        raise InputError(f"negate must be 0, 1, false or true, not {word!r}") from None


def _find_image(name: str, folder: Path) -> tuple[Path, list[str]]:
    """The image file, and a warning if it is not where the YAML file says.

    Some savers write the image's full path, which is wrong once the two files have been copied
    to another computer.
    """
    named = folder / (os.path.expanduser(name) if name.startswith("~/") else name)
    for file in (named, folder / name.replace("\\", "/")):
        if os.path.isfile(file):
            return file, []
    beside = folder / PureWindowsPath(name).name  # It splits at both kinds of slash.
    if os.path.isfile(beside):
        return beside, [
            f"the image {name} does not exist, so {beside} was read; "
            f"write `image: {beside.name}` for map_server to find it too"
        ]
    if "\N{REPLACEMENT CHARACTER}" in name:
        raise InputError("the image's name is not UTF-8 text; save the file as UTF-8")
    raise InputError(f"the image {named} does not exist")


def _occupancy_by_grey(mode: str, negate: bool, free: float, occupied: float) -> NDArray[np.int8]:
    """The occupancy value for each of the 256 greys."""
    grey = np.arange(256)
    if mode == "raw":
        return np.where(grey <= OCCUPIED, grey, UNKNOWN).astype(np.int8)
    shade = grey.astype(np.float32) / np.float32(255)
    darkness = shade if negate else 1 - shade
    table = np.full(256, UNKNOWN, np.int8)
    if mode == "scale" and free < occupied:
        table[:] = np.floor(100 * (darkness - free) / (occupied - free) + 0.5).clip(0, 100)
    table[darkness >= np.float32(occupied)] = OCCUPIED
    table[darkness <= np.float32(free)] = FREE
    return table

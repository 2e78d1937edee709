"""map_server's YAML and image, read by the rules of Nav2 from Jazzy on."""

import math
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray
from PIL import Image

from grid_planner.errors import InputError
from grid_planner.grid import FREE, OCCUPIED, UNKNOWN, Grid, check_size

REQUIRED = ("image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh")
MODES = ("trinary", "scale", "raw")
SAVED_UNKNOWN = 205  # The grey that map savers write for unknown space.


def read_map_server(text: str, folder: Path) -> tuple[Grid, str | None]:
    """The grid, and a warning if its unknown space seems to have become free."""
    fields = _fields(text)
    mode = str(fields.get("mode", "trinary")).strip().lower()
    if mode not in MODES:
        raise InputError(f"mode must be one of {', '.join(MODES)}, not {mode!r}")
    origin = fields["origin"]
    if not isinstance(origin, list) or len(origin) != 3:
        raise InputError("origin must be three numbers: [x, y, yaw]")
    origin = [_number("origin", value) for value in origin]
    resolution, negate, occupied, free = (
        _number(name, fields[name]) for name in ("resolution", *REQUIRED[3:])
    )
    if not 0 <= free <= occupied <= 1:
        raise InputError(
            f"free_thresh ({free:g}) and occupied_thresh ({occupied:g}) must rise from 0 to 1"
        )

    if not isinstance(fields["image"], str):
        raise InputError("image must be the name of a file")
    grey, opaque = _pixels(folder / Path(fields["image"]).expanduser())
    table = _occupancy_by_grey(mode, bool(negate), free, occupied)
    data = np.frombuffer(bytearray(grey[::-1]).translate(table.tobytes()), np.int8)
    data = data.reshape(grey.shape)
    if opaque is not None and mode != "raw":
        data[~opaque[::-1]] = UNKNOWN

    warning = None
    if mode == "trinary" and table[SAVED_UNKNOWN] == FREE and (grey == SAVED_UNKNOWN).any():
        warning = (
            f"grey {SAVED_UNKNOWN} usually means unknown, but free_thresh {free:g} makes it free; "
            "set free_thresh to 0.196 to keep it unknown"
        )
    return Grid(data, resolution, origin), warning


def _fields(text: str) -> dict[str, Any]:
    try:
        # Tabs and no-break spaces look like spaces, but YAML does not read them so.
        document = yaml.safe_load(text.expandtabs(1).replace("\xa0", " "))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"broken YAML: {' '.join(str(error).split())}") from error
    if not isinstance(document, dict):
        raise InputError(f"expected lines of `key: value` for {', '.join(REQUIRED)}")
    fields = {str(key).lower(): value for key, value in document.items() if value is not None}
    if missing := [name for name in REQUIRED if name not in fields]:
        raise InputError(f"{', '.join(missing)} must be given")
    return fields


def _number(name: str, value: Any) -> float:
    try:
        number = float(value)  # YAML 1.1 reads 5e-2 as text.
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        shown = type(value).__name__ if isinstance(value, list | dict) else repr(value)
        raise InputError(f"{name} must be a finite number, not {shown}")
    return number


def _pixels(file: Path) -> tuple[NDArray[np.uint8], NDArray[np.bool_] | None]:
    """Each pixel's grey and, if the image has transparency, whether it is opaque."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # Ours is stricter.
            image = Image.open(file)
        with image:
            check_size(*image.size)
            if image.mode.startswith("I"):  # 16 bits, which Pillow would clip rather than scale.
                return (np.asarray(image) >> 8).astype(np.uint8), None
            if "A" in image.mode or "transparency" in image.info:
                coloured = image.convert("RGBA")
                return np.asarray(coloured.convert("L")), np.asarray(
                    coloured.getchannel("A")
                ) == 255
            return np.asarray(image.convert("L")), None
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"the image {file} is over the limit of 100 million cells") from error
    except FileNotFoundError as error:
        raise InputError(f"the image {file} does not exist") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"the image {file} is truncated or unreadable: {error}") from error


def _occupancy_by_grey(mode: str, negate: bool, free: float, occupied: float) -> NDArray[np.int8]:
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

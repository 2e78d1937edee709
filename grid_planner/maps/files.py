"""Reading a map file of any supported format."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path

from grid_planner.errors import InputError, printable
from grid_planner.grid import MAX_CELLS, Cell, Grid
from grid_planner.maps.text import read_maze, read_moving_ai

LARGEST_TEXT = 2 * MAX_CELLS  # Bytes: every cell, and ample room for line ends.
LARGEST_YAML = 100_000
IMAGES = (".png", ".pgm")
FORMATS = "map_server's .yaml, a bare .png or .pgm, Moving AI's .map, a .txt maze"


@dataclass(frozen=True)
class MapFile:
    """A map, and what else its file says.

    Attributes:
        grid: The map.
        start: The (column, row) that a maze marks S.
        goal: The (column, row) that a maze marks G.
        warning: What the user should be told about how the file was read.
        sources: The files that were read: the map file, and then any image that it names.
    """

    grid: Grid
    start: Cell | None = None
    goal: Cell | None = None
    warning: str | None = None
    sources: tuple[Path, ...] = ()


def load_map(path: str | os.PathLike[str], resolution: float | None = None) -> Grid:
    """Read a map file.

    Args:
        path: map_server's `.yaml` or `.yml`, a bare `.png` or `.pgm`, a Moving AI `.map`, or a
            `.txt` maze. The suffix decides the format. A leading `~/` is the home folder.
        resolution: Metres per pixel. A bare image needs it, and no other format takes it.

    Returns:
        The map. The top line of the image or text is its last row. The two text formats have
        1 m cells. They and a bare image have their origin at the bottom left.

    Raises:
        InputError: The file or its image is missing, malformed or over 100 million cells. The
            message names the file and the cause.

    Warns:
        UserWarning: The image was found beside the YAML file and not at the path that it names,
            or `free_thresh` turns the grey of unknown space into free space.
    """
    found = read_map(path, resolution)
    if found.warning:
        warnings.warn(found.warning, stacklevel=2)
    return found.grid


def read_map(path: str | os.PathLike[str], resolution: float | None = None) -> MapFile:
    """Like `load_map`, but also returns a maze's marks, and returns any warning unraised."""
    try:
        return _read(Path(os.path.expanduser(path)), resolution)
    except OSError as error:
        raise InputError(printable(f"{path}: {error.strerror}")) from error
    except ValueError as error:  # An InputError, or a path that no file can have.
        raise InputError(printable(f"{path}: {error}")) from error


def _read(file: Path, resolution: float | None) -> MapFile:
    suffix = file.suffix.lower()
    if suffix in IMAGES:
        from grid_planner.maps.map_server import read_bare_image  # Pillow is slow to import.

        file.stat()  # A missing file is the first thing to say.
        if resolution is None:
            raise InputError(
                "an image has no scale; give its metres per pixel, as in --resolution 0.05, "
                "or give the .yaml that names it"
            )
        return MapFile(read_bare_image(file, resolution), sources=(file,))
    if resolution is not None:
        raise InputError(f"a resolution is only for a bare {' or '.join(IMAGES)} image")
    if suffix in (".yaml", ".yml"):
        from grid_planner.maps.map_server import read_map_server

        grid, image, notes = read_map_server(_text(file, LARGEST_YAML), file.parent)
        warning = printable(f"{file}: {'. Also, '.join(notes)}") if notes else None
        return MapFile(grid, warning=warning, sources=(file, image))
    if suffix == ".map":
        return MapFile(read_moving_ai(_text(file, LARGEST_TEXT)), sources=(file,))
    if suffix == ".txt":
        return MapFile(*read_maze(_text(file, LARGEST_TEXT)), sources=(file,))
    raise InputError(f"a map is one of: {FORMATS}")


def _text(file: Path, limit: int) -> str:
    if file.stat().st_size > limit:
        raise InputError(f"the file is too large: the limit for its format is {limit:,} bytes")
    # Bytes that are not UTF-8 do no harm in a comment. Anywhere else, the parser refuses them.
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("not UTF-8 text; save it as UTF-8")
    return text

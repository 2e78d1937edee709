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


def load_map(path: str | os.PathLike[str]) -> Grid:
    """Read a map file.

    Args:
        path: map_server's `.yaml` or `.yml`, a Moving AI `.map`, or a `.txt` maze. The suffix
            decides the format. A leading `~/` is the home folder.

    Returns:
        The map. The top line of the image or text is its last row. The two text formats have
        1 m cells and their origin at the bottom left.

    Raises:
        InputError: The file or its image is missing, malformed or over 100 million cells. The
            message names the file and the cause.

    Warns:
        UserWarning: The image was found beside the YAML file and not at the path that it names,
            or `free_thresh` turns the grey of unknown space into free space.
    """
    found = read_map(path)
    if found.warning:
        warnings.warn(found.warning, stacklevel=2)
    return found.grid


def read_map(path: str | os.PathLike[str]) -> MapFile:
    """Like `load_map`, but also returns a maze's marks, and returns any warning unraised."""
    try:
        return _read(Path(os.path.expanduser(path)))
    except OSError as error:
        raise InputError(printable(f"{path}: {error.strerror}")) from error
    except ValueError as error:  # An InputError, or a path that no file can have.
        raise InputError(printable(f"{path}: {error}")) from error


def _read(file: Path) -> MapFile:
    suffix = file.suffix.lower()
    if suffix in (".yaml", ".yml"):
        from grid_planner.maps.map_server import read_map_server  # Pillow is slow to import.

        grid, image, notes = read_map_server(_text(file, LARGEST_YAML), file.parent)
        warning = printable(f"{file}: {'. Also, '.join(notes)}") if notes else None
        return MapFile(grid, warning=warning, sources=(file, image))
    if suffix == ".map":
        return MapFile(read_moving_ai(_text(file, LARGEST_TEXT)), sources=(file,))
    if suffix == ".txt":
        return MapFile(*read_maze(_text(file, LARGEST_TEXT)), sources=(file,))
    raise InputError(
        "a map is map_server .yaml (which names its image), Moving AI .map or a .txt maze"
    )


def _text(file: Path, limit: int) -> str:
    if file.stat().st_size > limit:
        raise InputError(f"the file is too large: the limit for its format is {limit:,} bytes")
    # Bytes that are not UTF-8 do no harm in a comment. Anywhere else, the parser refuses them.
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("not UTF-8 text; save it as UTF-8")
    return text

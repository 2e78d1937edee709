"""Reading a map file of any supported format."""

import warnings
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from grid_planner.errors import InputError, printable
from grid_planner.grid import MAX_CELLS, Cell, Grid
from grid_planner.maps.text import read_maze, read_moving_ai

LARGEST_TEXT = 2 * MAX_CELLS  # Bytes: every cell, and ample room for line ends.
LARGEST_YAML = 100_000


@dataclass(frozen=True)
class MapFile:
    """A map, with the cells that a maze marks S and G, and what its user should be told."""

    grid: Grid
    start: Cell | None = None
    goal: Cell | None = None
    warning: str | None = None


def load_map(path: str | PathLike[str]) -> Grid:
    """Read map_server YAML, a Moving AI `.map` or a `.txt` maze. Raises `InputError`."""
    found = read_map(path)
    if found.warning:
        warnings.warn(found.warning, stacklevel=2)
    return found.grid


def read_map(path: str | PathLike[str]) -> MapFile:
    file = Path(path)
    try:
        return _read(file)
    except OSError as error:
        raise InputError(printable(f"{file}: {error.strerror}")) from error
    except UnicodeDecodeError as error:
        raise InputError(printable(f"{file}: not UTF-8 text; save it as UTF-8")) from error
    except InputError as error:
        raise InputError(printable(f"{file}: {error}")) from error


def _read(file: Path) -> MapFile:
    suffix = file.suffix.lower()
    if suffix in (".yaml", ".yml"):
        from grid_planner.maps.map_server import read_map_server  # Pillow is slow to import.

        grid, warning = read_map_server(_text(file, LARGEST_YAML), file.parent)
        return MapFile(grid, warning=warning and printable(f"{file}: {warning}"))
    if suffix == ".map":
        return MapFile(read_moving_ai(_text(file, LARGEST_TEXT)))
    if suffix == ".txt":
        return MapFile(*read_maze(_text(file, LARGEST_TEXT)))
    raise InputError(
        "a map is map_server .yaml (which names its image), Moving AI .map or a .txt maze"
    )


def _text(file: Path, limit: int) -> str:
    if file.stat().st_size > limit:
        raise InputError(f"the file is too large: the limit for its format is {limit:,} bytes")
    return file.read_text(encoding="utf-8-sig")

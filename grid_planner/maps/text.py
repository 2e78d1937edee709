"""Maps drawn in characters: text mazes and the Moving AI benchmark format. Cells are 1 m."""

import re

import numpy as np

from grid_planner.errors import InputError
from grid_planner.grid import FREE, OCCUPIED, Cell, Grid, check_size

Lines = list[tuple[int, str]]  # Each line that is not blank, with its number.


def read_maze(text: str) -> tuple[Grid, Cell | None, Cell | None]:
    """Read a maze: `#` is a wall and `.` is free. `S` and `G` are free too.

    A digit from 1 to 9 is free ground with terrain of that cost.

    Returns:
        The map, and the (column, row) of `S` and of `G`, each None if it is not marked.

    Raises:
        InputError: A character is unknown, a mark is repeated, or the lines differ in length.
    """
    lines = _lines(text)
    grid = _draw(lines, walls="#", floor=".SG", terrain="123456789")
    return grid, _find(lines, "S"), _find(lines, "G")


def write_maze(grid: Grid, start: Cell | None, goal: Cell | None) -> str:
    """The text of a maze. A cell that is not free becomes a wall, and a mark hides its cell."""
    characters = np.where(grid.data == FREE, ".", "#")
    if grid.terrain is not None:
        costly = (grid.data == FREE) & (grid.terrain > 1)
        characters[costly] = grid.terrain[costly].astype(str)
    for mark, cell in (("G", goal), ("S", start)):
        if cell:
            characters[cell[::-1]] = mark
    return "".join("".join(row) + "\n" for row in characters[::-1].tolist())


def read_moving_ai(text: str) -> Grid:
    """Read a Moving AI map. Swamp (`S`) is free, and trees (`T`) and water (`W`) are walls.

    Raises:
        InputError: The header is missing or disagrees with the rows, or a character is unknown.
    """
    lines = _lines(text)
    header = {line.split()[0].lower(): line.split()[-1] for _, line in lines[:4]}
    try:
        width, height, _ = int(header["width"]), int(header["height"]), header["map"]
    except (KeyError, ValueError):
        raise InputError(
            "the first four lines must be: type octile, height H, width W, map"
        ) from None
    check_size(width, height)
    grid = _draw(lines[4:], walls="@OTW", floor=".GS")
    if (grid.width, grid.height) != (width, height):
        raise InputError(
            f"the header says {width}×{height} cells, but {grid.width}×{grid.height} follow"
        )
    return grid


def _lines(text: str) -> Lines:
    stripped = (line.strip() for line in text.upper().splitlines())
    return [(number, line) for number, line in enumerate(stripped, 1) if line]


def _draw(lines: Lines, walls: str, floor: str, terrain: str = "") -> Grid:
    width = len(lines[0][1]) if lines else 0
    check_size(width, len(lines))
    unknown_character = re.compile(f"[^{re.escape(walls + floor + terrain)}]")
    for number, line in lines:
        if found := unknown_character.search(line):
            raise InputError(
                f"line {number} has {found.group()!r} in column {found.start() + 1}; "
                f"write {' '.join(walls)} for a wall and {' '.join(floor)} for free ground"
                + (", or a cost from 1 to 9" if terrain else "")
            )
        if len(line) != width:
            raise InputError(
                f"line {number} has {len(line)} cells, but line {lines[0][0]} has {width}"
            )
    text = bytearray("".join(line for _, line in reversed(lines)), "ascii")
    characters = list(map(chr, range(256)))
    values = text.translate(bytes(OCCUPIED if each in walls else FREE for each in characters))
    costs = None
    if any(digit.encode() in text for digit in terrain[1:]):
        digits = text.translate(bytes(int(each) if each in terrain else 1 for each in characters))
        costs = np.frombuffer(digits, np.uint8).reshape(-1, width)
    return Grid(np.frombuffer(values, np.int8).reshape(-1, width), terrain=costs)


def _find(lines: Lines, mark: str) -> Cell | None:
    rows = [(row, line) for row, (_, line) in enumerate(reversed(lines)) if mark in line]
    if sum(line.count(mark) for _, line in rows) > 1:
        raise InputError(f"the maze has more than one {mark}")
    return (rows[0][1].index(mark), rows[0][0]) if rows else None

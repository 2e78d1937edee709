"""The colours of every picture, RViz's included.

The hues are from Okabe and Ito's set for colour-blind readers. The layers differ in lightness too.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colour = tuple[int, int, int]

PAPER = (255, 255, 255)
INK = (34, 38, 46)
MUTED = (104, 110, 122)
COSTLY = (222, 222, 226)
BAND = (186, 188, 196)
UNKNOWN = (150, 158, 156)
OPEN = (245, 200, 50)
CLOSED_FIRST = (214, 234, 248)
CLOSED_LAST = (66, 154, 214)
PATH = (200, 70, 0)
ROUTE = (96, 40, 130)
REVERSE = (140, 60, 220)
BODY = (160, 100, 60)
TREE = (140, 192, 232)
START = (0, 130, 95)
GOAL = (170, 50, 120)
REACHABLE = (250, 228, 190)
TERRAIN = (58, 132, 30)
TERRAIN_INK = (20, 62, 10)
FAULTY = (248, 190, 200)
# By the cost of a terrain, how much of its colour is washed over whatever else a cell shows.
WASH = np.append([0, 0], np.linspace(0.2, 0.66, 8))
# One for each algorithm of a comparison, in turn.
SERIES = [(213, 94, 0), (0, 114, 178), (0, 158, 115), (204, 121, 167), (230, 159, 0), INK, ROUTE]


def blend(first: Colour, last: Colour, shares: ArrayLike) -> NDArray[np.uint8]:
    """Colours between two, for shares from 0 to 1."""
    steps = np.asarray(shares, np.float32)[..., None] * np.subtract(last, first, dtype=np.float32)
    return np.asarray(steps + np.array(first, np.float32), np.uint8)


def closed(order: ArrayLike) -> NDArray[np.uint8]:
    """Closed cells darken with the order in which they were closed, from 0 to 1."""
    return blend(CLOSED_FIRST, CLOSED_LAST, order)


def washed(colours: ArrayLike, terrain: ArrayLike) -> NDArray[np.uint8]:
    """Colours (..., 3) on terrain of these costs. Open cells take half, to stay yellow."""
    under = np.asarray(colours, np.float32)
    shares = WASH.take(np.asarray(terrain)) * np.where((under == OPEN).all(axis=-1), 0.5, 1)
    return np.asarray(under + (np.array(TERRAIN) - under) * shares[..., None], np.uint8)


def css(colour: Sequence[int]) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)

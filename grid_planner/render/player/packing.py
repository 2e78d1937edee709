"""Scenes and traces as JSON for the player. `search.js` undoes the packing.

Each event is stored as its difference from an earlier one: an opening from its parent, and a
closing from the opening that it ends. Those differences repeat, so they compress to a few bits.
"""

import base64
import zlib
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from grid_planner.grid import Floats, Ints
from grid_planner.render import palette
from grid_planner.render.scene import LEGEND, LETTERS, LINES, Raster, Scene
from grid_planner.render.vehicle import arcs
from grid_planner.search.trace import NEVER, Events, Trace, Tree

Json = dict[str, Any]

LARGEST_SIDE = 2048  # Pixels. On a larger map, one pixel stands for a square of cells.
MOST_STEPS = 4_000_000  # A longer search would take a browser too much memory.
FINE_STEPS = 20_000  # Up to here g and h keep four decimals, and beyond it two.


def pack(title: str, shows: Sequence[tuple[Scene, Trace | None]]) -> Json:
    """All that the player needs to show these searches side by side."""
    panels, present = [], set()
    for scene, trace in shows:
        raster = Raster(scene, LARGEST_SIDE, LARGEST_SIDE)
        notes = list(scene.notes)
        if trace and trace.steps > MOST_STEPS:
            trace = None
            notes.append(f"a search of over {MOST_STEPS:,} steps shows only its path")
        present.update(scene.with_lines({*raster.legend(searched=bool(trace), moving=bool(trace))}))
        search = trace and (_tree(trace.tree, trace.closed) if trace.tree else _search(trace))
        panels.append(_scene(raster) | {"notes": notes, "search": search})
    return {
        "title": title,
        "panels": panels,
        "layers": {
            layer.name.lower(): {
                "id": int(layer),
                "name": name,
                "colour": palette.css(colour),
                "letter": LETTERS.get(layer),
                "line": layer in LINES,
                "present": layer in present,
            }
            for layer, (name, colour) in LEGEND.items()
        },
        # By the cost of the terrain, the colours of free ground, open cells and closed ones.
        "shades": [_shades(cost) for cost in range(10)],
    }


@cache
def _shades(terrain: int) -> Json:
    free, opened, *closed = map(
        palette.css,
        palette.washed(
            [palette.PAPER, palette.OPEN, *palette.closed(np.linspace(0, 1, 48))], terrain
        ),
    )
    return {"free": free, "open": opened, "closed": closed}


def _scene(raster: Raster) -> Json:
    scene, (layers, colours) = raster.scene, raster.paint(None)
    origin, *axes = scene.costmap.grid.to_metres([(0, 0), (1, 0), (0, 1)])
    return {
        "title": scene.title,
        "caption": scene.caption,
        "block": raster.block,
        "corner": (raster.corner * raster.block).tolist(),
        "width": raster.width,
        "height": raster.height,
        "metres": None if scene.is_maze else np.array([origin, *(axes - origin)]).tolist(),
        "layers": _integers(layers),
        "colours": [_integers(colours[..., channel]) for channel in range(3)],
        "terrain": None if raster.terrain is None else _integers(raster.terrain),
        "marks": {layer.name.lower(): at.tolist() for layer, at in scene.marks()},
        "path": None if scene.path is None else _points(scene.path),
        "bodies": [_points(line) for line in scene.drive.bodies] if scene.drive else [],
        "reverse": [_points(line) for line in scene.drive.reverse] if scene.drive else [],
    }


def _tree(tree: Tree, closed: Events) -> Json:
    """For `tree.js`: each closed pose, and the points of its arc as measured from it."""
    unit = min(100, 2**29 / max(float(closed.f.max()), 1))
    places = np.floor(tree.poses[:, :2] * unit)
    return {
        "unit": unit,
        "corners": _points(tree.corners),
        "arcs": _integers(np.rint(arcs(tree, slice(None)) * unit) - places[:, None]),
        "poses": {
            "values": [
                *map(_integers, [*places.T, np.rint(closed.g * unit), np.rint(closed.h * unit)])
            ],
            "yaw": _integers(np.rint(tree.poses[:, 2] * unit)),
            "parent": _integers(np.diff(tree.parents, prepend=0)),
        },
    }


def _search(trace: Trace) -> Json:
    closed = trace.closed
    opened = trace.opened[np.flatnonzero(trace.opened.until > trace.opened.step)]
    largest = max(float(abs(column).max()) for column in (opened.g, opened.h))
    unit = min(10_000 if trace.steps <= FINE_STEPS else 100, 2**29 / max(largest, 1))
    opened_values, closed_values = (
        np.column_stack([each.cells, np.rint(np.column_stack([each.g, each.h]) * float(unit))])
        for each in (opened, closed)
    )

    opened_parents, closed_parents = _parents(closed, opened, closed)
    opened_parents[0] = closed_parents[0] = -1  # The start has none.
    from_parent = opened_values - closed_values[opened_parents]
    from_parent[0] = opened_values[0]

    # An opening ends when its cell is closed, or is opened again by a better route.
    last = np.minimum(opened.until, trace.steps) - 1
    taken = (opened.until != NEVER) & (closed.cells[last] == opened.cells).all(axis=1)
    openings = np.zeros(len(closed), np.intp)
    openings[last[taken]] = np.flatnonzero(taken)
    dropped = (opened.until != NEVER) & (openings[last] != np.arange(len(opened)))
    return {
        "figures": trace.algorithm.figures,
        "ranksBy": trace.algorithm.ranks_by,
        "unit": unit,
        "opened": {
            "step": _integers(np.diff(opened.step, prepend=0)),
            "lifetime": _integers(np.where(dropped, opened.until - opened.step, 0)),
            "parent": _integers(np.diff(opened_parents, prepend=0)),
            "values": [_integers(column) for column in from_parent.T],
        },
        "closed": {
            "opening": _integers(np.diff(openings, prepend=0)),
            "parent": _integers(closed_parents - opened_parents[openings]),
            "values": [_integers(each) for each in (closed_values - opened_values[openings]).T],
        },
    }


def _parents(closed: Events, *groups: Events) -> list[Ints]:
    """For each event, the index of its parent's latest closing up to then, or else its first."""

    def keys(cells: Any, steps: Any) -> Any:
        return (cells[:, 1].astype(np.int64) * width + cells[:, 0]) << 32 | steps

    width = int(closed.cells[:, 0].max()) + 1
    own = keys(closed.cells, closed.step)
    order = np.argsort(own)
    own, found = own[order], []
    for events in groups:
        wanted = keys(events.parents, events.step)
        before = np.searchsorted(own, wanted, "right") - 1
        missed = (before < 0) | (own[before] >> 32 != wanted >> 32)
        found.append(order[np.minimum(before + missed, len(order) - 1)])
    return found


def _points(points: Floats) -> list[list[float]]:
    return list(points.round(2).tolist())


def _integers(values: ArrayLike) -> Json:
    """Whole numbers, compressed: the lowest byte of each, then the next, as far as any has one."""
    signed = np.asarray(values).astype(np.int32).ravel()
    folded = (signed << 1 ^ signed >> 31).view(np.uint32)  # 0, -1, 1, -2 become 0, 1, 2, 3.
    shifts = range(0, int(folded.max()).bit_length(), 8)
    planes = b"".join((folded >> shift).astype(np.uint8).tobytes() for shift in shifts)
    return {
        "count": len(signed),
        "bytes": base64.b64encode(planes and zlib.compress(planes, 4)).decode(),
    }

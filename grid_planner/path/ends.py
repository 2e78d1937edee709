"""How a path gets from its exact start onto the grid's centres, and from those to its goal."""

import math
from dataclasses import dataclass

import numpy as np

from grid_planner.costmap import CostMap
from grid_planner.errors import GoalOccupied, StartOccupied
from grid_planner.graph.deadline import Deadline
from grid_planner.grid import NO_CELLS, Floats, Ints, cell_of, centred, place
from grid_planner.kernels import INSCRIBED, NO_INFORMATION, OBSTACLE, Disc, cells_along
from grid_planner.path import shape
from grid_planner.path.escape import step_off, ways_out
from grid_planner.path.tolerance import move_goal
from grid_planner.search.explain import Disconnected
from grid_planner.search.searcher import Searcher

NEAR_UNKNOWN = "too close to unknown ground or the map's edge"
MOST_LINKS = 64  # Centres that are tried from a point where the robot barely fits.


@dataclass(frozen=True, eq=False)
class Link:
    """The points from an end of the path to a passable cell, and the cells that they cross.

    The last point is that cell's centre, or has a safe straight line to it.
    """

    points: Floats
    cells: Ints

    def region(self, costmap: CostMap) -> int:
        return costmap.regions.of(costmap.index(*cell_of(self.points[-1])))


@dataclass(frozen=True, eq=False)
class Ends:
    """Links into one region. `escapes` says that the robot does not fit along the start's."""

    start: Link
    goal: Link
    escapes: bool
    notes: list[str]


def resolve_ends(
    searcher: Searcher,
    start: Floats,
    goal: Floats,
    name: str,
    deadline: Deadline,
    old_end: Floats | None = None,
) -> Ends:
    """Join two points of the map to the grid. `name` is what to call the goal.

    A goal that has to move stays near `old_end`, where the previous path to it ended.
    Raises `StartOccupied`, `GoalOccupied` or `Disconnected`.
    """
    costmap, grid = searcher.costmap, searcher.costmap.grid
    starts = _links(searcher, start)
    if escapes := not starts:
        starts = _escapes(searcher, start, deadline)
    regions = [link.region(costmap) for link in starts]

    goals, moved = _links(searcher, goal), None
    if not any(link.region(costmap) in regions for link in goals):
        reach = searcher.settings.tolerance / grid.resolution
        if not goals or _is_pocket(costmap, goals[0], reach):
            moved = move_goal(searcher, goal, reach, regions, deadline, old_end)
        if moved is None and not goals:
            raise GoalOccupied(_no_room(searcher, name, goal, reach))
    trouble = "enclosed" if goals else ""
    if moved is not None:
        goals = [_link(moved[None])]
    last = next((link for link in goals if link.region(costmap) in regions), None)
    if last is None:
        cells = cell_of(starts[0].points[-1]), cell_of(goals[0].points[-1])
        label = name if name == "the goal" else f"{name} {place(grid.to_metres(goal))}"
        raise Disconnected(costmap, *cells, label)
    first = starts[regions.index(last.region(costmap))]

    notes = []
    if escapes:
        metres = shape.lengths(first.points).sum() * grid.resolution
        notes.append(
            f"the start is {_trouble(searcher, start)}; the path leaves in its first {metres:.2f} m"
        )
    if moved is not None:
        notes.append(
            f"{name} is {trouble or _trouble(searcher, goal)}; it moved "
            f"{math.dist(goal, moved) * grid.resolution:.2f} m to {place(grid.to_metres(moved))}"
        )
    return Ends(first, last, escapes, notes)


def _link(points: Floats, cells: Ints | None = None) -> Link:
    return Link(points, points[-1:].astype(np.intp) if cells is None else cells)


def _links(searcher: Searcher, point: Floats) -> list[Link]:
    """The safe ways from a point onto the grid: the shortest into each region nearby."""
    costmap, disc = searcher.costmap, searcher.disc
    if disc.joins_centre(*point.tolist()):
        return [_link(point[None])]
    if not disc.is_clear([point]):
        return []
    links: dict[int, Link] = {}
    for cell in costmap.nearest_passable(point, 2 * disc.radius + 2)[:MOST_LINKS]:
        points = np.array([point, centred(cell)])
        if disc.is_clear(points):
            link = _link(points, costmap.cells(cells_along(disc.graph, points)))
            links.setdefault(link.region(costmap), link)
    return list(links.values())


def _escapes(searcher: Searcher, start: Floats, deadline: Deadline) -> list[Link]:
    """The ways out for a robot that does not fit where it stands."""
    costmap, disc = searcher.costmap, searcher.disc
    cell, crossed = cell_of(start), NO_CELLS
    if on_obstacle := costmap.bordered.item(costmap.index(*cell)) == OBSTACLE:
        radius = costmap.model.robot_radius / costmap.grid.resolution
        if (beside := step_off(costmap, start, radius)) is None:
            raise StartOccupied(
                f"the start {place(costmap.grid.to_metres(start))} is on an obstacle"
            )
        cell = beside
        crossed = costmap.cells(cells_along(disc.graph, [start, centred(cell)]))[:-1]
    # A robot that fits is never led along a way on which it would not.
    ways = [] if disc.is_clear([start]) else ways_out(costmap, cell, deadline)
    if not ways:
        raise StartOccupied(_no_room(searcher, "the start", start, 2 * disc.radius + 2))
    return [
        _link(
            np.vstack([start, centred(way if on_obstacle or len(way) == 1 else way[1:])]),
            np.vstack([crossed, way]),
        )
        for way in ways
    ]


def _is_pocket(costmap: CostMap, link: Link, reach: float) -> bool:
    """Whether all that can be reached from a goal lies within `reach` of it."""
    ends = costmap.cells((costmap.regions.runs(link.region(costmap)) - (0, 1)).ravel())
    return bool(np.hypot(*(ends + 0.5 - link.points[0]).T).max() <= reach)


def _trouble(searcher: Searcher, point: Floats) -> str:
    """Why the robot does not fit at a point."""
    costmap, disc = searcher.costmap, searcher.disc
    cost = costmap.bordered.item(costmap.index(*cell_of(point)))
    if cost == OBSTACLE:
        return "on an obstacle"
    if cost == NO_INFORMATION and not costmap.model.allow_unknown:
        return "on unknown ground"
    if disc.is_clear([point]):
        return "in a gap that is too narrow for cells of this size"
    # On a map that came inflated, a disc takes only obstacles to be solid.
    if disc.inflated or Disc(disc.graph, disc.radius, inflated=True).overlaps([point, point]):
        return "too close to an obstacle"
    return NEAR_UNKNOWN


def _no_room(searcher: Searcher, name: str, point: Floats, reach: float) -> str:
    """Why nothing within `reach` of the start or a goal will do, and which setting decides that."""
    costmap, settings, model = searcher.costmap, searcher.settings, searcher.costmap.model
    trouble = _trouble(searcher, point)
    robot = "the robot" if model.inflated else f"a robot_radius of {model.robot_radius:g} m"
    if model.has_footprint and not model.inflated:
        robot = f"the disc around the footprint, of radius {model.robot_radius:.2f} m,"
    message = f"{name} {place(costmap.grid.to_metres(point))} is {trouble}, with "
    if name == "the start":
        message += f"no short, safe way out for {robot}"
    else:
        message += f"no room for {robot} within the tolerance of {settings.tolerance:g} m"
    message = message.removesuffix(",")
    if model.allow_unknown:
        return message

    rows, columns = costmap.grid.window(cell_of(point), math.ceil(reach) + model.reach)
    lenient = model.lenient.costs(costmap.grid.data, rows, columns)
    gained = (lenient < INSCRIBED) | (lenient == NO_INFORMATION)
    gained &= costmap.costs[rows, columns] >= INSCRIBED
    y, x = np.nonzero(gained)
    near = np.hypot(x + columns.start + 0.5 - point[0], y + rows.start + 0.5 - point[1]) <= reach
    if "unknown" in trouble or near.any():
        message += "; set allow_unknown to let the robot overlap unknown ground"
    return message

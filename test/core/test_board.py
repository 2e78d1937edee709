"""What the editor's server works out, with no browser."""

import pytest

from grid_planner import Grid
from grid_planner.play.board import Board
from grid_planner.play.server import _form
from grid_planner.settings import Settings


@pytest.mark.parametrize(
    ("row", "settings", "maze"),
    [
        ([0, 1, 0, -1, 0], {}, "S#.#G\n"),
        ([0, 1, 60, 100, 0], {}, "S.##G\n"),
        ([0, 1, 60, 100, 0], {"occupied_threshold": 65}, "S..#G\n"),
        ([0, 60, 99, 100, 0], {"map_type": "costmap"}, "S.##G\n"),
    ],
)
def test_a_saved_maze_has_the_walls_that_the_search_saw(row, settings, maze):
    board = Board("map", Grid([row]), (0.5, 0.5), (4.5, 0.5))
    assert board.maze(Settings(**settings)) == maze


def test_the_editor_offers_no_margin_since_it_adds_none():
    options = _form(Settings(), ["astar"])["options"]
    assert "unknown_cost" in options
    assert "unknown_margin" not in options

"""The node lets go of old maps and tables, however the requests on them ended."""

import pytest
from nav_msgs.srv import GetPlan
from navigator import Navigator
from plugin import Plugin
from samples import grid_with

from grid_planner.ros.demo.client import stamped
from grid_planner.saved import SavedRequest

START = 0.5, 0.5
GOALS = [(3.5, 0.5), (8.5, 0.5), (9.5, 0.5), (11.5, 0.5)]  # Free, on a wall, behind it, and off.


def by_topic(ros):
    def ask(goal):
        ros.reports.clear()
        ros.send(stamped(*goal), "goal_pose")
        ros.wait(lambda: ros.reports, "a report")

    return ask


def by_service(ros):
    def ask(goal):
        request = GetPlan.Request(start=stamped(*START), goal=stamped(*goal))
        ros.call(GetPlan, "grid_planner/get_plan", request)

    return ask


def by_comparing(ros):
    send = by_topic(ros)
    return lambda goal: (send(goal), ros.trigger("grid_planner/compare"))


def by_action(ros):
    nav = Navigator(ros)
    return lambda goal: nav.result(nav.send(goal))


def by_plugin(ros):
    plugin = Plugin(ros, 10, 10, 1.0)
    plugin.costs[:, 8] = 254

    def ask(goal):
        plugin.costs[5, 5] += 7
        plugin.ask(START, goal)

    return ask


@pytest.mark.parametrize("way", [by_topic, by_service, by_comparing, by_action, by_plugin])
def test_old_maps_are_freed(troubled, way):
    troubled.place_robot(*START)
    troubled.watch_markers()
    ask = way(troubled)
    for number, goal in enumerate(GOALS * 3):
        troubled.send_map(grid_with(10, 10 + number, [(8, slice(None))]))
        ask(goal)
    with troubled.trouble("plan", "raise"):
        ask(GOALS[0])
    troubled.send_map(grid_with(10, 9))
    ask(GOALS[0])
    in_use, stranded, _ = troubled.census()
    assert stranded == 0
    assert 1 <= in_use <= 4


def test_old_tables_are_freed_while_a_path_that_used_them_is_out(troubled, tmp_path):
    def census_with_tables():
        """`~/get_plan` shows when tables are there, and leaves the path alone."""
        ask = by_service(troubled)
        for _ in range(100):
            troubled.idle(0.2)
            ask((9.5, 0.5))
            file = troubled.trigger("grid_planner/save_request").message
            if SavedRequest.load(file).snapshot.tables.nbytes:
                return troubled.census()[2]
        pytest.fail("no tables were built")

    troubled.set(table_memory=30, request_folder=str(tmp_path))
    troubled.place_robot(*START)
    troubled.send_map(grid_with(500, 500, [(400, slice(0, 490))]))
    before = census_with_tables()
    troubled.plan_to(50.5, 50.5)
    troubled.send_map(grid_with(500, 500, [(400, slice(10, 490))]))
    assert census_with_tables() < before + 15
    assert not troubled.paths
    troubled.watch_markers()
    troubled.layers()

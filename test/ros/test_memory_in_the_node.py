"""The node lets go of each old map, however the requests on it ended."""

import pytest
from nav_msgs.srv import GetPlan
from navigator import Navigator
from plugin import Plugin
from samples import grid_with

from grid_planner.ros.demo.client import stamped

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

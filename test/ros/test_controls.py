"""RViz's buttons and menus, pressed over DDS."""

import numpy as np
import pytest
from geometry_msgs.msg import Point, PointStamped
from nav_msgs.msg import OccupancyGrid
from rcl_interfaces.srv import GetParameters
from rig import cells_of, status
from samples import BARE, grid_with
from screen import Controls, Feedback
from std_msgs.msg import Header

from grid_planner.algorithms import ALGORITHMS
from grid_planner.ros.support import convert
from grid_planner.ros.support.topics import LATCHED

VIEWING = {"restart", "back", "pause", "step", "replay_duration", "compare"}
STEERING = {"algorithm", "heuristic", "connectivity"}


def parameter(rig, name, node="grid_planner"):
    request = GetParameters.Request(names=[name])
    (value,) = rig.call(GetParameters, f"{node}/get_parameters", request).values
    return {2: value.integer_value, 3: value.double_value, 4: value.string_value}[value.type]


def hint(text):
    return lambda layers: "hint" in layers and text in layers["hint"][0].text


def test_the_replay_by_its_buttons(ros):
    ros.watch_markers()
    ros.send_map(grid_with(6, 1))
    ros.estimate(0.5, 0.5)
    controls = Controls(ros)
    controls.press("step")
    ros.layers(hint("no search yet"))
    ros.layers(status("(paused)"))

    ros.set(replay_duration=3000)
    ros.plan_to(5.5, 0.5)
    for name, step in (("step", 1), ("step", 2), ("back", 1), ("step", 2), ("restart", 0)):
        controls.press(name)
        layers = ros.layers(status(f"step {step} of 6 (paused)"))
        assert cells_of(layers, "closed") == {(x, 0) for x in range(step)}
        assert "path" not in layers
    assert ros.trigger("grid_planner/replay/back").message == "paused at step 0 of 6"

    controls.shows("pause", "Play")
    controls.press("pause")
    controls.shows("pause", "Pause")
    ros.layers(lambda layers: layers["status"][0].text == "A*: step 0 of 6")
    controls.press("pause")
    ros.layers(status("(paused)"))

    controls.choose("replay_duration", "at once")
    assert parameter(ros, "replay_duration") == 0
    ros.layers(lambda layers: "path" in layers)
    controls.press("pause")
    ros.layers(hint("Choose a slower one"))
    controls.press("back")
    assert "path" not in ros.layers(status("step 5 of 6 (paused)"))

    controls.choose("replay_duration", "180 s a search")
    for step in range(1, 6):
        controls.press("step")
        ros.layers(status(f"step {step} of 6"))
    controls.press("step")
    ros.layers(lambda layers: "path" in layers)
    controls.press("pause")  # From the end, Play begins again.
    ros.layers(lambda layers: layers["status"][0].text == "A*: step 0 of 6")
    assert not ros.paths


def test_the_menus_and_compare(ros):
    ros.watch_markers()
    ros.send_map(grid_with(6, 6))
    ros.estimate(0.5, 0.5)
    assert len(ros.plan_to(5.5, 5.5)) == 6
    controls = Controls(ros)
    controls.choose("connectivity", "4")
    assert len(ros.next_path()) == 11
    controls.choose("heuristic", "manhattan")
    assert parameter(ros, "heuristic") == "manhattan"
    for name in ("bfs", "dijkstra", "greedy", "jps"):
        algorithm = ALGORITHMS[name]
        controls.choose("algorithm", algorithm.title)
        assert parameter(ros, "algorithm") == name
        layers = ros.layers(status(f"{algorithm.title}:"))
        figures = {"f", "g", "h"} if algorithm.informed else {"g"}
        assert layers.keys() & {"f", "g", "h"} == figures
        assert {each.text for each in layers["legend"]} & {"f", "g", "h"} == figures
    controls.shows("connectivity", "(JPS takes 8)")
    ros.set(algorithm="bfs")  # The menus follow the terminal.
    controls.shows("algorithm", "BFS")
    controls.shows("heuristic", "(not used)")

    for name, entry in (("algorithm", 0), ("algorithm", 99), ("nothing", 1), ("step", 1)):
        controls.send(name, Feedback.MENU_SELECT, entry)
    controls.press("compare")
    ros.layers(lambda layers: "compare/astar" in layers)
    assert parameter(ros, "algorithm") == "bfs"
    controls.press("restart")
    assert "paused" not in ros.layers()["status"][0].text


def test_a_click_cannot_reroute_a_live_robot_unless_that_is_allowed(ros):
    def offered(names):
        ros.wait(lambda: controls.active() == names, f"the controls {names}")

    ros.watch_markers()
    ros.send_map(grid_with(6, 6))
    controls = Controls(ros)
    offered(VIEWING | STEERING)
    ros.set(start_source="tf")  # As under Nav2, even before a pose has come.
    offered(VIEWING)
    ros.set(start_source="auto")
    offered(VIEWING | STEERING)
    ros.place_robot(0.5, 0.5)
    ros.plan_to(5.5, 5.5)
    offered(VIEWING)

    before = {name: parameter(ros, name) for name in STEERING}
    for name in STEERING:  # As from a menu that was open when the robot appeared.
        controls.send(name, Feedback.MENU_SELECT, 1 if name == "connectivity" else 2)
    for name in VIEWING - {"replay_duration"}:
        controls.press(name)
    controls.choose("replay_duration", "5 s a search")
    assert {name: parameter(ros, name) for name in STEERING} == before
    ros.idle(0.2)
    assert not ros.paths

    ros.set(allow_steering=True)
    controls.choose("connectivity", "4")
    assert len(ros.next_path()) == 11
    assert not ros.paths


@pytest.mark.parametrize("kind", ["random", "floor_plan"])
def test_the_sandbox_by_its_controls(rig, kind):
    def next_map():
        return convert.to_grid(rig.wait(lambda: maps, "a map").pop(0)).data

    maps = rig.collect(OccupancyGrid, "map", LATCHED)
    rig.start("sandbox_node", map=kind)
    first = next_map()
    controls = Controls(rig, "sandbox")
    assert np.array_equal(next_map(), first)  # RViz connects again after its Reset.
    click = PointStamped(header=Header(frame_id="map"), point=Point(x=2.5, y=5.5))
    rig.send(click, "clicked_point")
    assert not np.array_equal(next_map(), first)
    controls.press("undo_edits")
    assert np.array_equal(next_map(), first)
    controls.shows("new_map", "New map" if kind == "random" else "Start over")
    controls.press("new_map")
    assert np.array_equal(next_map(), first) == (kind == "floor_plan")
    controls.choose("speed", "still")
    assert parameter(rig, "speed", "sandbox") == 0


def test_what_rviz_has_dropped_comes_back(rig):
    backdrops = rig.collect(OccupancyGrid, "grid_planner/backdrop", LATCHED)
    rig.start_planner(**BARE).watch_markers()
    rig.send_map(grid_with(6, 1))
    rig.estimate(0.5, 0.5)
    rig.plan_to(5.5, 0.5)
    shown = rig.layers()
    for _ in range(2):  # A namespace is ticked again, of which RViz says nothing.
        rig.markers.clear()
        assert rig.layers() == shown
    rig.wait(lambda: backdrops, "the backdrop")
    backdrops.clear()
    Controls(rig)  # Reset.
    rig.wait(lambda: backdrops, "the backdrop, again")

"""What can be checked of RViz's picture without a screen."""

import runpy
from itertools import combinations

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from nav_msgs.msg import OccupancyGrid
from rig import cells_of, points_of, status
from samples import BARE, ROOT, grid_with
from screen import Controls, box_of, overlap
from visualization_msgs.msg import Marker, MarkerArray

from grid_planner import Grid, InputError
from grid_planner.algorithms import ALGORITHMS
from grid_planner.maps import generate
from grid_planner.render import palette
from grid_planner.ros.outputs.drawing import font, shapes
from grid_planner.ros.rviz_config import fitted, view_parameters
from grid_planner.ros.support import convert
from grid_planner.ros.support.topics import LATCHED
from grid_planner.sandbox import SandboxOptions, make_map

TEMPLATE = ROOT / "config" / "grid_planner.rviz"
WINDOW = np.array([1056, 806])  # The pixels of its 3D view, from a screenshot.
ON_THE_MAP = {"f", "g", "h", "start", "goal", "gap", "grid"}  # Namespaces whose text is.
fit_view = runpy.run_path(str(ROOT / "launch" / "nodes.py"))["fit_view"]


def view_of(config):
    """The corners of what RViz shows, and its pixels per metre."""
    view = yaml.safe_load(config)["Visualization Manager"]["Views"]["Current"]
    half = WINDOW / 2 / view["Scale"]
    return np.array([-half, half]) + np.array([view["X"], view["Y"]]), view["Scale"]


def holds(outer, inner):
    return bool((outer[0] <= inner[0]).all() and (inner[1] <= outer[1]).all())


def known_box(grid):
    cells = np.argwhere(grid.data != -1)[:, ::-1]
    corners = grid.to_metres(np.vstack([cells + each for each in np.ndindex(2, 2)]))
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def check_picture(markers, controls, grid):
    """Everything is valid, in view and legible, and no text covers the map or other text."""
    view, scale = view_of(fitted(TEMPLATE, grid))
    known = known_box(grid)
    assert holds(view, known)
    assert (np.ptp(known, axis=0) * scale).max() > 500
    parts = [(each, (0, 0)) for each in markers if each.action == Marker.ADD]
    assert len({(each.ns, each.id) for each, _ in parts}) == len(parts)
    texts = []
    for marker, offset in [*parts, *(part for each in controls for part in each.parts())]:
        if marker.type == Marker.TRIANGLE_LIST:  # Without a colour each, RViz would shade them.
            assert 0 < len(marker.points) == 3 * len(marker.colors), marker.ns
        assert marker.type in (4, 5, 9, 11), marker.ns
        box = box_of(marker, offset)
        assert holds(view, box), (marker.ns, marker.text)
        if marker.type == Marker.TEXT_VIEW_FACING and marker.ns not in ON_THE_MAP:
            assert marker.text.isascii()
            assert marker.scale.z * scale > 13.9, marker.text
            assert not overlap(box, known), marker.text
            texts.append((marker.text, box))
    for (first, a), (second, b) in combinations(texts, 2):
        assert not overlap(a, b), (first, second)


def height(marker):
    (z,) = {marker.pose.position.z + point.z for point in marker.points} or {marker.pose.position.z}
    return z


def island():
    """A small known area far from the origin, on a turned map that is mostly unknown."""
    data = np.full((300, 400), -1, np.int8)
    data[100:160, 200:290] = 0
    data[100:140, 240] = 100
    return Grid(data, 0.05, (5000, -300, 0.4))


def test_every_kind_of_picture_fits_the_view(ros):
    ros.watch_markers()
    controls = Controls(ros)
    ros.set(allow_unknown=False)
    for grid, start, goal in (
        (grid_with(10, 10, [(4, slice(0, 7))]), (0, 0), (9, 0)),
        (grid_with(6, 900), (0, 0), (5, 899)),
        (generate.floor_plan(), (30, 30), (290, 170)),
        (island(), (210, 110), (280, 110)),
    ):

        def check(condition, grid=grid):
            ros.layers(condition)
            controls.connect()
            check_picture(ros.markers[-1].markers, [controls], grid)

        ros.trigger("grid_planner/cancel")
        ros.set(replay_duration=0)
        ros.send_map(grid)
        ros.estimate(*grid.centres(start))
        ros.plan_to(*grid.centres(goal))
        check(lambda layers: "path" in layers)
        ros.trigger("grid_planner/compare")
        check(lambda layers: "compare/astar" in layers)
        ros.trigger("grid_planner/replay/back")
        check(lambda layers: "route" in layers)
        ros.plan_to(-1e6, 0)
        check(lambda layers: "failure" in layers)


def test_the_demo_opens_with_a_hint_and_its_layers_lie_apart(rig):
    ground, robot = (
        rig.collect(MarkerArray, f"grid_planner/{name}", LATCHED) for name in ("ground", "robot")
    )
    preset = ["--params-file", str(ROOT / "config" / "classroom.yaml")]
    maps = rig.collect(OccupancyGrid, "map", LATCHED)
    rig.start("sandbox_node", preset, map="random")
    rig.start_planner(preset).watch_markers()
    assert "2D Goal Pose" in rig.layers(status("Set a goal"))["hint"][0].text
    rig.set(replay_duration=0)
    rig.plan_to(9.5, 9.5)
    rig.trigger("grid_planner/replay/back")
    layers = rig.layers(lambda layers: "route" in layers)
    rig.wait(lambda: ground and robot and len(robot[-1].markers) > 1, "the ground and the robot")
    markers = [*rig.markers[-1].markers, *ground[-1].markers, *robot[-1].markers]
    controls = [Controls(rig), Controls(rig, "sandbox")]
    assert "algorithm" in controls[0].active()
    check_picture(markers, controls, grid := convert.to_grid(maps[-1]))

    first = {each.ns: each for each in reversed(markers)}
    order = "closed", "grid", "walls", "parents", "route", "f", "current", "start", "robot"
    assert np.diff([0, *(height(first[name]) for name in order)]).min() > 0.0099
    assert convert.planar(first["robot"].pose)[:2] == (0.5, 0.5)
    walls = {"walls": [first["walls"]]}
    assert cells_of(walls, "walls") == {(x, y) for y, x in np.argwhere(grid.data == 100)}
    assert len(first["grid"].points) == 6 * 2 * 11
    for name, colour in (("open", palette.OPEN), ("walls", palette.INK)):
        shades = {tuple(round(255 * x) for x in (c.r, c.g, c.b)) for c in first[name].colors}
        assert shades == {colour}
    assert {"f = g + h", "open", "wall"} <= {each.text for each in layers["legend"]}


def test_before_the_map_the_hint_is_in_the_view_that_awaits_it(ros):
    ros.watch_markers()
    assert holds(view_of(TEMPLATE.read_text())[0], box_of(ros.layers(status("map"))["status"][0]))
    ros.set(**view_parameters(island()))
    view = view_of(fitted(TEMPLATE, island()))[0]
    ros.layers(lambda layers: holds(view, box_of(layers["status"][0])))


def test_a_wall_edit_shows_while_the_replay_is_paused(rig):
    ground = rig.collect(MarkerArray, "grid_planner/ground", LATCHED)
    backdrops = rig.collect(OccupancyGrid, "grid_planner/backdrop", LATCHED)
    rig.start_planner(**BARE).watch_markers()
    rig.send_map(grid_with(6, 2))
    rig.estimate(0.5, 0.5)
    rig.plan_to(5.5, 0.5)
    rig.layers()
    rig.trigger("grid_planner/replay/back")
    assert (2, 0) in cells_of(rig.layers(status("step 5 of 6 (paused)")), "closed")
    rig.send_map(grid_with(6, 2, [(2, 0)]))
    layers = rig.layers(lambda layers: "planned again" in layers["hint"][0].text)
    layers = rig.layers(lambda layers: (2, 0) not in cells_of(layers, "closed"))
    assert "step 5 of 6 (paused)" in layers["status"][0].text
    assert len(layers["g"]) == len(cells_of(layers, "closed") | cells_of(layers, "open"))
    rig.wait(lambda: ground and ground[-1].markers[-1].ns == "walls", "the wall")
    assert cells_of({"walls": ground[-1].markers[-1:]}, "walls") == {(2, 0)}
    rig.wait(lambda: backdrops and backdrops[-1].data[2] > 80, "the wall in the backdrop")


def test_a_comparison_shows_every_path_where_all_coincide(ros):
    ros.watch_markers()
    ros.send_map(grid_with(20, 1))
    ros.estimate(0.5, 0.5)
    ros.plan_to(19.5, 0.5)
    ros.trigger("grid_planner/compare")
    layers = ros.layers(lambda layers: "compare/astar" in layers)
    lines = [
        each
        for name in layers
        for each in layers[name]
        if each.type in (Marker.LINE_STRIP, Marker.LINE_LIST)
    ]

    def on_top(x):
        def covers(line):
            ends = points_of(line)[:, 0]
            spans = ends.reshape(-1, 2) if line.type == Marker.LINE_LIST else [ends[[0, -1]]]
            return any(low <= x < high for low, high in spans)

        *_, second, top = sorted(filter(covers, lines), key=height)
        assert height(top) - height(second) > 0.0099
        return top.ns

    assert {on_top(x) for x in np.linspace(5, 8, 40)} == {each.ns for each in lines}
    for name, algorithm in ALGORITHMS.items():
        assert algorithm.title in [each.text for each in layers[f"compare/{name}"]]
    assert "19.00 m" in [each.text for each in layers["compare/jps"]]


def test_a_slow_recording_holds_up_neither_paths_nor_the_replay(troubled):
    ros = troubled
    ros.watch_markers()
    ros.set(algorithm="dijkstra", replay_duration=0.5)
    ros.send_map(grid_with(1000, 1000))
    ros.estimate(0.5, 0.5)
    with ros.trouble("record", "stall") as reached:
        assert len(ros.plan_to(999.5, 999.5)) == 1000
        reached()
        assert "recorded" in ros.layers(lambda layers: "path" in layers)["hint"][0].text
        assert len(ros.plan_to(999.5, 990.5)) == 1000
    assert ros.layers()["goal"][0].pose.position.y == 990.5


@pytest.mark.parametrize("kind", ["floor_plan", "random", "maze", str(ROOT / "examples/rooms.txt")])
def test_the_launch_fits_the_view_to_the_sandboxs_own_map(tmp_path, kind):
    mine = tmp_path / "mine.yaml"
    mine.write_text(
        "demo: {sandbox: {ros__parameters: {size: 70, wall_share: 1e-1}}}\n"
        "/other/sandbox: {ros__parameters: {size: 500}}\n"
    )
    launch = {"grid_planner.sandbox": kind, "ros_namespace": "/demo", "map": kind}
    file, _ = fit_view(TEMPLATE, launch, [str(ROOT / "config/classroom.yaml"), str(mine)], tmp_path)
    view, scale = view_of(file.read_text())
    known = known_box(make_map(SandboxOptions(map=kind, size=70)).grid)
    assert holds(view, known)
    assert (np.ptp(known, axis=0) * scale).max() > 600


def test_the_launch_fits_the_view_to_a_named_file(tmp_path):
    assert fit_view(TEMPLATE, {"map": ""}, [], tmp_path) == (TEMPLATE, {})
    with pytest.raises(InputError, match="No such file"):
        fit_view(TEMPLATE, {"map": "gone.yaml"}, [], tmp_path)
    for name, has_figures in (("maze.txt", True), ("rooms.txt", False)):
        file, camera = fit_view(TEMPLATE, {"map": str(ROOT / "examples" / name)}, [], tmp_path)
        assert view_of(file.read_text())[1] == camera["view_scale"]
        displays = yaml.safe_load(file.read_text())["Visualization Manager"]["Displays"]
        displays = {each["Name"]: each for each in displays}
        assert displays["Search"]["Namespaces"]["f"] == has_figures
        assert not displays["Plan, as sent"]["Enabled"]  # It would give the answer away.


def test_the_sandboxs_robot_does_not_start_in_a_gap_in_the_outer_wall(tmp_path):
    (tmp_path / "open.txt").write_text("#.......#\n" * 5 + "#########\n")
    column, row = make_map(SandboxOptions(map=str(tmp_path / "open.txt"))).start
    assert (3 <= column <= 5, row) == (True, 3)


@given(arrays(np.int8, st.tuples(st.integers(1, 7), st.integers(1, 7)), elements=st.integers(0, 2)))
def test_merged_tiles_cover_each_cell_once_in_its_own_shade(values):
    def painted(boxes, shades):
        canvas = np.zeros_like(values)
        for (left, bottom, right, top), shade in zip(boxes, shades, strict=True):
            canvas[bottom:top, left:right] += shade
        return canvas.tolist()

    mask = values > 0
    boxes, shades = shapes.merge(np.argwhere(mask)[::-1, ::-1], values[mask][::-1])
    assert painted(boxes, shades) == values.tolist()
    assert len(boxes) == 1 or len(np.unique(values)) > 1 or not mask.any()
    boxes = shapes.merge_mask(mask, 100)
    assert painted(boxes, [1] * len(boxes)) == mask.tolist()
    assert (shapes.merge_mask(mask, 0) is None) == mask.any()


@given(st.text(max_size=200), st.integers(5, 40), st.integers(1, 4))
def test_any_text_wraps_within_its_room(text, room, most):
    lines = font.wrap(text, room, most)
    assert lines.isascii()
    assert font.width(lines) <= room
    assert lines.count("\n") < most
    assert lines.endswith("...") or "".join(lines.split()) == "".join(font.plain(text).split())

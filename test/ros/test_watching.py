"""The markers, the replay, and the sandbox."""

import math

import numpy as np
from geometry_msgs.msg import Point, PointStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rig import cells_of, points_of, status
from samples import BARE, bare, grid_with
from std_msgs.msg import Header

from grid_planner import Grid
from grid_planner.algorithms import ALGORITHMS
from grid_planner.ros.support import convert
from grid_planner.ros.support.topics import LATCHED

ALL = slice(None)


def click(rig, x, y):
    rig.send(PointStamped(header=Header(frame_id="map"), point=Point(x=x, y=y)), "clicked_point")


def test_toggle_a_wall_and_step_the_replay(rig):
    settings = {"connectivity": 4, "heuristic": "manhattan"}
    maps = rig.collect(OccupancyGrid, "map", LATCHED)
    rig.start("sandbox_node", map="random", size=10, wall_share=0, speed=0)
    rig.start_planner(**BARE, **settings, replan="always", replay_duration=3000).watch_markers()
    assert len(rig.plan_to(4.5, 0.5)) == 5
    assert rig.trigger("grid_planner/replay/step").message == "paused at step 1 of 5"

    click(rig, 2.5, 0.5)
    assert len(rig.next_path()) == 7
    assert rig.trigger("grid_planner/replay/step").message == "paused at step 2 of 5"

    rig.trigger("grid_planner/replay/restart")
    trace = bare(convert.to_grid(maps[-1]), **settings).trace((0, 0), (4, 0))
    for step in range(1, trace.steps):
        rig.trigger("grid_planner/replay/step")
        layers = rig.layers(status(f"step {step} of {trace.steps}"))
        known = trace.open_at(step), trace.closed_at(step)
        for name, events in zip(("open", "closed"), known, strict=True):
            assert cells_of(layers, name) == set(map(tuple, events.cells.tolist()))
        assert sorted(float(each.text) for each in layers["f"]) == sorted(
            [*known[0].f, *known[1].f]
        )
        assert len(layers["parents"][0].points) == 6 * (len(layers["g"]) - 1)
        current = layers["current"][0].pose.position
        assert [int(current.x), int(current.y)] == trace.closed.cells[step - 1].tolist()
        assert step == 1 or (0, 0) in cells_of(layers, "route")
        assert "path" not in layers
    rig.trigger("grid_planner/replay/step")
    closed = rig.layers(lambda layers: "path" in layers)["closed"][0]
    assert (np.diff([colour.r for colour in closed.colors[::2]]) < 0).all()

    assert rig.trigger("sandbox/undo_edits").success
    assert len(rig.next_path()) == 5
    rig.estimate(4.5, 3.5)
    assert rig.next_path()[0, :2].tolist() == [4.5, 3.5]


def test_a_replay_plays_pauses_and_resumes(ros):
    ros.watch_markers()
    ros.set(replay_duration=2, algorithm="bfs")
    ros.send_map(grid_with(40, 40))
    ros.estimate(0.5, 0.5)
    ros.plan_to(39.5, 39.5)
    ros.layers(lambda layers: "route" in layers)
    paused = ros.trigger("grid_planner/replay/pause").message
    assert paused.startswith("paused at step")
    ros.idle(0.3)
    assert ros.trigger("grid_planner/replay/pause").message == paused.replace("paused", "playing")
    assert len(cells_of(ros.layers(lambda layers: "path" in layers), "closed")) == 1600


def test_a_late_subscriber_gets_a_million_cells_within_the_budget(ros):
    ros.set(algorithm="dijkstra", marker_budget=3000)
    ros.send_map(grid_with(1000, 1000))
    ros.estimate(0.5, 0.5)
    ros.plan_to(999.5, 999.5)
    ros.watch_markers()
    layers = ros.layers()
    tiles = np.vstack(
        [points_of(each) for name in {"open", "closed"} & set(layers) for each in layers[name]]
    )
    sides = np.ptp(tiles.reshape(-1, 6, 2), axis=1)
    assert sides.prod(axis=1).sum() == 1000 * 1000
    block = np.gcd.reduce(tiles[tiles < 1000].astype(int))
    assert 2000 < math.ceil(1000 / block) ** 2 <= 3000
    assert len(sides) < 1500  # Blocks of one shade share a tile.
    names = [(marker.ns, marker.id) for marker in ros.markers[-1].markers]
    assert len(names) == len(set(names))


def test_markers_lie_on_the_cells_of_a_rotated_map(ros):
    grid = Grid(np.zeros((1, 3), np.int8), 1.0, (10, 20, math.pi / 2))
    ros.watch_markers()
    ros.send_map(grid)
    ros.estimate(9.5, 20.5)
    ros.plan_to(9.5, 22.5)
    assert cells_of(ros.layers(), "closed") == {(9, 20), (9, 21), (9, 22)}


def test_a_failure_is_explained_and_marked(ros):
    ros.watch_markers()
    ros.set(robot_radius=1)
    ros.send_map(grid_with(11, 5, [(5, [0, 1, 3, 4])]))
    ros.estimate(0.5, 0.5)
    ros.plan_to(10.5, 0.5)
    layers = ros.layers(lambda layers: "failure" in layers)
    assert "too wide" in " ".join(layers["failure"][0].text.split())
    assert cells_of(layers, "reachable") == {(x, y) for x in range(4) for y in range(5)}
    assert convert.planar(layers["gap"][0].pose)[:2] == (5.5, 2.5)


def test_compare_and_a_changed_setting_after_arrival(ros):
    assert not ros.trigger("grid_planner/compare").success
    ros.watch_markers()
    ros.send_map(grid_with(9, 9, [(4, slice(0, 6))]))
    ros.place_robot(0.5, 0.5)
    ros.plan_to(8.5, 0.5)
    rows = [line.split() for line in ros.trigger("grid_planner/compare").message.splitlines()[2:]]
    assert [row[0] for row in rows] == list(ALGORITHMS)
    assert rows[0][1:4] == ["16.49", "16.5", "0.50"]
    layers = ros.layers(lambda layers: "compare/astar" in layers)
    colours = {str(layers[f"compare/{name}"][0].color) for name in ALGORITHMS}
    assert len(colours) == len(ALGORITHMS)

    ros.place_robot(8.5, 0.5)
    ros.report(state="arrived")
    ros.set(algorithm="bfs")
    assert (0, 0) in cells_of(ros.layers(status("BFS")), "closed")
    assert not ros.paths


def test_the_sandbox_makes_maps_and_keeps_the_last_good_one(rig, tmp_path):
    def next_map():
        return convert.to_grid(rig.wait(lambda: maps, "a map").pop(0)).data

    maps = rig.collect(OccupancyGrid, "map", LATCHED)
    rig.start("sandbox_node", map="random", seed=5)
    first = next_map()
    assert (first.shape, (first == 100).mean()) == ((20, 20), 0.25)
    assert rig.trigger("sandbox/new_map").success
    assert not np.array_equal(next_map(), first)
    rig.set("sandbox", seed=5)
    assert np.array_equal(next_map(), first)
    assert "No such file" in rig.set("sandbox", map=str(tmp_path / "absent.yaml")).reason
    (tmp_path / "tiny.txt").write_text("S#\n..\n")
    rig.set("sandbox", map=str(tmp_path / "tiny.txt"))
    assert next_map().tolist() == [[0, 0], [0, 100]]
    click(rig, 50.0, 0.0)
    rig.logged("off the map")
    rig.set("sandbox", map="floor_plan")
    plain = next_map()
    click(rig, 2.0, 5.0)
    assert (next_map() != plain).sum() == 49


def test_the_robot_gets_through_while_doors_close_and_open(rig):
    def toggle_door(x, y):
        click(rig, x, y)
        return convert.to_grid(rig.wait(lambda: maps, "the edited map").pop())

    def drive_until(condition, grid):
        """The robot's disc, less half a cell's diagonal, must stay off the walls as they are."""
        walls = grid.centres(np.argwhere(grid.data == 100)[:, ::-1])
        odometry.clear()
        while True:
            x, y, _ = convert.planar(rig.wait(lambda: odometry, "odometry").pop(0).pose.pose)
            assert np.hypot(*(walls - (x, y)).T).min() > 0.22 - 0.036
            if condition(x, y):
                return
            budget.pop()

    maps, odometry, budget = (
        rig.collect(OccupancyGrid, "map", LATCHED),
        rig.collect(Odometry, "odom"),
        [0] * 1500,
    )
    rig.start("sandbox_node", speed=3, brush_radius=0.65)
    grid = convert.to_grid(rig.wait(lambda: maps, "the map").pop())
    grid = toggle_door(11.07, 1.55)
    rig.start_planner().plan_to(14.5, 8.5)
    drive_until(lambda x, y: x > 5, grid)
    grid = toggle_door(
        11.07, 5.0
    )  # The corridor's end closes, so the way is through the north room.
    drive_until(lambda x, y: y > 6.3, grid)
    rig.paths.clear()
    grid = toggle_door(11.07, 8.75)  # Now no way is left.
    rig.wait(lambda: rig.paths and not rig.paths[-1].poses, "the empty path")
    grid = toggle_door(11.07, 5.0)
    drive_until(lambda x, y: math.dist((x, y), (14.5, 8.5)) < 1e-6, grid)
    rig.report(state="arrived")

"""The node's end of the Nav2 plugin, over DDS."""

import signal

import numpy as np
import oracle
import pytest
import vehicle_oracle
from plugin import Plugin, square
from samples import grid_with

from grid_planner import Grid, Planner
from grid_planner.ros.servers.nav2 import REASON_PENDING

START, GOAL = (0.55, 1.55), (3.45, 1.55)
LETHAL = 254


def test_a_path_is_answered_and_shown_but_not_published(ros):
    plugin = Plugin(ros, origin=(-1, 2))
    ros.watch_markers()
    path = plugin.path((-0.45, 2.55, 1.0), (0.55, 2.55), (0.55, 4.05, -2.0))
    assert path[[0, -1]].ravel() == pytest.approx([-0.45, 2.55, 1.0, 0.55, 4.05, -2.0])
    assert np.hypot(*np.diff(path[:, :2], axis=0).T) == pytest.approx([0.1] * 25)
    ros.report(state="answered", code="ok", length="2.500")
    ros.layers()
    assert not ros.paths


def test_each_request_is_planned_on_its_own_costmap(ros):
    """Whatever was sent before, and whatever arrives on the map topic."""
    plugin, random = Plugin(ros), np.random.default_rng(1)
    ros.set(replan_margin=0)
    ros.send_map(grid_with(40, 30, [(20, slice(None))], 0.1))
    for turn in range(30):
        for _ in range(3):
            x, y = random.integers((8, 0), (28, 28))
            plugin.costs[y : y + 4, x : x + 4] = random.choice([0, 0, 1, 90, 252, 253, 254, 255])
        if turn % 10 == 5:
            ros.send_map(grid_with(9, 9), frame="attic")
        code, _, path = plugin.ask(START, GOAL)
        costs = plugin.costs.astype(int)
        values = np.select(
            [costs == 0, costs == 253, costs == 254, costs == 255],
            [0, 99, 100, -1],
            1 + 97 * (costs - 1) // 251,
        )
        grid = Grid(values, 0.1)
        assert code == "ok"
        assert not oracle.touches(grid.to_cells(path[:, :2]), values >= 99)
        ros.report(cost=f"{Planner(grid, map_type='costmap').plan(START, GOAL).cost:.3f}")


def test_hybrid_astar_checks_the_whole_footprint(ros):
    plugin, body = Plugin(ros), [[0.4, 0.15], [-0.4, 0.15], [-0.4, -0.15], [0.4, -0.15]]
    plugin.costs[:, 20] = LETHAL
    plugin.costs[13:18, 20] = 0
    settings = {"algorithm": "hybrid_astar", "minimum_turning_radius": 0.4, "allow_reverse": True}
    ends = (1.0, 0.8, 1.5), (3.0, 0.8, -1.5)
    path = plugin.path(*ends, footprint=body, settings=settings)
    assert path[[0, -1]] == pytest.approx(np.array(ends))
    poses = path / (0.1, 0.1, 1)
    assert vehicle_oracle.Walls(plugin.costs == LETHAL, np.divide(body, 0.1)).is_clear(poses)
    assert not vehicle_oracle.faults(poses, 4, reverses=True)


def test_the_footprint_keeps_the_body_off_a_zone_that_is_not_inflated(ros):
    plugin = Plugin(ros)
    plugin.costs[:, 20] = LETHAL
    plugin.costs[13:18, 20] = 0
    assert plugin.path(START, GOAL, footprint=square(0.2))[:, 1] == pytest.approx(1.55)
    assert plugin.ask(START, GOAL, footprint=square(0.3))[0] == "no_path"
    assert len(plugin.path(START, GOAL, footprint=square(0.2)))


def test_settings_come_from_the_node_and_then_from_the_plugin(ros):
    plugin = Plugin(ros)
    plugin.costs[:, 20] = 255
    plugin.path(START, GOAL, settings={"algorithm": "bfs", "use_astar": True, "tolerence": 1})
    ros.report(algorithm="bfs")
    ros.logged("parameters tolerence are not settings")
    assert plugin.ask(START, GOAL, settings={"allow_unknown": False})[0] == "no_path"
    plugin.path(START, GOAL)
    ros.set(algorithm="dijkstra")
    plugin.path(START, GOAL)
    ros.report(algorithm="dijkstra")


def test_hybrid_astar_drives_the_footprint_that_came_with_the_request(ros):
    plugin = Plugin(ros, 80, 60)
    plugin.costs[:35, 40] = LETHAL
    car = {"algorithm": "hybrid_astar", "minimum_turning_radius": 0.6}
    body = [[0.6, 0.2], [-0.2, 0.2], [-0.2, -0.2], [0.6, -0.2]]
    path = plugin.path((1, 1, 0), (7, 1, -1.5), settings=car, footprint=body)
    assert path[[0, -1]].ravel() == pytest.approx([1, 1, 0, 7, 1, -1.5])
    steps, turns = np.hypot(*np.diff(path[:, :2], axis=0).T), np.diff(np.unwrap(path[:, 2]))
    assert (abs(turns) <= 1.01 * steps / 0.6).all()
    wall = 4.05 + 1j * np.arange(0.05, 3.5, 0.1)
    seen = (wall - (path[:, :2] @ (1, 1j))[:, None]) * np.exp(-1j * path[:, 2:])
    assert not ((abs(seen.real - 0.2) < 0.45) & (abs(seen.imag) < 0.25)).any()


def test_repeated_requests_keep_their_side(ros):
    plugin = Plugin(ros)
    plugin.costs[10:20, 18:22] = LETHAL
    for y in (1.25, 1.65, 1.25, 1.65):
        path = plugin.path((0.55, y), (3.45, 1.45))
        assert path[np.argmax(path[:, 0] > 2), 1] < 1


def test_failures_and_bad_requests_name_their_cause(ros):
    plugin = Plugin(ros)
    plugin.costs[:, 25:32] = LETHAL
    near = (1.55, 1.55)
    for stops, fields, code, text in [
        ([(-1, 0), near], {}, "start_outside_map", "off the map"),
        ([START, (9, 0)], {}, "goal_outside_map", "off the map"),
        ([(2.85, 1.55), near], {}, "start_occupied", "on an obstacle"),
        ([START, (2.85, 1.55)], {}, "goal_occupied", "on an obstacle"),
        ([START, near], {"settings": {"max_planning_time": 1e-6}}, "timeout", "max_planning"),
        ([START, near], {"settings": {"algorithm": "rrt"}}, "bad_input", "one of astar"),
        ([START, (np.nan, 0)], {}, "bad_input", "goal must be finite"),
        ([START], {}, "bad_input", "a start and a goal"),
        ([START, near], {"version": 2}, "bad_input", "version 2"),
        ([START, near], {"footprint": [[0, 0]]}, "bad_input", "footprint"),
        ([START, near], {"size": None}, "bad_input", "malformed"),
        ([START, near], {"size": [10**6, 10**6]}, "bad_input", "100 million"),
        ([START, near], {"windows": [[39, 0, 2, 1]]}, "bad_input", "outside"),
        ([START, near], {"windows": [[0, 0, 2, 1]]}, "bad_input", "need 2 costs"),
        ([START, near], {"whole": True, "resolution": 0}, "bad_input", "resolution"),
    ]:
        found, reason, poses = plugin.ask(*stops, **fields)
        assert (found, len(poses)) == (code, 0)
        assert text in reason
        ros.report(text, state="failed", code=code)
        plugin.path(START, near, whole=True)
    for label in (None, "[]", "{"):
        plugin.publish(label)
        ros.logged("not a JSON object")
    plugin.path(START, near)
    assert not ros.paths


def test_a_node_that_starts_late_or_again_gets_the_whole_costmap(rig):
    plugin = Plugin(rig)
    plugin.send(START, GOAL)
    rig.start_planner()
    assert plugin.answer()[0] == "ok"
    assert plugin.ask(START, GOAL, base="a request that was lost")[0] == "resend"
    assert plugin.ask(START, GOAL)[0] == "resend"

    rig.planner.kill()
    rig.processes.pop().wait()
    plugin.costs[:25, 20] = LETHAL
    plugin.send(START, GOAL)
    rig.start_planner()
    assert plugin.answer()[0] == "resend"
    assert plugin.path(START, GOAL, whole=True)[:, 1].max() > 2.5


def test_a_repeated_request_is_planned_once_and_answered_again(troubled):
    plugin = Plugin(troubled)
    plugin.path(START, GOAL)
    plugin.costs[:25, 20] = LETHAL
    with troubled.trouble("plan", "stall") as reached:
        plugin.send(START, GOAL)
        reached()
        plugin.repeat()
        troubled.idle(0.2)
    code, _, path = plugin.answer()
    assert code == "ok"
    plugin.answers.clear()
    plugin.repeat()
    assert plugin.answer()[2].tolist() == path.tolist()


def test_a_slow_request_shows_signs_of_life_and_can_be_ended(troubled):
    plugin = Plugin(troubled, 2000, 2000, 1.0)
    troubled.set(algorithm="dijkstra", max_planning_time=600, table_memory=0)
    slow, quick = [(0.5, 0.5), (1999.5, 1999.5)], [(0.5, 0.5), (5.5, 0.5)]
    with troubled.trouble("crawl", "stall") as reached:
        plugin.send(*slow)
        reached()
        troubled.wait(lambda: len(plugin.codes()) > 2, "signs of life")
        closed = plugin.id
        plugin.close()
        troubled.idle(0.3)
        plugin.send(*slow)
        replaced = plugin.id
        troubled.wait(plugin.codes, "a sign of life")
        # The one worker is free only if both searches have stopped.
        assert plugin.path(*quick)[-1, 0] == 5.5
        assert {*plugin.codes(closed), *plugin.codes(replaced)} == {"working"}

        plugin.send(*slow)
        troubled.wait(plugin.codes, "a sign of life")
        troubled.planner.send_signal(signal.SIGINT)
        assert plugin.answer()[0] == "shutting_down"
        assert troubled.planner.wait(30) == 0


def test_a_slow_reason_does_not_hold_back_the_failure(troubled):
    plugin = Plugin(troubled)
    plugin.costs[:, 20] = LETHAL
    with troubled.trouble("explain", "stall"):
        assert plugin.ask(START, GOAL)[:2] == ("no_path", REASON_PENDING)
        plugin.path(START, (1.55, 1.55))
    troubled.logged("walled in")


@pytest.mark.parametrize(("step", "code"), [("plan", "internal_error"), ("inflate", "no_map")])
def test_an_exception_is_answered_and_the_next_request_works(troubled, step, code):
    plugin = Plugin(troubled)
    plugin.path(START, GOAL)
    plugin.costs[:25, 20] = LETHAL
    with troubled.trouble(step, "raise"):
        found, reason, _ = plugin.ask(START, GOAL)
    assert found == code
    assert "MemoryError" in reason
    found, _, path = plugin.ask(START, GOAL)
    if found == "resend":
        path = plugin.path(START, GOAL, whole=True)
    assert path[:, 1].max() > 2.5

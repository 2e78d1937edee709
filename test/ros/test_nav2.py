"""Nav2's actions over DDS."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import oracle
import pytest
import yaml
from action_msgs.msg import GoalStatus
from nav_msgs.srv import GetPlan
from navigator import Navigator, ToPose
from rig import paused, poses_of
from samples import ROOT, grid_with

from grid_planner import Grid, Planner
from grid_planner.ros.demo.client import stamped
from grid_planner.ros.servers.pool import MAX_REQUESTS, WORKERS

ALL = slice(None)


@pytest.mark.parametrize("through", [False, True])
def test_fields_and_codes(ros, through):
    nav, base = Navigator(ros), 300 if through else 200
    nav.fails(base, "no publisher", (1.5, 0.5), through=through)
    ros.send_map(grid_with(10, 10, [(8, ALL)]))
    nav.fails(base + 2, "pose is not known", (1.5, 0.5), through=through)
    ros.place_robot(0.5, 0.5)
    for offset, text, goal, options in [
        (1, "GridBased, astar", (1.5, 0.5), {"planner_id": "SmacHybrid"}),
        (2, "'attic'", (1.5, 0.5), {"frame": "attic"}),
        (3, "off the map", (1.5, 0.5), {"start": (-1, 0)}),
        (4, "off the map", (11.5, 0.5), {}),
        (8, "on an obstacle", (1.5, 0.5), {"start": (8.5, 0.5)}),
        (8, "on an obstacle", (8.5, 0.5), {}),
        (8, "walled in", (9.5, 0.5), {}),
    ]:
        nav.fails(base + offset, text, goal, through=through, **options)

    ros.paths.clear()
    for planner_id in ("", "GridBased", "BFS"):
        path = nav.path((3.5, 0.5, 1.0), through=through, planner_id=planner_id)
        assert path[:, 0].tolist() == [0.5, 1.5, 2.5, 3.5]
    ros.report(algorithm="bfs")
    ros.wait(lambda: ros.paths and ros.paths[-1].poses, "the path on its topic")
    assert poses_of(ros.paths[-1]) == pytest.approx(path)
    if through:
        nav.fails(309, "no poses", through=True)
    if through or hasattr(ToPose.Goal(), "viapoints"):
        path = nav.path((3.5, 0.5), (3.5, 0.5), (3.5, 3.5), through=through)
        assert path[:, :2].sum(axis=1).tolist() == [1, 2, 3, 4, 5, 6, 7]
    ros.set(max_planning_time=1e-6)
    nav.fails(base + 7, "max_planning_time", (3.5, 0.5), through=through)


@pytest.mark.parametrize("distro", ["humble", "kilted", "lyrical"])
def test_the_other_distros(distro):
    if not (Path(sys.prefix) / "interfaces" / f"nav2_{distro}").is_dir():
        pytest.skip(f"nav2_msgs of {distro} has not been generated")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        f"{__file__}::test_fields_and_codes",
    ]
    run = subprocess.run(
        command, env=os.environ | {"GRID_PLANNER_NAV2": distro}, capture_output=True, text=True
    )
    assert "2 passed" in run.stdout, run.stdout


def test_requests_of_all_kinds_leave_one_another_alone(ros):
    nav = Navigator(ros)
    ros.set(algorithm="theta_star", heuristic_weight=0, max_planning_time=600)
    ros.send_map(grid_with(4000, 4000))
    ros.estimate(0.5, 0.5)
    slow, doomed = nav.send((1200.5, 0.5)), nav.send((3999.5, 3999.5))
    ros.send_goal(5.5, 0.5)
    request = GetPlan.Request(start=stamped(0.5, 0.5), goal=stamped(7.5, 0.5))
    assert poses_of(ros.call(GetPlan, "grid_planner/get_plan", request).plan)[-1, 0] == 7.5
    ros.wait(lambda: any(poses_of(path)[-1, 0] == 5.5 for path in ros.paths), "the topic's path")
    assert nav.finish(doomed.cancel_goal_async()).goals_canceling
    assert nav.result(doomed).status == GoalStatus.STATUS_CANCELED
    assert poses_of(nav.result(slow).result.path)[-1, 0] == 1200.5


def test_a_failed_action_leaves_the_topic_goals_path_alone(ros):
    nav = Navigator(ros)
    ros.send_map(grid_with(9, 9))
    ros.estimate(0.5, 0.5)
    ros.plan_to(8.5, 0.5)
    nav.fails(201, "planner_id", (1.5, 0.5), planner_id="nope")
    nav.fails(204, "off the map", (20, 0.5))
    ros.report("an action failed: goal_outside_map", state="following", code="ok")
    assert not ros.paths
    nav.path((0.5, 3.5), (3.5, 3.5), through=True)
    assert ros.next_path()[-1, 1] == 3.5
    assert "6.00" in ros.trigger("grid_planner/compare").message


def test_a_navigation_as_bt_navigator_runs_it(rig):
    """A request each second on a changing costmap, a recovery, a hopeless goal and a cancel."""

    def publish(*walls):
        grid = grid_with(120, 80, [(slice(55, 65), slice(25, 55)), *walls], 0.05)
        costmap = Grid(Planner(grid).costmap.to_occupancy(), 0.05)
        rig.send_map(costmap)
        return costmap

    parameters = yaml.safe_load((ROOT / "config" / "nav2.yaml").read_text())["/**"][
        "ros__parameters"
    ]
    changes = {"start_source": "odom", "map_timeout": 0}
    nav, goal = Navigator(rig.start_planner(**parameters | changes)), (5.5, 2.0)
    for second in range(4):
        costmap = publish((20 + 20 * second, 78))
        rig.place_robot(0.5 + 0.1 * second, 2.1 if second % 2 else 1.9)
        path = nav.path(goal, planner_id="GridBased")
        assert not oracle.touches(costmap.to_cells(path[:, :2]), costmap.data >= 99)
        assert path[np.argmax(path[:, 0] > 3), 1] < 2  # It keeps to the side that it first took.
        rig.idle(0.75)

    publish((90, ALL))
    nav.fails(208, "walled in", goal)
    # A user may still choose to wait for the costmap that a recovery has cleared.
    assert "blocked_wait" not in parameters
    rig.set(blocked_wait=30)
    retry = nav.send(goal)
    rig.idle(0.5)
    publish()
    assert poses_of(nav.result(retry).result.path)[-1, :2].tolist() == list(goal)

    assert np.hypot(*(nav.path((2.76, 2.0))[-1, :2] - (2.76, 2.0))) <= 0.5
    publish((90, ALL))
    waiting = nav.send(goal)
    nav.finish(waiting.cancel_goal_async())
    assert nav.result(waiting).status == GoalStatus.STATUS_CANCELED
    publish()
    assert nav.path(goal)[-1, :2].tolist() == list(goal)


def test_plan_and_the_state_agree_through_mixed_requests(ros):
    nav = Navigator(ros)
    ros.send_map(grid_with(9, 9))
    ros.place_robot(0.5, 0.5)
    ros.plan_to(8.5, 0.5)
    nav.path((0.5, 8.5))
    assert ros.next_path()[-1, 1] == 8.5
    ros.report(state="following", code="ok")
    nav.fails(204, "off the map", (20, 0.5))
    ros.emptied()
    ros.report(state="failed", code="goal_outside_map")
    ros.send_map(grid_with(9, 9, [(8, 8)]))
    ros.idle(0.2)
    assert not ros.paths

    nav.path((0.5, 8.5))
    ros.send_map(grid_with(9, 9, [(0, 4)]))
    ros.emptied()
    ros.report("must ask again", state="idle", code="path_blocked")
    ros.logged("path_blocked")
    assert all("[WARN]" in line for line in ros.log.splitlines() if "path_blocked" in line)


def test_a_waiting_action_is_cancelled_at_once(troubled):
    nav = Navigator(troubled)
    troubled.send_map(grid_with(9, 9))
    troubled.estimate(0.5, 0.5)
    with troubled.trouble("plan", "stall"):
        *running, waiting = (nav.send((x + 0.5, 0.5)) for x in range(WORKERS + 1))
        for handle in (waiting, running.pop()):
            assert nav.finish(handle.cancel_goal_async()).goals_canceling
            assert nav.result(handle).status == GoalStatus.STATUS_CANCELED
    assert {nav.result(each).status for each in running} == {GoalStatus.STATUS_SUCCEEDED}
    troubled.idle(0.2)
    assert poses_of(troubled.paths[-1])[-1, 0] == WORKERS - 1.5


def test_a_burst_of_actions_is_answered_or_refused(troubled):
    nav, extra = Navigator(troubled), 5
    troubled.send_map(grid_with(9, 9))
    troubled.estimate(0.5, 0.5)
    with troubled.trouble("plan", "stall"):
        with paused(troubled.planner):
            sent = [nav.begin((8.5, 0.5)) for _ in range(MAX_REQUESTS + extra)]
        results = [nav.finish(each).get_result_async() for each in sent]
        for refused in results[-extra:]:
            assert nav.finish(refused).status == GoalStatus.STATUS_ABORTED
        troubled.report("busy: 100 requests")
    assert {nav.finish(each).status for each in results[:-extra]} == {GoalStatus.STATUS_SUCCEEDED}


def test_open_actions_are_aborted_before_the_node_exits(troubled):
    nav = Navigator(troubled)
    troubled.set(algorithm="dijkstra", max_planning_time=600)
    troubled.send_map(grid_with(2000, 2000))
    troubled.estimate(0.5, 0.5)
    with troubled.trouble("crawl", "stall") as reached:
        results = [nav.send((1999.5, 1999.5)).get_result_async() for _ in range(WORKERS + 1)]
        reached()
        troubled.planner.send_signal(signal.SIGINT)
        assert {nav.finish(each).status for each in results} == {GoalStatus.STATUS_ABORTED}
        assert troubled.planner.wait(30) == 0


def test_an_action_that_raises_is_aborted_with_the_reason(troubled):
    nav = Navigator(troubled)
    troubled.send_map(grid_with(9, 9))
    troubled.estimate(0.5, 0.5)
    nav.path((8.5, 0.5))
    with troubled.trouble("plan", "raise"):
        nav.fails(200, "MemoryError", (8.5, 0.5))
    troubled.emptied()
    troubled.report(state="failed", code="internal_error")

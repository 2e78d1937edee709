"""`plan`, the diagnostics and the markers tell one story, and no path stays out unwatched."""

import signal

import pytest
from nav_msgs.msg import OccupancyGrid, Path
from nav_msgs.srv import GetPlan
from rig import DEEP, paused, status
from samples import grid_with
from std_srvs.srv import Trigger

from grid_planner.ros.demo.client import stamped
from grid_planner.ros.servers.pool import MAX_REQUESTS
from grid_planner.ros.support.topics import LATCHED

ALL = slice(None)


def floor(*walls):
    return grid_with(10, 5, walls)


def drive(ros):
    """Have the robot follow a straight path from x = 1.5 to 9.5."""
    ros.send_map(floor())
    ros.place_robot(1.5, 0.5)
    assert len(ros.plan_to(9.5, 0.5)) == 9
    ros.report(state="following")
    return ros


def test_a_pose_that_jumps_back_behind_a_box_gets_a_new_path(ros):
    drive(ros).place_robot(6.5, 0.5)
    ros.send_map(floor((4, 0)))
    ros.idle(0.2)
    assert not ros.paths
    ros.place_robot(2.5, 0.5)
    ros.wait(lambda: ros.paths and ros.paths[-1].poses, "a new path")
    assert max(each.pose.position.y for each in ros.paths[-1].poses) == 1.5


def test_a_blocked_path_does_not_wait_for_a_slow_search(troubled):
    ros = drive(troubled)
    ros.watch_markers()
    with ros.trouble("plan", "stall"):
        ros.send_map(floor((4, 0)))
        ros.emptied()
        ros.report(state="planning", code="path_blocked")
        assert "path" not in ros.layers(status("planning another"))
    assert ros.next_path()[:, 1].max() == 1.5


def test_a_slow_explanation_hides_neither_its_code_nor_a_newer_failure(troubled):
    ros = drive(troubled)
    ros.watch_markers()
    with ros.trouble("explain", "stall"):
        ros.send_map(floor((4, ALL)))
        ros.report(state="failed", code="no_path")
        assert "path" not in ros.layers(status("no_path"))
        ros.plan_to(20, 0.5)
        ros.report("off the map", code="goal_outside_map")
        ros.layers(lambda layers: "failure" in layers and "outside" in layers["failure"][0].text)
        ros.reports[:-1] = []
    ros.idle(0.3)
    assert all("off the map" in each.status[0].message for each in ros.reports)


def test_a_slow_comparison_is_not_drawn_over_a_newer_goal(troubled):
    ros = drive(troubled)
    ros.watch_markers()
    client = ros.node.create_client(Trigger, "grid_planner/compare")
    ros.wait(client.service_is_ready, "the service")
    with ros.trouble("compare", "stall") as reached:
        answer = client.call_async(Trigger.Request())
        reached()
        ros.plan_to(1.5, 4.5)
    ros.wait(answer.done, "the comparison")
    assert answer.result().success
    ros.idle(0.3)
    layers = ros.layers(status("4.00 m"))
    assert not any(name.startswith("compare") for name in layers)


def test_the_markers_say_what_a_goal_waits_for(ros):
    ros.watch_markers()
    ros.set(pose_timeout=1)
    ros.send_goal(9.5, 0.5)
    ros.layers(status("no_map: the goal is waiting"))
    ros.send_map(floor())
    ros.layers(status("no_start: the goal is waiting"))
    ros.place_robot(1.5, 0.5)
    ros.layers(lambda layers: "path" in layers)
    ros.robot = None
    assert ros.layers(status("stale")).keys() == {"", "status", "hint"}
    ros.trigger("grid_planner/cancel")
    assert ros.layers(status("Waiting for the robot's pose")).keys() == {"", "status", "hint"}


def test_after_arrival_the_path_stays_out_until_it_is_blocked(ros):
    drive(ros).place_robot(9.5, 0.5)
    ros.watch_markers()
    ros.report(state="arrived")
    ros.send_map(floor((4, 4)))
    assert len(ros.latched(Path, "plan").poses) == 9
    ros.send_map(floor((4, ALL)))
    ros.emptied()
    assert not ros.latched(Path, "plan").poses
    ros.report("blocked", state="arrived")
    assert "path" not in ros.layers(status("blocked"))


def test_a_late_subscriber_never_gets_an_outdated_costmap(troubled):
    ros, topic = troubled, "grid_planner/costmap"
    ros.send_map(grid_with(3, 1))
    assert list(ros.latched(OccupancyGrid, topic).data) == [0, 0, 0]
    ros.idle(0.5)  # For the node to learn that the subscriber has gone.
    ros.send_map(grid_with(3, 1, [(1, 0)]))
    ros.estimate(0.5, 0.5)
    ros.plan_to(2.5, 0.5)
    ros.report("walled in")  # So the map has been taken in.
    with ros.trouble("animate", "stall") as reached:  # DDS alone answers the subscriber.
        reached()
        costmaps = ros.collect(OccupancyGrid, topic, LATCHED)
        ros.idle(3.5)  # Longer than Fast DDS's heartbeat.
    assert list(ros.wait(lambda: costmaps, "the cost map")[0].data) == [0, 100, 0]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_path_is_emptied_at_exit(ros, number):
    drive(ros).planner.send_signal(number)
    ros.emptied()
    assert ros.planner.wait(30) == 0


def test_view_settings_plan_nothing_and_tracking_settings_keep_the_side(ros):
    def side():
        path = ros.next_path()
        return "north" if path[:, 1].max() > 5 else "south"

    ros.watch_markers()
    ros.send_map(grid_with(41, 9, [(20, slice(3, 8))]))
    ros.place_robot(0.5, 4.5)
    ros.send_goal(40.5, 4.5)
    assert side() == "south"
    ros.send_map(grid_with(41, 9, [(20, slice(3, 5))]))  # North is now a little shorter.
    ros.idle(0.2)
    ros.paths.clear()
    ros.set(marker_budget=100)
    ros.set(replay_duration=1000)
    ros.layers(status("step "))
    assert not ros.paths
    ros.set(stray_distance=1)
    assert side() == "south"
    ros.set(smooth=False)
    assert side() == "north"


def test_a_burst_of_get_plan_calls_is_answered_or_refused(troubled):
    ros, extra = drive(troubled), 5
    client = ros.node.create_client(GetPlan, "grid_planner/get_plan", qos_profile=DEEP)
    request = GetPlan.Request(goal=stamped(5.5, 0.5))
    ros.wait(client.service_is_ready, "the service")
    ros.wait(client.call_async(request).done, "a first answer")
    with ros.trouble("plan", "stall"):
        with paused(ros.planner):
            calls = [client.call_async(request) for _ in range(MAX_REQUESTS + extra)]
        ros.wait(lambda: all(each.done() for each in calls[-extra:]), "the refusals")
        ros.logged("get_plan: busy")
    ros.wait(lambda: all(each.done() for each in calls), "every answer")
    assert [len(each.result().plan.poses) for each in calls] == [5] * MAX_REQUESTS + [0] * extra


@pytest.mark.parametrize("step", ["read_map", "inflate"])
def test_a_map_that_cannot_be_taken_in_empties_the_path_until_the_next(troubled, step):
    ros = drive(troubled)
    with ros.trouble(step, "raise"):
        ros.send_map(floor((4, 0)))
        ros.emptied()
        ros.report(f"MemoryError: in {step}", state="failed", code="no_map")
        request = GetPlan.Request(goal=stamped(9.5, 0.5))
        assert not ros.call(GetPlan, "grid_planner/get_plan", request).plan.poses
    ros.send_map(floor((4, 0)))
    assert ros.next_path()[:, 1].max() == 1.5


@pytest.mark.parametrize("step", ["locate", "check", "plan"])
def test_an_exception_that_stops_the_tracking_empties_the_path(troubled, step):
    ros = drive(troubled)
    with ros.trouble(step, "raise"):
        ros.send_map(floor((4, 4)))
        ros.emptied()
        ros.report(f"MemoryError: in {step}", state="failed", code="internal_error")
        ros.idle(0.3)
    assert not ros.paths
    assert ros.log.count("Traceback") == 1
    assert len(ros.plan_to(5.5, 0.5)) == 5


@pytest.mark.parametrize("step", ["animate", "show_costmap"])
def test_an_exception_in_the_view_is_reported_and_stops_nothing(troubled, step):
    ros = drive(troubled)
    with ros.trouble(step, "raise"):
        ros.send_map(floor((4, 4)))
        ros.report(f"MemoryError: in {step}", state="following")
        ros.place_robot(1.5, 2.5)
        assert ros.next_path()[0, 1] == 2.5

"""Goals on the topic, parameters and the services."""

import math

import numpy as np
import pytest
from nav_msgs.msg import OccupancyGrid
from nav_msgs.srv import GetPlan
from rcl_interfaces.srv import DescribeParameters
from rig import cells_of, poses_of
from rosgraph_msgs.msg import Clock
from samples import BARE, bare, grid_with

from grid_planner import Grid, Planner
from grid_planner.algorithms import ALGORITHMS
from grid_planner.ros.demo.client import stamped
from grid_planner.ros.support.options import NodeOptions

ALL = slice(None)


def test_each_algorithm_answers_as_the_library_does(ros):
    grid = grid_with(15, 12, [(7, slice(0, 9))])
    ros.watch_markers()
    ros.send_map(grid)
    ros.estimate(1.2, 1.3)
    ros.set(heuristic="octile")
    ros.plan_to(13.7, 2.1, 1.0)
    for name, algorithm in ALGORITHMS.items():
        assert ros.set(algorithm=name.upper()).successful
        plan = bare(grid, algorithm=name, heuristic="octile").plan((1.2, 1.3, 0), (13.7, 2.1, 1.0))
        assert ros.next_path() == pytest.approx(plan.poses)
        assert ros.report(code="ok", algorithm=name)["expanded"] == str(plan.expanded)
        title = f"{algorithm.title}:"
        layers = ros.layers(
            lambda layers, title=title: (
                "status" in layers and layers["status"][0].text.startswith(title)
            )
        )
        if algorithm.over_poses:
            continue
        assert len(cells_of(layers, "closed")) == plan.expanded
        assert not cells_of(layers, "open") & cells_of(layers, "closed")
        assert {"start", "goal", "path"} <= layers.keys()
        assert "open" in layers or name == "jps"  # Its open list ends up empty here.


def test_a_goal_waits_for_the_map_and_the_pose_and_says_so(rig):
    rig.start_planner().send_goal(4.0, 1.0)
    rig.report("no publisher on the map topic", state="waiting", code="no_map")
    grid = Grid(np.zeros((60, 60), np.int8), float(np.float32(0.05)), (5, 0, math.pi / 2))
    rig.send_map(grid, frame="floor")
    rig.send_goal(4.0, 1.0, frame="/floor")
    rig.report("no 2D Pose Estimate", state="waiting", code="no_start")
    assert not rig.paths
    rig.place_robot(3.0, 2.0, frame="floor")
    assert rig.next_path() == pytest.approx(Planner(grid).plan((3, 2, 0), (4, 1, 0)).poses)
    assert rig.log.count("the goal is waiting") >= 2


def test_failures_empty_the_path_and_give_their_code(ros):
    grid = grid_with(9, 9, [(6, ALL)])
    ros.send_map(grid)
    ros.estimate(1.5, 1.5)
    for goal, frame, code, text in [
        ((20, 1), "map", "goal_outside_map", "x 0 to 9 m"),
        ((6.5, 1), "map", "goal_occupied", "on an obstacle"),
        ((8.5, 1), "map", "no_path", "walled in"),
        ((2.5, 1), "attic", "no_transform", "'attic'"),
        ((math.nan, 1), "map", "bad_input", "NaN"),
    ]:
        assert len(ros.plan_to(3.5, 3.5))
        assert not len(ros.plan_to(*goal, frame=frame))
        ros.report(text, code=code, state="failed")
        assert ros.log.count(f"{code}: ") == 1


def test_an_all_zero_quaternion_is_no_rotation(ros):
    ros.send_map(grid_with(5, 5))
    ros.estimate(0.5, 0.5)
    goal = stamped(0.5, 4.5, frame="")
    goal.pose.orientation.w = 0.0
    ros.send(goal, "goal_pose")
    assert ros.next_path()[-1].tolist() == [0.5, 4.5, 0]


def test_a_newer_goal_cancels_a_long_search(troubled):
    ros = troubled
    ros.set(algorithm="dijkstra", max_planning_time=600)
    ros.estimate(0.5, 0.5)
    ros.send_map(grid_with(4000, 4000))
    ros.plan_to(1.5, 0.5)
    with ros.trouble("crawl", "stall") as reached:  # Run to its end, this would take two minutes.
        ros.send_goal(3999.5, 3999.5)
        reached()
        ros.report(state="planning")
        assert ros.plan_to(2.5, 0.5)[-1, 0] == 2.5


def test_a_timeout_leaves_the_node_well_and_a_clear_path_out(ros):
    ros.estimate(0.5, 0.5)
    ros.send_map(grid_with(9, 9))
    ros.set(max_planning_time=1e-6)
    assert not len(ros.plan_to(8.5, 0.5))
    ros.report(state="failed", code="timeout")
    ros.set(max_planning_time=600)
    assert ros.next_path()[-1, 0] == 8.5
    ros.set(max_planning_time=1e-6)
    ros.report("the path is kept", state="following", code="ok")
    assert not ros.paths
    ros.send_map(grid_with(9, 9, [(4, 0)]))
    ros.emptied()
    ros.report(state="failed", code="timeout")


def test_parameters(ros):
    for values, reason in [
        ({"algorithm": "fast"}, "one of astar, dijkstra, bfs"),
        ({"robot_radius": -1}, "from 0 to 100"),
        ({"robot_radius": math.nan}, "100"),
        ({"robot_radius": 1, "smooth": "no"}, "true or false"),
    ]:
        result = ros.set(**values)
        assert not result.successful
        assert reason in result.reason
    ros.send_map(grid_with(9, 3, [(4, 0)]))
    ros.estimate(0.5, 1.5)
    assert ros.plan_to(8.5, 1.5)[:, 1].max() == 1.5
    assert ros.set(robot_radius=1).successful
    assert ros.next_path()[:, 1].max() == 2.5

    request = DescribeParameters.Request(names=list(NodeOptions.options()))
    described = ros.call(
        DescribeParameters, "grid_planner/describe_parameters", request
    ).descriptors
    assert all(each.description and each.additional_constraints for each in described)
    assert {each.name: each for each in described}["tolerance"].floating_point_range[
        0
    ].to_value == 100


@pytest.mark.parametrize("value", ["-0.5", "wide"])
def test_a_bad_parameter_stops_the_node_from_starting(rig, value):
    assert rig.start("planner_node", robot_radius=value).wait(30) == 2
    assert "robot_radius must be a number from 0 to 100" in rig.log
    rig.processes.clear()


def test_get_plan_answers_and_publishes_nothing(ros):
    def get_plan(start, goal, tolerance=0.0):
        request = GetPlan.Request(goal=stamped(*goal), tolerance=tolerance)
        if start:
            request.start = stamped(*start)
        return poses_of(ros.call(GetPlan, "grid_planner/get_plan", request).plan)[:, 0].tolist()

    assert get_plan((0.5, 0.5), (2.5, 0.5)) == []
    ros.logged("get_plan: no_map")
    ros.send_map(grid_with(5, 1, [(4, 0)]))
    ros.estimate(1.5, 0.5)
    assert get_plan((0.5, 0.5), (2.5, 0.5)) == [0.5, 1.5, 2.5]
    assert get_plan(None, (2.5, 0.5)) == [1.5, 2.5]
    assert get_plan(None, (4.5, 0.5)) == []
    assert get_plan(None, (4.5, 0.5), tolerance=1.0) == [1.5, 2.5, 3.5]
    assert get_plan(None, (2.5, 0.5), tolerance=-1.0) == []
    assert not ros.paths


def test_cancel_empties_the_path_and_ends_replanning(ros):
    ros.send_map(grid_with(5, 5))
    ros.estimate(0.5, 0.5)
    ros.plan_to(4.5, 0.5)
    assert ros.trigger("grid_planner/cancel").success
    assert not len(ros.next_path())
    ros.report(state="idle", code="cancelled")
    ros.send_map(grid_with(5, 5, [(2, 0)]))
    ros.set(algorithm="bfs")
    ros.idle(0.3)
    assert not ros.paths


def test_the_costmap_goes_to_a_late_subscriber(rig):
    rig.start_planner().send_map(grid_with(30, 20, [(10, 10)], 0.05))
    data = rig.latched(OccupancyGrid, "grid_planner/costmap").data
    assert np.reshape(data, (20, 30))[10, [10, 14, 20, 25]].tolist() == [100, 99, 42, 0]


def test_odometry_outranks_the_estimate_and_never_falls_back_to_it(ros):
    ros.set(pose_timeout=0.5)
    ros.send_map(grid_with(9, 9))
    ros.estimate(0.5, 0.5)
    ros.place_robot(5.5, 5.5, frame="odom")  # With no transform, this is not a place on the map.
    assert ros.plan_to(8.5, 8.5)[0, 0] == 0.5
    ros.estimate(1.5, 0.5)
    assert ros.next_path()[0, 0] == 1.5
    ros.place_robot(3.5, 0.5)
    assert ros.next_path()[0, 0] == 3.5
    ros.robot = None
    assert not len(ros.next_path())
    ros.report("stale", code="no_start")
    ros.place_robot(4.5, 0.5)
    assert ros.next_path()[0, 0] == 4.5


def test_a_pose_on_another_clock_works_and_is_reported(ros):
    ros.send_map(grid_with(5, 5))
    ros.place_robot(0.5, 0.5)
    ros.robot.header.stamp.sec = 12
    assert len(ros.plan_to(4.5, 0.5))
    ros.report("use_sim_time")
    assert ros.log.count("use_sim_time") == 1


def test_a_paused_simulator_plans_and_a_reset_one_drops_the_goal(rig):
    def set_clock(seconds):
        message = Clock()
        message.clock.sec = seconds
        rig.send(message, "clock")

    rig.start_planner(**BARE, use_sim_time=True, pose_timeout=0.2)
    rig.report("nothing publishes /clock")
    set_clock(100)
    # The rig has remapped /clock into its namespace.
    rig.wait(lambda: "/clock" not in rig.reports[-1].status[0].message, "the warning to go")
    rig.send_map(grid_with(5, 5))
    rig.place_robot(0.5, 0.5)
    rig.robot = None
    rig.idle(0.5)
    assert len(rig.plan_to(4.5, 0.5))
    set_clock(3)
    assert not len(rig.next_path())
    rig.report("jumped back", state="idle")

"""The tracker's rules, one at a time, with results that come as late as the rule needs."""

from dataclasses import replace

import pytest
from samples import grid_with
from stage import Stage

from grid_planner.attempt import compare
from grid_planner.errors import NoStart
from grid_planner.tracking import events as ev
from grid_planner.tracking.errors import StalePose
from grid_planner.tracking.tracker import GRACE

ALL = slice(None)
FOLLOWING = "following", "ok"


def floor(*walls):
    return grid_with(10, 5, walls)


def driving(**tracking):
    """A robot that follows a straight path from x = 0.5 to 9.5."""
    stage = Stage(**tracking)
    stage.set_map(floor())
    stage.place_robot(0.5, 0.5)
    stage.set_goal(9.5, 0.5)
    stage.settle()
    assert stage.state == FOLLOWING
    return stage


def test_a_goal_waits_for_the_maps_that_came_before_it():
    stage = driving()
    stage.send(ev.GoalSet(2, stage.revision.number + 1), ev.GoalLocated(2, (5.5, 0.5, 0), "map"))
    assert not stage.searches
    stage.set_map(floor((9, 4)))
    assert stage.wanted.snapshot is stage.revision.snapshot


def test_a_newer_goal_stops_the_search_and_ignores_its_result():
    stage = driving()
    stage.set_goal(3.5, 3.5)
    stage.set_goal(5.5, 3.5)
    stage.finish_search(0)
    stage.finish_search(0)
    assert [plan.poses[-1, 0] for plan in stage.published] == [9.5, 5.5]


def test_a_map_that_leaves_the_path_as_good_publishes_nothing():
    stage = driving()
    stage.set_map(floor((5, 4)))
    stage.settle()
    assert (len(stage.published), stage.state) == (1, FOLLOWING)


def test_a_stretch_behind_the_robot_is_checked_when_the_pose_jumps_back():
    stage = driving()
    stage.place_robot(6.5, 0.5)
    stage.set_map(floor((4, 0)))
    stage.settle()
    assert len(stage.published) == 1
    stage.place_robot(2.5, 0.5)
    stage.settle()
    assert (len(stage.published), stage.plan.poses[:, 1].max()) == (2, 1.5)


def test_a_blocked_path_is_emptied_if_its_replacement_is_slow():
    stage = driving()
    stage.set_map(floor((4, 0)))
    stage.send(after=GRACE / 2)
    assert stage.plan
    stage.send(after=GRACE)
    assert (stage.plan, stage.state) == (None, ("planning", "path_blocked"))
    assert stage.wanted.query.previous is stage.published[0]
    stage.settle()
    assert stage.state == FOLLOWING


def test_a_result_that_a_newer_map_has_blocked_is_not_published():
    stage = driving()
    stage.set_goal(0.5, 4.5)
    stage.set_map(floor((0, 2)))
    stage.finish_search()
    assert len(stage.published) == 1
    stage.settle()
    assert stage.plan.poses[:, 0].max() == 1.5


def test_a_timeout_keeps_a_clear_path_and_is_not_repeated_at_every_step():
    stage = driving()
    stage.place_robot(0.5, 2.5)
    stage.finish_search(timed_out=True)
    assert (len(stage.published), stage.state) == (1, FOLLOWING)
    assert "out of time" in stage.warnings[0]
    stage.place_robot(0.6, 2.5)
    assert not stage.searches
    stage.set_map(floor((4, 0)))
    stage.finish_search(timed_out=True)
    assert (stage.plan, stage.state) == (None, ("failed", "timeout"))


def test_a_new_goal_that_times_out_empties_the_old_goals_path():
    stage = driving()
    stage.set_goal(3.5, 3.5)
    stage.finish_search(timed_out=True)
    assert (stage.plan, stage.state) == (None, ("failed", "timeout"))


def test_with_replan_never_only_a_user_sets_a_blocked_robot_off_again():
    stage = driving(replan="never")
    stage.set_map(floor((4, 0)))
    assert (stage.plan, stage.state) == (None, ("failed", "path_blocked"))
    stage.send(ev.InputMissing(StalePose("silent")))
    stage.place_robot(0.5, 1.5)
    stage.set_map(floor())
    assert not stage.searches
    stage.configure(algorithm="bfs")
    stage.settle()
    assert stage.state == FOLLOWING


def test_a_lost_pose_empties_the_path_once_and_keeps_its_route():
    stage = driving()
    for _ in range(3):
        stage.send(ev.InputMissing(StalePose("silent")))
    assert (stage.published[1:], stage.state) == ([None], ("failed", "no_start"))
    stage.place_robot(0.5, 0.5)
    assert stage.wanted.query.previous is stage.published[0]


def test_a_late_explanation_does_not_replace_a_newer_failure():
    stage = driving()
    stage.set_map(floor((4, ALL)))
    stage.finish_search()
    assert stage.state == ("failed", "no_path")
    stage.set_goal(20, 0.5)
    stage.finish_search()
    stage.finish_explanation()
    assert stage.state == ("failed", "goal_outside_map")
    assert "off the map" in stage.status.message


def test_a_late_comparison_is_not_drawn():
    stage = driving()
    attempt = stage.status.attempt
    compared = ev.Compared(stage.status.number, compare(attempt.snapshot, attempt.query))
    stage.send(compared)
    assert stage.status.comparison
    stage.set_goal(3.5, 3.5)
    stage.send(compared)
    assert not stage.status.comparison


@pytest.mark.parametrize("blocked_on_the_way", [False, True])
def test_after_arrival_the_path_stays_watched(blocked_on_the_way):
    stage = driving()
    stage.place_robot(6.5, 0.5)
    if blocked_on_the_way:
        stage.set_map(floor((2, 0)))
    stage.place_robot(9.4, 0.5)
    stage.set_map(floor((2, 0)) if blocked_on_the_way else floor((2, 4)))
    assert (len(stage.published), stage.state) == (1, ("arrived", "ok"))
    stage.set_map(floor((2, 0)))
    if blocked_on_the_way:
        assert stage.plan
        stage.place_robot(0.5, 0.5)
    assert (stage.plan, stage.state, stage.status.attempt) == (None, ("arrived", "ok"), None)


def test_after_arrival_a_setting_changes_only_the_picture_until_the_next_goal():
    stage = driving()
    stage.place_robot(9.5, 0.5)
    stage.configure(algorithm="bfs")
    stage.settle()
    assert (len(stage.published), stage.status.attempt.title) == (1, "BFS")
    stage.set_goal(3.5, 3.5)
    assert stage.status.attempt.plan is stage.plan


def test_a_goal_behind_a_wall_is_not_reached_from_the_other_side():
    stage = Stage(arrival_distance=2.5)
    stage.set_map(grid_with(3, 9, [(1, slice(0, 8))]))
    stage.place_robot(0.5, 0.5)
    stage.set_goal(2.5, 0.5)
    stage.settle()
    assert stage.state == FOLLOWING


def test_an_action_replaces_an_older_goal_but_not_a_newer_one():
    stage = driving()
    slow = stage.plan_action((0.5, 0.5), (0.5, 4.5))
    stage.set_goal(5.5, 0.5)
    stage.settle()
    stage.send(slow)
    assert stage.plan.poses[-1, 0] == 5.5
    stage.send(stage.plan_action((0.5, 0.5), (0.5, 4.5)))
    stage.set_map(floor((9, 4)))
    stage.settle()
    assert (stage.plan.poses[-1, 1], stage.state) == (4.5, FOLLOWING)


def test_an_actions_path_survives_a_timed_out_repeat_but_no_other_failure():
    stage = driving()
    stage.send(stage.plan_action((0.5, 0.5), (0.5, 4.5)))
    stage.send(stage.plan_action((0.5, 0.5), (0.5, 4.5), timed_out=True))
    assert stage.state == FOLLOWING
    stage.send(stage.plan_action((0.5, 0.5), (3.5, 4.5), timed_out=True))
    assert (stage.plan, stage.state) == (None, ("failed", "timeout"))


def test_with_no_pose_all_of_an_actions_path_is_checked():
    stage = driving()
    stage.send(stage.plan_action((0.5, 0.5), (9.5, 0.5)))
    stage.place_robot(6.5, 0.5)
    stage.set_map(floor((2, 0)))
    assert stage.state == FOLLOWING
    stage.send(ev.InputMissing(NoStart("unknown")))
    assert (stage.plan, stage.state) == (None, ("idle", "path_blocked"))


def test_the_plugins_path_replaces_the_topics_goal_and_is_not_watched():
    stage = driving()
    stage.send(replace(stage.plan_action((0.5, 0.5), (99, 0.5)), by_plugin=True))
    assert stage.state == FOLLOWING
    stage.send(replace(stage.plan_action((0.5, 0.5), (9.5, 0.5)), by_plugin=True))
    stage.set_map(floor((2, 0)))
    assert (stage.plan, stage.state) == (None, ("answered", "ok"))

"""A replan keeps the side of each obstacle, and is otherwise as good as a fresh plan."""

import numpy as np
import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import as_costmap, grid_with, public_maps

from grid_planner import Grid, Planner, PlanningError, load_map
from grid_planner.algorithms import ALGORITHMS
from grid_planner.attempt import Attempt
from grid_planner.query import Query

START, GOAL = (0.5, 2), (5.5, 2)


def hall(shift=0, *walls):
    """A box in the middle, which lies `shift` cells above the line from start to goal."""
    return grid_with(120, 80, [(slice(50, 70), slice(32 + shift, 48 + shift)), *walls], 0.05)


def passes_above(plan, x=3.0):
    return plan.poses[abs(plan.poses[:, 0] - x).argmin(), 1] > 2


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("kind", ["disc", "point", "costmap", "prepared"])
def test_a_trembling_box_flips_nothing(algorithm, kind):
    settings = {
        "point": {"robot_radius": 0, "inflation_radius": 0},
        "costmap": {"map_type": "costmap"},
    }.get(kind, {})
    planner, plan, sides = Planner(hall(), algorithm=algorithm, **settings), None, set()
    for shift in (1, 0, -1, 0, 1, 0, -1):
        planner.update(as_costmap(hall(shift)) if kind == "costmap" else hall(shift))
        if kind == "prepared":
            planner.prepare()
        previous, plan = plan, planner.plan(START, GOAL, previous=plan)
        assert plan.kept == (previous is not None)
        assert planner.snapshot.is_clear(plan)
        assert passes_above(planner.plan(START, GOAL)) == (shift < 0) or not shift
        sides.add(passes_above(plan))
    assert sides == {False}


def test_the_kept_side_gets_its_best_route_and_that_search_is_the_one_shown():
    planner = Planner(hall(3))
    below = planner.plan(START, GOAL)
    planner.update(hall(-2))
    attempt = Attempt.run(planner.snapshot, Query(START, [GOAL], below))
    ground = oracle.weights(planner)
    ground[40:, 60] = np.inf
    assert attempt.plan.cost == pytest.approx(oracle.distances(ground, (10, 40))[40, 110], rel=1e-4)
    assert attempt.plan.cost > planner.plan(START, GOAL).cost
    assert np.array_equal(attempt.trace().path, attempt.plan.cells)
    assert attempt.trace().steps == attempt.plan.search.expanded


@pytest.mark.parametrize(("margin", "kept"), [(0.02, False), (0.1, True)])
def test_the_margin_governs_a_change_of_side(margin, kept):
    planner = Planner(hall(1), replan_margin=margin)
    below = planner.plan(START, GOAL)
    planner.update(hall(-4))
    plan = planner.plan(START, GOAL, previous=below)
    assert (plan.kept, passes_above(plan), plan.unchanged) == (kept, not kept, False)


@pytest.mark.parametrize("rows", [slice(0, 33), slice(0, 27)])
def test_a_side_that_is_shut_or_too_narrow_is_given_up(rows):
    planner = Planner(hall(1), replan_margin=1)
    below = planner.plan(START, GOAL)
    planner.update(hall(1, (60, rows)))
    plan = planner.plan(START, GOAL, previous=below)
    assert (plan.kept, passes_above(plan)) == (False, True)


def test_a_new_obstacle_across_the_path_leaves_the_other_sides_alone():
    def long_hall(shift, *walls):
        return grid_with(260, 80, [(slice(50, 70), slice(32 + shift, 48 + shift)), *walls], 0.05)

    planner = Planner(long_hall(1))
    below = planner.plan(START, (12.5, 2))
    row = int(below.poses[abs(below.poses[:, 0] - 10).argmin(), 1] / 0.05)
    planner.update(long_hall(-3, (slice(195, 205), slice(row - 6, row + 6))))
    assert passes_above(planner.plan(START, (12.5, 2)))
    plan = planner.plan(START, (12.5, 2), previous=below)
    assert (plan.kept, passes_above(plan), plan.unchanged) == (True, False, False)


@pytest.mark.parametrize("grows", [False, True])
def test_a_new_obstacle_across_the_path_is_passed_on_its_better_side(grows):
    planner = Planner(grid_with(120, 80, [(slice(30, 90), slice(0, 22))], 0.05))
    straight = planner.plan(START, GOAL)
    # The path clips its lower edge, but the way below is the tighter.
    grid = grid_with(120, 80, [(slice(30, 90), slice(0, 22)), (slice(57, 63), slice(41, 44))], 0.05)
    planner.update(Grid(np.pad(grid.data, 7), 0.05, (-0.35, -0.35)) if grows else grid)
    plan = planner.plan(START, GOAL, previous=straight)
    assert (plan.kept, passes_above(plan)) == (True, True)


def test_a_new_obstacle_does_not_hide_an_old_one_in_the_same_rows():
    def lane(*walls):
        return grid_with(200, 120, [(slice(120, 124), slice(50, 54)), *walls], 0.05)

    planner, ends = Planner(lane()), ((0.5, 1.8), (9.5, 1.8))
    below = planner.plan(*ends)
    planner.update(lane((slice(95, 99), slice(0, 62))))
    assert passes_above(planner.plan(*ends), 6.1)
    assert planner.plan(*ends).poses[:, 1].max() > 3.1
    planner.update(replan_margin=0.5)
    plan = planner.plan(*ends, previous=below)
    assert plan.kept
    assert plan.poses[abs(plan.poses[:, 0] - 6.1).argmin(), 1] < 2.5


@pytest.mark.parametrize("ends", [((0.5, 5), (14.5, 5)), ((14.5, 5), (0.5, 5))])
def test_the_side_is_kept_when_the_best_route_on_it_lies_far_from_the_old_one(ends):
    def yard(shift, *walls):
        return grid_with(300, 200, [(slice(40, 60), slice(92 + shift, 108 + shift)), *walls], 0.05)

    planner = Planner(yard(9, (slice(200, 210), slice(10, 200))), replan_margin=0.5)
    detour = planner.plan(*ends)
    planner.update(yard(-2))
    plan = planner.plan(*ends, previous=detour)
    assert plan.kept
    assert 3.5 < plan.poses[:, 1].min() < 4.4
    assert plan.length < 14.6


@pytest.mark.parametrize(
    ("rows", "unchanged"), [((0, 5), True), ((20, 26), True), ((26, 33), False)]
)
def test_a_safe_path_is_replaced_only_for_a_tenth_more_room(rows, unchanged):
    planner = Planner(grid_with(120, 80, resolution=0.05))
    straight = planner.plan(START, GOAL)
    planner.update(grid_with(120, 80, [(slice(50, 70), slice(*rows))], 0.05))
    plan = planner.plan(START, GOAL, previous=straight)
    assert planner.snapshot.is_clear(straight)
    assert (plan.kept, plan.unchanged) == (True, unchanged)
    assert np.array_equal(plan.poses, planner.plan(START, GOAL).poses)


def test_a_detour_round_an_obstacle_that_has_left_is_replaced():
    planner = Planner(hall(0, (60, slice(40, 80)), (60, slice(15, 40))))
    detour = planner.plan(START, GOAL)
    planner.update(grid_with(120, 80, resolution=0.05))
    plan = planner.plan(START, GOAL, previous=detour)
    assert (plan.length, plan.unchanged) == (pytest.approx(5), False)


@pytest.mark.parametrize("file", public_maps("ros/warehouse/*.yaml"))
def test_a_box_beside_the_route_gets_a_fresh_plans_room(file):
    grid = load_map(file)
    planner = Planner(grid, robot_radius=0.35)
    first = planner.plan((3, -23), (3, 7))
    (left, bottom), (right, top) = grid.to_cells([(3.39, -21), (4.39, -20)]).astype(int)
    grid.data[bottom:top, left:right] = 100
    planner.update(grid)
    plan, fresh = (planner.plan((3, -23), (3, 7), previous=each) for each in (first, None))
    room = [
        oracle.room(planner, p.poses[abs(p.poses[:, 1] + 20.5) < 1], 1).min() for p in (plan, fresh)
    ]
    assert (plan.kept, plan.unchanged) == (True, False)
    assert room[0] == pytest.approx(room[1], abs=0.02)
    assert room[0] > 0.6


def least_cost_on_sides(planner, path, boxes, start, goal):
    """By scipy, with a wall from each box's middle to the hall's edge away from the path."""
    ground, points = oracle.weights(planner), planner.grid.to_cells(path[:, :2])
    for x, y in boxes:
        if points[0, 0] < x:
            above = points[abs(points[:, 0] - x).argmin(), 1] > y
            ground[slice(0, y) if above else slice(y, None), x] = np.inf
    return oracle.distances(ground, start)[goal[::-1]]


@pytest.mark.parametrize("seed", range(4))
def test_in_a_noisy_drive_a_side_changes_only_if_blocked_or_beaten(seed):
    rng, homes = np.random.default_rng(seed), np.array([(60, 30), (120, 30), (180, 30)])

    def tremble():
        boxes = homes + rng.integers(-1, 2, homes.shape)
        walls = [(slice(x - 5, x + 5), slice(y - 5, y + 5)) for x, y in boxes]
        # A door in line with each box makes its two sides nearly a tie.
        doors = [(x, abs(np.arange(60) - 29.5) > 5) for x in (30, 90, 150, 210)]
        return grid_with(240, 60, walls + doors, 0.05)

    planner, robot, goal, tempted = Planner(tremble()), np.array([0.5, 1.5]), (11.5, 1.5), 0
    followed = planner.plan(robot, goal)
    while robot[0] < 10:
        nearest = np.hypot(*(followed.poses[:, :2] - robot).T).argmin()
        robot = followed.poses[nearest + 5, :2]
        planner.update(tremble())
        seen = robot + rng.normal(0, 0.03, 2)
        plan, fresh = (planner.plan(seen, goal, previous=each) for each in (followed, None))
        loops = (np.vstack([followed.poses[nearest + 5 :], p.poses[::-1]]) for p in (plan, fresh))
        flips, would = (any(oracle.winding(loop, home * 0.05) for home in homes) for loop in loops)
        assert (flips, plan.kept) == (False, True)
        ends = (tuple(cell) for cell in plan.search.cells[[0, -1]])
        best = least_cost_on_sides(planner, plan.poses, homes, *ends)
        assert plan.cost == pytest.approx(best, rel=1e-4)
        tempted += would
        followed = followed if plan.unchanged else plan
    assert tempted


@given(seed=st.integers(0, 2**32), margin=st.sampled_from([0, 0.03, 0.1, 1]))
def test_kept_means_the_same_side_of_every_obstacle_within_the_margin(seed, margin):
    rng = np.random.default_rng(seed)
    posts = rng.integers((10, 2), (70, 38), (rng.integers(1, 14), 2))

    def forest():
        data = np.zeros((42, 80), np.int8)
        for x, y in posts + rng.integers(-1, 2, posts.shape):
            data[y - 1 : y + 2, x - 1 : x + 2] = 100
        return Grid(data, 0.1)

    planner, ends = Planner(forest(), replan_margin=margin), ((0.4, 2.1), (7.6, 2.1))
    try:
        old = planner.plan(*ends)
        planner.update(forest())
        plan, fresh = planner.plan(*ends, previous=old), planner.plan(*ends)
    except PlanningError:
        assume(False)
    assert (1 - margin) * plan.cost <= fresh.cost + 1e-9
    if not plan.kept:
        assert np.array_equal(plan.poses, fresh.poses)
    loop = np.vstack([old.poses, plan.poses[::-1]])
    assert plan.kept == (not any(oracle.winding(loop, (post + 0.5) * 0.1) for post in posts))


def test_a_moved_goal_stays_put_while_the_sides_of_a_crate_come_and_go():
    goal, rows, columns = (3, 2), slice(37, 43), slice(57, 63)
    faces = [(56, rows), (columns, 43), (63, rows), (columns, 36)]  # Stray marks around it.
    planner, plan = Planner(grid_with(120, 80, [], 0.05), tolerance=0.5), None
    ends, fresh = [], []
    for hidden in faces * 3:
        marks = [face for face in faces if face != hidden]
        planner.update(grid_with(120, 80, [(columns, rows), *marks], 0.05))
        plan = planner.plan(START, goal, previous=plan)
        assert oracle.room(planner, plan.poses).min() >= 0.22 - 1e-9
        ends.append(plan.poses[-1, :2])
        fresh.append(planner.plan(START, goal).poses[-1, :2])
    assert np.ptp(fresh[4:], axis=0).min() > 0.2
    assert np.ptp(ends[4:], axis=0).max() == 0
    assert np.hypot(*(ends[-1] - goal)) <= 0.5
    planner.update(grid_with(120, 80, [], 0.05))
    assert planner.plan(START, goal, previous=plan).poses[-1, :2].tolist() == list(goal)


def test_a_route_knows_what_was_passable_on_a_map_that_has_grown():
    planner = Planner(hall(5))
    (route,) = planner.plan(START, GOAL)._routes.values()
    grown = Grid(np.zeros((95, 130)), 0.05, (-0.15, -0.35))
    expected = np.pad(planner.costmap.costs <= 252, ((7, 8), (3, 7)), constant_values=True)
    window = slice(20, 95), slice(1, 100)
    assert np.array_equal(route.was_passable(grown, window), expected[window])

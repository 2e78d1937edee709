"""On a large map, a replan searches only as far as the changes reach, and keeps the rest."""

import math
import pickle

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import as_costmap, grid_with

from grid_planner import Grid, Planner
from grid_planner.attempt import Attempt
from grid_planner.query import Query
from grid_planner.render.scene import Scene

START, GOAL = (1, 1), (29, 1)
# At 5 cm, a slalom of 30 m by 8 m: the route bends round the end of each wall.
WALLS = [(x, slice(0, 110) if x % 200 else slice(50, 160)) for x in range(100, 600, 100)]


def slalom(*walls):
    return grid_with(600, 160, [*WALLS, *walls], 0.05)


def is_mended(plan):
    return plan._aids.junction is not None


def box(planner, position, value=100, side=6):
    column, row = planner.grid.to_cells(position[:2]).astype(int) - side // 2
    planner.patch(column, row, np.full((side, side), value))


def least_cost(planner, plan):
    first, last = plan.search.cells[[0, -1]]
    connectivity = planner.settings.connectivity
    return oracle.distances(oracle.weights(planner), first, connectivity)[tuple(last[::-1])]


def sharpest_turn(plan):
    return math.degrees(abs(np.diff(np.unwrap(plan.poses[:-1, 2]))).max())


@pytest.mark.parametrize("memory", [0, 100])
def test_a_box_on_the_route_is_passed_as_a_fresh_plan_would_with_little_work(memory):
    planner = Planner(slalom(), table_memory=memory)
    first = planner.plan(START, GOAL)
    box(planner, first.poses[50])
    attempt = Attempt.run(planner.snapshot, Query(first.poses[5, :2], [GOAL], first))
    plan, fresh = attempt.plan, planner.plan(first.poses[5, :2], GOAL)
    assert (plan.kept, plan.unchanged) == (True, False)
    assert np.allclose(plan.poses[-500:], first.poses[-500:], rtol=0, atol=1e-9)
    assert plan.expanded < fresh.expanded / 10
    assert plan.cost == pytest.approx(fresh.cost, rel=1e-4)
    assert plan.length == pytest.approx(fresh.length, rel=2e-3)
    assert sharpest_turn(plan) < sharpest_turn(fresh) + 5
    assert oracle.room(planner, plan.poses, 1).min() > 0.5

    trace = attempt.trace()
    assert (trace.steps, trace.cost) == (plan.search.expanded, plan.cost)
    assert np.array_equal(trace.path, plan.cells)
    assert "meets the previous route" in Scene.of(attempt).notes[-1]
    assert not Scene.of(Attempt.run(planner.snapshot, Query(START, [GOAL]))).notes


@pytest.mark.parametrize("along", [150, 350, 600, -30])
@pytest.mark.parametrize("offset", [0, 0.4])
def test_a_box_anywhere_along_the_route_gets_its_room_and_is_forgotten_when_it_leaves(
    along, offset
):
    planner = Planner(slalom())
    first = planner.plan(START, GOAL)
    x, y, yaw = first.poses[along]
    where = np.array([x - offset * math.sin(yaw), y + offset * math.cos(yaw)])
    box(planner, where)
    plan = planner.plan(START, GOAL, previous=first)
    whole = Planner(planner.grid, heuristic="octile").plan(START, GOAL, previous=first)
    rooms = [oracle.room(planner, each.poses, 1).min() for each in (plan, whole)]
    assert rooms[0] > rooms[1] - 0.02
    assert plan.cost == pytest.approx(whole.cost, rel=2e-3)
    planner.update(slalom())
    assert planner.plan(START, GOAL, previous=plan).length == pytest.approx(first.length, rel=5e-3)


@pytest.mark.parametrize("guide", ["none", "tables", "old tables", "tree"])
def test_a_door_that_opens_far_from_the_route_is_taken_if_it_beats_the_margin(guide):
    grid = grid_with(600, 400, [(300, slice(0, 360)), (slice(20, 26), slice(60, 66))], 0.05)
    planner = Planner(grid, table_memory=0 if guide == "none" else 100, replan_margin=0.25)
    if "tables" in guide:
        planner.prepare()
    plan = planner.plan(START, GOAL)
    if guide == "old tables":
        planner.patch(20, 60, np.zeros((6, 6)))
    for _ in range(3):
        plan = planner.plan(START, GOAL, previous=plan)

    planner.patch(300, 250, np.zeros((30, 1)))  # Under a quarter shorter.
    near = planner.plan(START, GOAL, previous=plan)
    assert is_mended(near)
    assert 0.9 * near.cost > least_cost(planner, near) > 0.75 * near.cost
    planner.patch(300, 10, np.zeros((30, 1)))
    straight = planner.plan(START, GOAL, previous=near)
    assert not straight.kept
    assert straight.cost == pytest.approx(least_cost(planner, straight), rel=1e-4)


def test_a_side_that_is_shut_near_the_robot_is_given_up_for_a_fresh_plan():
    island, wall = (slice(50, 56), slice(30, 36)), (300, slice(40, 160))
    planner, goal = Planner(grid_with(600, 160, [island, wall], 0.05)), (29, 7)
    first = planner.plan(START, goal)
    assert first.poses[abs(first.poses[:, 0] - 2.65).argmin(), 1] < 1.5
    planner.patch(52, 0, np.full((30, 2), 100))
    plan = planner.plan(START, goal, previous=first)
    assert not plan.kept
    assert np.array_equal(plan.poses, planner.plan(START, goal).poses)


@pytest.mark.parametrize("prepared", [False, True])
def test_ground_that_has_become_cheaper_around_the_goal_is_entered_at_its_best_place(prepared):
    grid = slalom()
    grid.data[:, 520:] = 45
    grid.data[140:143, 520:590] = grid.data[:143, 587:590] = 0  # A long way in, but a cheap one.
    planner = Planner(grid, replan_margin=0, cost_travel_multiplier=20)
    if prepared:
        planner.prepare()
    plan, goal = planner.plan(START, (29.4, 1)), (29.4, 1)
    for _ in range(2):
        plan = planner.plan(START, goal, previous=plan)
    planner.update(slalom())
    plan = planner.plan(START, goal, previous=plan)
    assert plan._aids.guide
    assert plan.cost == pytest.approx(least_cost(planner, plan), rel=1e-4)


def test_replans_that_are_long_get_a_tree_and_old_landmarks_spare_them_one():
    kinds = []
    for prepared in (False, True):
        planner = Planner(slalom((slice(40, 46), slice(130, 136))), replan_margin=0)
        if prepared:
            planner.prepare()
        plan = first = planner.plan(START, GOAL)
        planner.patch(40, 130, np.zeros((6, 6)))
        for number in range(3):
            box(planner, first.poses[-90], 30 + number)  # Too far along to mend.
            plan = planner.plan(START, GOAL, previous=plan)
            assert plan.cost == pytest.approx(least_cost(planner, plan), rel=1e-4)
        assert plan.expanded < Planner(planner.grid).plan(START, GOAL).expanded / 2
        kinds.append(type(plan._aids.guide()).__name__)
    assert kinds == ["GoalTree", "Landmarks"]


@pytest.mark.parametrize(
    "change",
    [
        {"robot_radius": 0.7},
        {"cost_travel_multiplier": 0},
        {"smooth": False},
        {"algorithm": "dijkstra"},
        {"grid": Grid(slalom().data, 0.05, (0.3, 0))},
    ],
)
def test_no_tail_outlives_a_change_of_settings_or_origin(change):
    planner = Planner(slalom())
    first = planner.plan(START, GOAL)
    planner.update(**change)
    plan = planner.plan(START, GOAL, previous=first)
    assert plan.kept
    assert np.array_equal(plan.poses, planner.plan(START, GOAL).poses)


def test_a_plan_from_another_map_or_from_long_ago_is_not_trusted():
    planner = Planner(slalom())
    first = planner.plan(START, GOAL)
    other = Planner(slalom())
    for each in (planner, other):
        box(each, first.poses[-100])
    for number in range(100):  # More edits than a map remembers.
        planner.patch(0, 150, [[100 * (1 - number % 2)]])
    for each in (planner, other):
        for previous in (first, pickle.loads(pickle.dumps(first))):
            assert oracle.room(each, each.plan(START, GOAL, previous=previous).poses, 1).min() > 0.5


def test_cells_that_the_caller_has_overwritten_are_not_trusted():
    planner = Planner(slalom())
    first = planner.plan(START, GOAL)
    cost, first.cells[-50:] = first.cost, 10**6
    plan = planner.plan(START, GOAL, previous=first)
    assert oracle.walk_cost(oracle.weights(planner), plan.cells) == pytest.approx(cost)


@settings(max_examples=settings().max_examples // 4)
@given(
    seed=st.integers(0, 2**32),
    margin=st.sampled_from([0, 0.02, 0.1, 0.1]),
    connectivity=st.sampled_from([4, 8, 8]),
    kind=st.sampled_from(["occupancy", "costmap"]),
    prepare=st.booleans(),
)
def test_a_drive_is_safe_and_within_the_margin(seed, margin, connectivity, kind, prepare):
    rng = np.random.default_rng(seed)
    # Each wall has a way round its end, and a door that opens and shuts.
    walls = [(x, slice(0, 75) if x % 120 else slice(25, 100)) for x in range(60, 300, 60)]
    robot, goal, plan, mended = np.array([0.7, 0.7]), (14.3, 0.7), None, 0
    planner = Planner(
        grid_with(300, 100, walls, 0.05),
        map_type=kind,
        connectivity=connectivity,
        replan_margin=margin,
        inflation_radius=rng.choice([0.25, 0.55]),
        table_memory=1,
    )
    doors, judge = [], Planner(planner.grid)
    for cycle in range(10):
        grid = grid_with(300, 100, walls, 0.05)
        if rng.random() < 0.3:
            doors = [(rng.choice(range(60, 300, 60)), rng.integers(80))][: rng.integers(2)]
        for x, y in doors:
            grid.data[y : y + 20, x] = 0
        for x, y in grid.to_cells(robot + rng.uniform(0.6, 1.5, (2, 2)) * (1, -1)).astype(int):
            grid.data[y % 100 : y % 100 + 4, x : x + 4] = 100
        planner.update(as_costmap(grid) if kind == "costmap" else grid)
        if prepare and not cycle:
            planner.prepare()
        attempt = Attempt.run(planner.snapshot, Query(robot, [goal], plan))
        if (plan := attempt.plan) is None or plan.notes:
            continue
        mended += is_mended(plan)
        judge.update(grid)
        ground, points = oracle.weights(planner), grid.to_cells(plan.poses[:, :2])
        assert plan.poses[[0, -1], :2].tolist() == [robot.tolist(), list(goal)]
        assert 0 < np.hypot(*np.diff(points, axis=0).T).min() < 1.5
        assert oracle.walk_cost(ground, plan.cells, connectivity) == pytest.approx(plan.cost)
        assert plan.cost * (1 - margin * plan.kept) <= least_cost(planner, plan) * 1.0001
        assert not oracle.touches(points, np.isinf(ground))
        assert kind == "costmap" or oracle.room(judge, plan.poses).min() >= 0.22 - 1e-6
        assert attempt.trace().steps == plan.search.expanded
        robot = plan.poses[8, :2] + rng.normal(0, 0.02, 2)
    assert mended or margin < 0.1

"""With default settings the robot touches nothing: not a square, unknown ground or a faint wall."""

import math

import numpy as np
import oracle
import pytest
from samples import MAZES, as_costmap, grid_with, public_maps
from scipy import ndimage

from grid_planner import Grid, Planner, PlanningError, load_map
from grid_planner.algorithms import ALGORITHMS
from grid_planner.maps.text import read_maze

ALL = slice(None)
RADIUS = 0.22 - 1e-6
every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


def floor(width, height, *walls, resolution=0.05):
    return grid_with(width, height, walls, resolution)


def error_of(planner, *ends, **options):
    with pytest.raises(PlanningError) as failure:
        planner.plan(*ends, **options)
    return failure.value


@every_algorithm
@pytest.mark.parametrize("smooth", [False, True])
def test_goals_all_around_one_obstacle(algorithm, smooth):
    planner = Planner(floor(21, 21, (10, 10), resolution=0.1), algorithm=algorithm, smooth=smooth)
    for turn in np.arange(0, 2 * math.pi, 0.3):
        for away in (0.2, 0.275, 0.3):
            goal = 1.05 + away * math.cos(turn), 1.05 + away * math.sin(turn)
            plan = planner.plan((0.3, 0.4), goal)
            assert oracle.room(planner, plan.poses).min() >= RADIUS
            assert bool(plan.notes) == (oracle.room(planner, [goal])[0] < RADIUS)


def test_touching_is_allowed():
    planner = Planner(floor(9, 5, (4, [0, 1, 3, 4]), resolution=0.3), robot_radius=0.15)
    assert planner.plan((0.45, 0.75), (2.25, 0.75)).length == pytest.approx(1.8)
    planner.update(robot_radius=0.1501)
    assert "too wide" in str(error_of(planner, (0.45, 0.75), (2.25, 0.75)))


def test_on_coarse_cells_a_goal_moves_no_further_than_it_must():
    planner = Planner(floor(5, 3, (4, ALL), resolution=1.0))
    assert planner.plan((0.5, 1.5), (3.9, 1.5)).poses[-1, :2] == pytest.approx(
        (3.78, 1.5), abs=1e-4
    )


def test_a_gap_that_only_the_cells_make_too_narrow_says_so():
    grid = floor(60, 60, (slice(20, 40), slice(0, 25)), (slice(20, 40), slice(35, 60)))
    planner = Planner(grid, robot_radius=0.24)
    assert "0.50 m wide" in (message := str(error_of(planner, (0.4, 1.5), (2.6, 1.5))))
    assert "no cell's centre in it is 0.24 m from both sides" in message


@every_algorithm
def test_forbidden_unknown_ground_and_the_edge_are_kept_clear(algorithm):
    grid = floor(80, 60)
    grid.data[20:40, 30:50] = -1
    planner = Planner(grid, algorithm=algorithm, allow_unknown=False)
    for start, goal in (((0.3, 1.5), (3.7, 1.5)), ((0.3, 0.3), (3.7, 0.1))):
        assert oracle.room(planner, planner.plan(start, goal).poses).min() >= RADIUS


@pytest.mark.parametrize(
    ("unknown", "wall", "start", "goal", "code"),
    [
        ((np.arange(60) != 30, slice(30, 50)), None, (0.3, 1.5), (3.7, 1.5), "no_path"),
        (None, (slice(0, 54), 40), (0.3, 1.5), (3.7, 1.5), "no_path"),
        ((ALL, slice(70, 80)), None, (0.3, 1.5), (3.49, 1.5), "goal_occupied"),
        (None, None, (0.3, 1.5), (3.99, 1.5), "goal_occupied"),
        ((slice(6, 60), ALL), None, (0.3, 0.15), (3.7, 0.15), "start_occupied"),
    ],
)
def test_an_error_that_only_unknown_ground_causes_says_so(unknown, wall, start, goal, code):
    grid = floor(80, 60)
    for cells, value in ((unknown, -1), (wall, 100)):
        if cells:
            grid.data[cells] = value
    planner = Planner(grid, allow_unknown=False, tolerance=0.1)
    error = error_of(planner, start, goal)
    assert error.code == code
    assert "too close to unknown ground or the map's edge" in str(error)
    assert "allow_unknown" in str(error)
    planner.update(allow_unknown=True)
    assert planner.plan(start, goal).poses[-1, :2].tolist() == list(goal)


def test_an_error_that_obstacles_cause_leaves_unknown_ground_out_of_it():
    planner = Planner(floor(80, 60, (slice(30, 50), ALL)), allow_unknown=False)
    for goal in ((2.0, 1.5), (3.5, 1.5)):
        assert "unknown" not in str(error_of(planner, (0.5, 1.5), goal))


@pytest.mark.parametrize(("unknown_cost", "crosses"), [(20, False), (1.2, True)])
def test_unknown_ground_is_crossed_only_where_that_saves_cost(unknown_cost, crosses):
    grid = floor(80, 200)
    grid.data[:170, 30:50] = -1
    planner = Planner(grid, unknown_cost=unknown_cost)
    plan = planner.plan((0.5, 0.5), (3.5, 0.5))
    assert any("unknown space" in note for note in plan.notes) == crosses
    assert planner.costmap.costs[10, [40, 26, 25]].tolist() == [252, 252, 0]
    assert planner.search((35, 10), (45, 10)).cost == pytest.approx(10 * unknown_cost)


def test_on_a_costmap_unknown_ground_has_the_highest_cost_and_no_band():
    planner = Planner(Grid([[0, 0, -1, -1, 0]], 0.05), map_type="costmap")
    assert planner.costmap.costs.tolist() == [[0, 0, 252, 252, 0]]
    assert planner.search((2, 0), (3, 0)).cost == 3


@pytest.mark.parametrize("file", public_maps("ros/willow_full/*.yaml"))
def test_paths_stay_in_the_building(file):
    lenient, strict = (Planner(load_map(file), allow_unknown=each) for each in (True, False))
    rng, ground = np.random.default_rng(0), oracle.weights(lenient)
    labels = ndimage.label(strict.costmap.costs < 253)[0]
    known = np.argwhere(labels == 1 + np.bincount(labels.ravel())[1:].argmax())[:, ::-1]
    for ends in rng.choice(known, (30, 2)):
        free, inside = (planner.search(*ends).cells for planner in (lenient, strict))
        assert oracle.walk_cost(ground, free) <= oracle.walk_cost(ground, inside) * 1.0001


@pytest.mark.parametrize("kind", [np.int8, bool, float])
def test_a_wall_of_ones(kind):
    data = np.zeros((10, 20), kind)
    data[:9, 10] = 1
    plan = Planner(Grid(data)).plan((1.5, 1.5), (18.5, 1.5))
    assert plan.poses[:, 1].max() > 9
    assert plan.notes == ["the map is binary, so 1 or True is taken as an obstacle"]
    data[9, 10] = 1
    assert error_of(Planner(Grid(data)), (1.5, 1.5), (18.5, 1.5)).code == "no_path"


def test_each_whole_map_is_judged_binary_or_not_and_a_costmap_never_is():
    grid = Grid([[0, 1, 0, -1]])
    planner = Planner(grid)
    assert planner.costmap.costs[0, 1] == 254
    assert Planner(grid, map_type="costmap").costmap.costs[0, 1] == 1
    grid.data[0, 3] = 2
    planner.update(grid)
    assert planner.costmap.costs[0, 1] == 2


@pytest.mark.parametrize(("value", "blocks"), [(60, True), (51, True), (50, False)])
def test_a_faint_wall(value, blocks):
    grid = floor(60, 40)
    grid.data[0:30, 29:31] = value
    assert (Planner(grid).plan((0.5, 0.5), (2.5, 0.5)).poses[:, 1].max() > 1.7) == blocks


@pytest.mark.parametrize(("text", "steps"), MAZES.items())
@pytest.mark.parametrize("allow_unknown", [False, True])
def test_the_teaching_mazes_cost_their_steps(text, steps, allow_unknown):
    grid, *ends = read_maze(text)[:3]
    plan = Planner(grid, connectivity=4, allow_unknown=allow_unknown).plan(*grid.centres(ends))
    assert (plan.cost, plan.notes) == (steps, [])


@pytest.mark.parametrize("offset", [(3, -3), (4, -2), (1, 4), (4, 0), (2, 3)])
def test_a_start_between_two_specks_is_led_out(offset):
    dx, dy = offset
    planner = Planner(floor(41, 41, (20 + dx, 20 + dy), (20 - dx, 20 - dy)))
    plan = planner.plan((1.025, 1.025), (1.8, 1.8))
    assert plan.notes[0].startswith("the start is too close to an obstacle")
    room = oracle.room(planner, plan.poses)
    assert room.min() >= oracle.room(planner, plan.poses[:1])[0] - 0.026


@pytest.mark.parametrize("map_type", ["occupancy", "costmap"])
@pytest.mark.parametrize(
    ("wall", "start", "leaves"),
    [
        ((30, 30), (1.52, 1.52), True),
        ((slice(30, 36), slice(27, 33)), (1.51, 1.5), True),
        ((slice(30, 36), ALL), (1.51, 1.5), True),
        ((slice(30, 32), slice(10, 50)), (1.51, 1.5), False),
        ((slice(20, 40), slice(20, 40)), (1.5, 1.5), False),
        ((np.arange(10, 50), np.arange(10, 50)), (1.52, 1.52), False),
    ],
)
def test_a_start_on_an_obstacle(map_type, wall, start, leaves):
    grid = floor(60, 60, wall)
    planner = Planner(as_costmap(grid) if map_type == "costmap" else grid, map_type=map_type)
    if not leaves:
        assert error_of(planner, start, (0.4, 1.5)).code == "start_occupied"
        return
    plan = planner.plan(start, (0.4, 1.5))
    assert plan.notes[0].startswith("the start is on an obstacle")
    assert not oracle.touches(grid.to_cells(plan.poses[2:, :2]), grid.data == 100)
    assert (abs(np.diff(plan.cells, axis=0)).max(axis=1) == 1).all()
    assert planner.snapshot.is_clear(plan)


@pytest.mark.parametrize("map_type", ["occupancy", "costmap"])
def test_a_new_obstacle_on_the_way_out_is_noticed(map_type):
    def planner_with(*walls):
        grid = floor(60, 60, (slice(30, 36), ALL), *walls)
        return Planner(as_costmap(grid) if map_type == "costmap" else grid, map_type=map_type)

    plan = planner_with().plan((1.48, 1.52), (1.26, 1.52))
    assert planner_with((5, 5)).snapshot.is_clear(plan)
    assert not planner_with((29, 32), (28, 30)).snapshot.is_clear(plan)


@pytest.mark.parametrize("map_type", ["occupancy", "costmap"])
@pytest.mark.parametrize(("side", "tolerance"), [(6, 0.5), (16, 0.8)])
def test_a_goal_in_the_outline_of_a_crate_moves_beside_it(map_type, side, tolerance):
    low, high = 40 - side // 2, 40 + side // 2
    grid = floor(80, 80, (slice(low, high), slice(low, high)))
    grid.data[low + 1 : high - 1, low + 1 : high - 1] = 0
    seen = as_costmap(grid) if map_type == "costmap" else grid
    plan = Planner(seen, map_type=map_type, tolerance=tolerance).plan((0.5, 2), (2, 2))
    assert "moved" in plan.notes[0]
    assert side * 0.025 + 0.22 <= math.dist(plan.poses[-1, :2], (2, 2)) <= tolerance
    assert oracle.room(Planner(grid), plan.poses).min() >= RADIUS


@pytest.mark.parametrize("joined", [False, True])
def test_a_goal_under_a_crate_does_not_move_through_the_wall_beside_it(joined):
    # The crate fills an alcove, so the nearest free ground lies behind its back wall.
    walls = [(40, slice(10, 70)), (slice(10, 40), [33, 46]), (slice(20, 38), slice(36, 44))]
    grid = floor(80, 80, *walls, *[(slice(20, 38), slice(34, 36))] * joined)
    assert error_of(Planner(grid, tolerance=0.5), (3.5, 2), (1.85, 2)).code == "goal_occupied"


def test_a_room_too_small_for_the_robot_names_robot_radius():
    grid = grid_with(44, 32, resolution=0.01, fill=100)
    grid.data[1:-1, 1:-1] = 0
    assert "robot_radius of 0.22 m" in str(error_of(Planner(grid), (0.2, 0.16), (0.3, 0.16)))


@pytest.mark.parametrize(("slit", "reason"), [(0, "walled in"), (2, "too wide")])
def test_a_waypoint_inside_a_rack_is_named(slit, reason):
    grid = floor(300, 80, (slice(20, 280), slice(30, 50)))
    grid.data[31:49, 21:279] = grid.data[38 : 38 + slit, 279] = 0
    error = error_of(Planner(grid), (0.5, 0.5), (0.5, 3.5), via=[(2, 0.5), (2, 2), (2, 3.5)])
    assert str(error).startswith("waypoint 2 (2, 2) cannot be reached: ")
    assert reason in str(error)

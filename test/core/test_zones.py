"""Keepout masks and `unknown_margin`, through the library."""

import math
import pickle

import numpy as np
import pytest
from lidar import clearance, drawn

from grid_planner import Grid, InputError, Planner, PlanningError
from grid_planner.outline import Outline

ROOM = drawn([], 10, 6)
ZONE = (4, 0, 6, 4)
RADIUS = 0.22 - 1e-6


def failure(planner, start, goal):
    with pytest.raises(PlanningError) as caught:
        planner.plan(start, goal)
    return caught.value.code, str(caught.value)


def mask_of(box, value=100):
    """One cell for each metre."""
    x0, y0, x1, y1 = box
    return Grid(np.full((y1 - y0, x1 - x0), value), 1.0, (x0, y0))


@pytest.mark.parametrize("map_type", ["occupancy", "costmap"])
@pytest.mark.parametrize("resolution", [0.01, 0.05, 0.13, 0.5])
def test_the_body_stays_out(resolution, map_type):
    mask = drawn([(4, -1, 6, 4)], 5, 7, resolution, (2.013, -1.27))
    rows, columns = np.nonzero(mask.data)
    zone = mask.to_metres([(columns.min(), rows.min()), (columns.max() + 1, rows.max() + 1)])
    planner = Planner(ROOM, keepout=mask, inflation_radius=0, map_type=map_type)
    room = clearance([zone.ravel()], planner.plan((1, 1), (9, 1)).poses)
    assert RADIUS - 0.03 * (map_type == "costmap") <= room <= RADIUS + 0.15


@pytest.mark.parametrize("seed", range(40))
def test_every_cell_that_a_zone_overlaps_is_taken_and_little_else(seed):
    rng = np.random.default_rng(seed)
    turns = rng.choice([0, math.pi, math.pi / 2, rng.uniform(-3, 3)], 2) * (seed % 3 > 0)
    grid = Grid(np.zeros((30, 40)), 0.1, (*rng.uniform(-1, 1, 2), turns[0]))
    resolution = rng.choice([0.004, 0.03, 0.1, 0.37])
    size = math.ceil(3 / resolution)
    data = np.zeros((size, size), np.int8)
    data[tuple(rng.integers(size, size=(2, 12)))] = 100
    corner = grid.to_metres((20, 15)) - Grid([[0]], 1, (0, 0, turns[1])).to_metres((1.5, 1.5))
    mask = Grid(data, resolution, (*corner, turns[1]))
    taken = Planner(grid, keepout=mask).grid.data == 100

    steps = np.linspace(0.02, 0.98, 25)
    inside = np.argwhere(data)[:, None, ::-1] + np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
    points = grid.to_cells(mask.to_metres(inside.reshape(-1, 2)))
    x, y = points[((points > 0) & (points < (40, 30))).all(axis=1)].astype(int).T
    assert len(x)
    assert taken[y, x].all()
    apart = abs(np.argwhere(taken)[:, None, ::-1] + 0.5 - points).max(axis=2).min(axis=1)
    assert apart.max() <= (1.45 if turns.any() else 0.6)


@pytest.mark.parametrize("value", [2, 30, 60, 99])
@pytest.mark.parametrize("binary", [False, True])
def test_lower_values_cost_but_never_block(value, binary):
    data = ROOM.data.copy()
    data[100:110, 30:34] = 1 if binary else 60
    planner = Planner(Grid(data, 0.05), keepout=mask_of((4, 0, 6, 6), value))
    assert planner.costmap.costs[40, 100] == 252 * value // 100
    assert planner.costmap.costs[105, 31] == 254
    plan = planner.plan((1, 2), (9, 2))
    assert plan.cost == pytest.approx(160 + 40 * 2 * (252 * value // 100) / 252, rel=1e-3)
    assert any("the map is binary" in note for note in plan.notes) == binary
    planner.update(occupied_threshold=70)
    assert (planner.costmap.costs[105, 31] == 254) == binary


def test_a_mask_never_makes_ground_cheaper():
    data = np.array([[100, -1, 40, 0, -1, 40]])
    mask = Grid([[0, 30, 30, -1, 100, 45]])
    assert Planner(Grid(data), keepout=mask).grid.data.tolist() == [[100, -1, 40, 0, 100, 45]]


@pytest.mark.parametrize("value", [1, True])
def test_a_binary_mask(value):
    plan = Planner(ROOM, keepout=mask_of(ZONE, value)).plan((1, 1), (9, 1))
    assert clearance([ZONE], plan.poses) >= RADIUS
    assert "the keepout mask is binary" in plan.notes[0]


def test_masks_come_and_go_and_outlast_the_map():
    grid, mask = ROOM.copy(), mask_of(ZONE)
    planner = Planner(grid)
    straight = planner.plan((1, 1), (9, 1))
    planner.update(keepout=mask)
    assert not planner.snapshot.is_clear(straight)
    before = planner.snapshot
    planner.update(keepout=mask_of(ZONE))
    assert planner.snapshot is before

    grid = drawn([], 14, 9, 0.1, (-2, -2))
    planner.update(grid)
    mask.data[:], grid.data[:] = 0, 100  # The planner has copies of both.
    planner = pickle.loads(pickle.dumps(planner))
    assert clearance([ZONE], planner.plan((1, 1), (9, 1)).poses) >= RADIUS
    planner.update(keepout=None)
    assert planner.plan((1, 1), (9, 1)).length == pytest.approx(8, abs=0.01)
    with pytest.raises(InputError, match="keepout must be a Grid"):
        planner.update(keepout=mask.data)


def test_errors_name_the_zone():
    planner = Planner(drawn([(1, 4, 3, 6)], 10, 6), keepout=mask_of((1, 0, 6, 6)))
    code, message = failure(planner, (9, 1), (5, 1))
    assert code == "goal_occupied"
    assert "the goal (5, 1) is in a keepout zone" in message
    assert "is on an obstacle" in failure(planner, (9, 1), (2, 5))[1]
    assert "too close to a keepout zone; it moved" in planner.plan((9, 1), (6.1, 1)).notes[0]
    code, message = failure(planner, (9, 1), (0.5, 1))
    assert code == "no_path"
    assert message.startswith("keepout zones close the way")
    planner.update(drawn([(7, 0, 8, 6)], 10, 6))
    assert "keepout" not in failure(planner, (9, 1), (0.5, 1))[1]


@pytest.mark.parametrize("algorithm", ["astar", "jps", "theta_star"])
@pytest.mark.parametrize(("x", "way"), [(3.9, 0.12), (4.02, 0.24), (4.6, 0.82), (11, 7.22)])
def test_a_robot_inside_is_led_out_by_a_short_way_and_stays_out(x, way, algorithm):
    zone = (4, 2, 22, 22)
    planner = Planner(drawn([], 26, 24, 0.1), keepout=mask_of(zone), algorithm=algorithm)
    plan = planner.plan((x, 12), (24, 12))
    assert plan.poses[[0, -1], :2].tolist() == [[x, 12], [24, 12]]
    assert "keepout zone" in plan.notes[0]
    is_out = np.array([clearance([zone], [pose]) >= RADIUS for pose in plan.poses[:120]])
    out = int(is_out.argmax())
    assert np.hypot(*np.diff(plan.poses[: out + 1, :2], axis=0).T).sum() <= way + 0.15
    assert clearance([zone], plan.poses[out:]) >= RADIUS
    assert all(planner.snapshot.is_clear(plan, at) for at in (None, *plan.poses[::20, :2]))


def test_the_way_out_crosses_no_wall_and_is_watched():
    walls = [(4, 1, 4.1, 5), (4, 1, 6, 1.1), (4, 4.9, 6, 5)]
    planner = Planner(drawn(walls, 10, 6), keepout=mask_of((4, 1, 7, 5)))
    plan = planner.plan((4.5, 3), (1, 3))
    assert clearance(walls, plan.poses) >= RADIUS
    planner.update(drawn([*walls, (0, 0, 0.1, 0.1)], 10, 6))
    assert planner.snapshot.is_clear(plan)

    planner.update(drawn([*walls, (5.9, 1, 6, 5)], 10, 6))
    assert not planner.snapshot.is_clear(plan, (4.5, 3))
    assert planner.snapshot.is_clear(plan, plan.poses[-10])
    code, message = failure(planner, (4.5, 3), (1, 3))
    assert code == "start_occupied"
    assert "is in a keepout zone" in message


def test_a_zone_is_not_crossed_for_the_sake_of_the_goal():
    planner = Planner(ROOM, keepout=mask_of((3, 0, 7, 6)))
    assert failure(planner, (3.6, 3), (9, 3))[0] == "no_path"
    assert planner.plan((4.9, 3), (9, 3)).length == pytest.approx(4.1, abs=0.1)


@pytest.mark.parametrize("yaw", [0, 0.7])
def test_unknown_margin(yaw):
    grid = Grid(drawn([(3, 0, 3.2, 3)], 4, 4).data, 0.05, (1, -2, yaw))
    start, goal, wall = grid.to_metres([(20, 20), (110, 20), (62, 30)])
    planner = Planner(grid)
    code, message = failure(planner, start, goal)
    assert code == "goal_outside_map"
    assert "set unknown_margin" in message

    planner.update(unknown_margin=2)
    plan = planner.plan(start, goal)
    assert plan.poses[-1, :2].tolist() == goal.tolist()
    assert "unknown space" in plan.notes[0]
    assert planner.grid.data.shape == (160, 160)
    assert planner.grid.data[tuple(planner.grid.to_cells(wall).astype(int)[::-1])] == 100
    assert "raise unknown_margin" in failure(planner, start, grid.to_metres((121, 20)))[1]
    with pytest.raises(InputError, match=r"unknown_margin of 900 m.*100 million"):
        planner.update(unknown_margin=900)
    planner.update(planner.grid, unknown_margin=0)
    assert np.array_equal(planner.grid.data, grid.data)
    assert planner.grid.origin == grid.origin


def test_terrain_stays_under_a_margin_and_a_mask():
    grid = Grid(np.zeros((1, 5)), terrain=[[1, 9, 1, 1, 1]])
    planner = Planner(grid, keepout=Grid([[0]]), unknown_margin=2, robot_radius=0)
    assert planner.plan((0.5, 0.5), (4.5, 0.5)).cost == pytest.approx(12)


@pytest.mark.parametrize("radius", [0, 0.8])
@pytest.mark.parametrize("yaw", [0, 1.5, 3])
def test_a_vehicle_is_led_out_and_stays_out(radius, yaw):
    corners = [(0.5, 0.2), (-0.2, 0.2), (-0.2, -0.2), (0.5, -0.2)]
    vehicle = {"footprint": corners, "minimum_turning_radius": radius, "algorithm": "hybrid_astar"}
    planner = Planner(drawn([], 16, 12), keepout=mask_of((4, 2, 12, 10)), **vehicle)
    plan = planner.plan((5.5, 6, yaw), (14, 6, 0))
    assert "the start is in a keepout zone" in plan.notes[0]
    assert plan.poses[[0, -1]].tolist() == [[5.5, 6, yaw], [14, 6, 0]]
    assert abs(np.diff(np.unwrap(plan.poses[:, 2]))).max() < 0.2
    bodies = Outline(np.array(corners)).at(plan.poses)
    touches = [clearance([(4, 2, 12, 10)], [*body, body[0]]) == 0 for body in bodies]
    assert touches == sorted(touches, reverse=True)
    assert planner.snapshot.is_clear(plan)
    assert "overlaps a keepout zone" in failure(planner, (1, 1, 0), (8, 6, 0))[1]

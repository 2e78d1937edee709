"""Hybrid A* through `Planner.plan`, judged by `vehicle_oracle`."""

import csv
import math
import pickle
from threading import Event

import numpy as np
import pytest
import vehicle_oracle as oracle
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import PUBLIC_MAPS, cluttered, passable_pair
from vehicles import (
    CAR,
    CART,
    REVERSING_CAR,
    VEHICLES,
    check,
    kerb,
    planned,
    random_polygon,
    room,
    walls_of,
)

from grid_planner import Grid, Planner, PlanningError, load_map
from grid_planner.errors import Cancelled, GoalOccupied, NoPath, StartOccupied, Timeout

every_vehicle = pytest.mark.parametrize("vehicle", VEHICLES.values(), ids=VEHICLES)
seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def turning(plan):
    return abs(oracle.moves(plan.poses)[2]).sum()


@given(seeds)
def test_any_body_on_any_map_is_safe_and_drivable(rng):
    resolution = rng.choice([0.05, 0.1, 1.0])
    data = cluttered(rng, 30, 36).repeat(2, 0).repeat(2, 1) * (rng.random((60, 72)) < 0.9)
    data[data == 1] = 2
    grid = Grid(data, resolution, rng.uniform(-3, 3, 3) * rng.integers(2))
    size = rng.choice([0.4, 2, 4]) * resolution
    planner = Planner(
        grid,
        algorithm="hybrid_astar",
        footprint=random_polygon(rng, size) if rng.random() < 0.8 else None,
        robot_radius=0.7 * size,
        inflation_radius=rng.choice([0, 6]) * resolution,
        minimum_turning_radius=rng.choice([0, 0.5, 3, 7]) * resolution,
        allow_reverse=rng.random() < 0.5,
        allow_unknown=rng.random() < 0.5,
        smooth=rng.random() < 0.8,
        tolerance=2 * resolution,
        max_planning_time=600,
    )
    poses = rng.uniform((0, 0, -4), (72, 60, 4), (60, 3))
    overlaps = walls_of(planner).overlaps(poses)
    poses = np.column_stack([grid.to_metres(poses[:, :2]), poses[:, 2] + grid.origin[2]])
    ends = poses[np.argsort(overlaps, kind="stable")] if rng.random() < 0.8 else poses
    start, via, goal = (tuple(end[: rng.choice([2, 3, 3])].tolist()) for end in ends[:3])
    try:
        plan = planner.plan(start, goal, via=[via] * (rng.random() < 0.2))
    except (NoPath, StartOccupied, GoalOccupied):
        return
    notes = " ".join(plan.notes)
    check(planner, plan, start, None if "the goal is" in notes else goal, "the start is" in notes)
    assert math.dist(plan.poses[-1, :2], goal[:2]) <= 2 * resolution + 1e-9

    # It can also be taken up again from anywhere along it.
    here = tuple((plan.poses[rng.integers(len(plan.poses))] + rng.normal(0, 0.01, 3)).tolist())
    try:
        again = planner.plan(here, goal, previous=plan)
    except PlanningError:
        return
    check(planner, again, here, leaves="the start is" in " ".join(again.notes))


@given(seeds)
def test_a_disc_that_turns_on_the_spot_gets_wherever_a_star_does(rng):
    resolution = rng.choice([0.05, 0.1, 1.0])
    grid = Grid(cluttered(rng, 30, 36, graded=False), resolution)
    cells, poses = Planner(grid), Planner(grid, **CART | {"footprint": None})
    assume(pair := passable_pair(rng, cells))
    start, goal = ((*grid.centres(cell).tolist(), rng.uniform(-3, 3)) for cell in pair)
    try:
        cells.search(*pair)
    except NoPath:
        assume(False)
    check(poses, poses.plan(start, goal), start, goal)


@pytest.mark.parametrize("gap", [1.6, 1.35])
def test_parallel_parking(gap):
    grid, start, goal = kerb(gap)
    plan = planned(grid, start, goal, REVERSING_CAR)
    assert 1 <= oracle.reversals(plan.poses) <= (2 if gap > 1.5 else 8)
    planned(grid, goal, (6.5, 1.6, 0), REVERSING_CAR)
    with pytest.raises(NoPath, match=r"no room to turn into .* \(4, 0.47\); reversing would help"):
        Planner(grid, **CAR).plan(start, goal)


def test_three_point_turn():
    grid, start, goal = room(8, 2.1), (4, 0.55, 0), (2, 1.5, math.pi)
    assert oracle.reversals(planned(grid, start, goal, REVERSING_CAR).poses) == 2
    assert oracle.reversals(planned(grid, start, goal, CART).poses) == 0
    with pytest.raises(NoPath, match=r"no room to turn.*reversing would help.*does not prove"):
        Planner(grid, **CAR).plan(start, goal)


@every_vehicle
@pytest.mark.parametrize("width", [0.8, 0.65])
def test_a_door_that_only_fits_lengthways(vehicle, width):
    grid = room(8, 6, (4, 0, 4.1, 3), (4, 3 + width, 4.1, 6))
    start, goal = (1.5, 1.5, 1.4), (6.5, 1.5, -1.2)
    poses = planned(grid, start, goal, vehicle).poses
    assert abs(math.sin(poses[abs(poses[:, 0] - 4.05).argmin(), 2])) < 0.3
    with pytest.raises(NoPath):
        Planner(grid, **vehicle | {"algorithm": "astar"}).plan(start, goal)


def test_a_gap_in_which_the_body_fits_only_between_centres():
    grid = Grid(room(8, 6, (4, 0, 4.25, 3), (4, 3.5, 4.25, 6)).data[::5, ::5], 0.25)
    body = [(0.5, 0.2), (-0.5, 0.2), (-0.5, -0.2), (0.5, -0.2)]
    planned(grid, (2, 3.25, 0), (6, 3.25, 0), CART, footprint=body)


@every_vehicle
def test_it_does_not_weave_or_shuffle_in_the_open(vehicle):
    grid, yaw = room(30, 20), math.atan2(7, 24)
    straight = planned(grid, (3, 6, yaw), (27, 13, yaw), vehicle)
    assert straight.length == pytest.approx(25, abs=0.01)
    assert turning(straight) < 0.05
    bent = planned(grid, (3, 6, 0), (27, 13, 1), vehicle)
    assert (oracle.reversals(bent.poses), round(turning(bent), 1)) == (0, 1.0)


def test_an_arc_does_not_take_the_base_frame_off_the_map():
    planner = Planner(Grid(np.zeros((9, 9), np.int8)), **CAR | {"minimum_turning_radius": 2})
    # Half a circle between these would leave the map by a hair, halfway between two samples.
    start, goal = (1.9995, 6.5, math.pi), (1.9995, 2.5, 0)
    with pytest.raises(NoPath):
        planner.plan(start, goal)


@pytest.mark.parametrize("radius", [1e-9, 1e-4, 100])
def test_extreme_turning_radii(radius):
    planned(room(12, 8), (2, 4, 0), (10, 4.1, 0), CART, minimum_turning_radius=radius)
    if radius < 1:
        planned(room(12, 8), (2, 4, 3), (10, 6, -2), CART, minimum_turning_radius=radius)


def test_exact_arcs_turns_and_standing_still():
    grid = room(8, 8)
    arc = planned(grid, (4, 4, 0), (4.8, 4.8, math.pi / 2), CAR)
    assert arc.length == pytest.approx(0.4 * math.pi, abs=1e-3)
    spin = planned(grid, (4, 4, 0), (4, 4, 2), CART)
    assert (spin.length, turning(spin)) == pytest.approx((0, 2))
    assert len(planned(grid, (4, 4, 1), (4, 4, 1), CAR).poses) == 1
    assert len(planned(grid, (4, 4, 1), (4, 4), CAR).poses) == 1


def test_reverse_penalty_decides_between_backing_up_and_turning_round():
    grid, start, goal = room(12, 8), (7, 4, 0), (5, 4, 0)
    assert planned(grid, start, goal, REVERSING_CAR).length == pytest.approx(2)
    plan = planned(grid, start, goal, REVERSING_CAR, reverse_penalty=10)
    assert oracle.moves(plan.poses)[0].min() > 0


def test_a_pose_without_a_heading_leaves_it_free():
    grid = room(12, 8)
    assert planned(grid, (2, 2), (10, 5), CAR).length == pytest.approx(math.hypot(8, 3))
    assert turning(planned(grid, (2, 2, 0), (10, 5), CAR)) < 0.4
    assert turning(planned(grid, (2, 2), (10, 5, 0), CAR)) < 0.4
    planner = Planner(grid, **CAR, use_final_approach_orientation=True)
    assert turning(planner.plan((2, 2, 0), (10, 5, 3))) < 0.4


def test_waypoints():
    planner, start, goal = Planner(room(12, 8), **CAR), (2, 2, 0), (2, 6, math.pi)
    plan = check(planner, planner.plan(start, goal, via=[(8, 4, -1)]), start, goal)
    assert [8, 4, -1] in plan.poses.tolist()
    # Arriving straight at this one would leave the car facing the wall.
    plan = check(planner, planner.plan(start, goal, via=[(11.1, 4)]), start, goal)
    assert plan.poses[plan.poses[:, 0] == 11.1][0, 1:] == pytest.approx((4, math.pi / 2), abs=0.5)
    with pytest.raises(NoPath, match=r"waypoint 1 \(0.6, 4\)"):
        planner.plan(start, goal, via=[(0.6, 4, 0)])


def test_graded_costs_keep_it_away_from_obstacles():
    grid, start, goal = room(12, 8, (5, 0, 7, 4)), (2, 2, 0), (10, 2, 0)
    tops = [
        planned(grid, start, goal, CAR, inflation_radius=radius).poses[:, 1].max()
        for radius in (0, 1.2)
    ]
    assert tops[0] < 4.7 < 4.9 < tops[1]


def test_it_goes_round_dear_terrain():
    terrain = np.ones((20, 30), np.uint8)
    terrain[:14, 12:18] = 9
    grid = Grid(np.zeros((20, 30), np.int8), terrain=terrain)
    cells = planned(grid, (3.5, 8.5, 0), (26.5, 8.5, 0), CAR).cells
    assert (terrain[cells[:, 1], cells[:, 0]] > 1).sum() <= 1


def test_unknown_ground():
    grid, start, goal = room(12, 8), (2, 2, 0), (10, 2, 0)
    grid.data[:100, 118:122] = -1
    assert planned(grid, start, goal, CAR, allow_unknown=False).poses[:, 1].max() > 5.3
    assert "unknown space" in planned(grid, start, goal, CAR, unknown_cost=2).notes[0]
    grid.data[30:50, 30:50] = -1  # A lidar does not see under its own robot.
    planner = Planner(grid, **CAR, allow_unknown=False)
    assert "unknown ground" in check(planner, planner.plan(start, goal), start, goal, True).notes[0]


def test_on_a_costmap():
    grid, start, goal = room(12, 8, (5, 0, 7, 4)), (2, 2, 0), (10, 2, 0)
    planned(grid, start, goal, CAR, map_type="costmap")  # As a keepout zone, with no inflation.
    inflated = Grid(Planner(grid).costmap.to_occupancy(), 0.05)
    planned(inflated, start, goal, CAR, map_type="costmap")
    point = Planner(inflated, algorithm="hybrid_astar", map_type="costmap")
    for begin, leaves in ((start, 0), ((4.9, 2, 0), 6)):
        cells = point.plan(begin, goal).cells
        assert inflated.data[cells[leaves:, 1], cells[leaves:, 0]].max() < 99


@every_vehicle
def test_a_goal_moves_within_the_tolerance(vehicle):
    planner, start = Planner(room(12, 8, (7, 0, 7.05, 6)), **vehicle), (2, 2, 0)
    plan = check(planner, planner.plan(start, (6.6, 3, 0)), start)
    assert plan.poses[-1] == pytest.approx((6.48, 3, 0), abs=0.03)
    assert "the goal is where the body overlaps an obstacle; it moved 0.1" in plan.notes[0]
    planner.update(tolerance=0.05)
    with pytest.raises(GoalOccupied, match=r"does not fit at the goal.*with another heading"):
        planner.plan(start, (6.6, 3, 0))


@every_vehicle
@pytest.mark.parametrize("start", [(3, 0.33, 0), (0.52, 3, 0), (3.025, 5.025, 1)])
def test_a_start_that_already_touches(vehicle, start):
    planner = Planner(room(12, 8, (3, 5, 3.05, 5.05)), **vehicle)
    plan = check(planner, planner.plan(start, (9, 4, 0)), start, (9, 4, 0), leaves=True)
    assert plan.notes[0].startswith("the start is where the body overlaps an obstacle")
    poses = oracle.in_cells(planner.grid, plan.poses)
    # It goes no deeper into the wall than it was, but for the swing of the tail.
    cos, sin = abs(np.cos(poses[:, 2])), abs(np.sin(poses[:, 2]))
    assert (poses[:, 0] - 10 * cos - 6 * sin).min() > 0.4 - 1e-6
    assert (poses[:, 1] - 10 * sin - 6 * cos).min() > 0


def test_a_start_with_no_way_out():
    grid = room(12, 8, (7, 0, 7.05, 6))
    with pytest.raises(StartOccupied, match="no short, safe way out; reversing would help"):
        Planner(grid, **CAR).plan((6.55, 3, 0), (10, 3, 0))
    plan = Planner(grid, **REVERSING_CAR).plan((6.55, 3, 0), (10, 3, 0))
    assert plan.poses[:, 1].max() > 6.3  # Round the wall that its nose is in.
    for vehicle, yaw in ((REVERSING_CAR, 0), (CAR, math.pi), ({"algorithm": "hybrid_astar"}, 0)):
        across = Planner(grid, **vehicle).plan((6.9, 3, yaw), (10, 3, 0))
        assert across.poses[:, 1].max() > 6.2  # A wall that runs across the body is no door.
    with pytest.raises(StartOccupied, match=r"no short, safe way out$"):
        Planner(grid, **REVERSING_CAR).plan((7, 3, 0), (10, 3, 0))


def test_failures_say_where_and_why():
    start, goal = (1.5, 3, 0), (6.5, 3, 0)
    with pytest.raises(NoPath, match=r"0\.50 m wide, at \(4\.0\d?, 3\.25\).*more than 0\.60 m"):
        Planner(room(8, 6, (4, 0, 4.1, 3), (4, 3.5, 4.1, 6)), **CART).plan(start, goal)
    # Two doors with a dog-leg between them, which the inscribed disc can take.
    grid = room(8, 6, (3, 0, 3.65, 2), (3, 2.65, 3.65, 6), (4.3, 0, 5, 4), (4.3, 4.65, 5, 6))
    with pytest.raises(
        NoPath, match=r"gap near \([2-4].*reversing did not help.*gave up"
    ) as caught:
        Planner(grid, **CART).plan(start, goal)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_deadline_and_cancel():
    planner, cancel = Planner(room(12, 8), **CAR), Event()
    cancel.set()
    with pytest.raises(Cancelled):
        planner.plan((2, 2, 0), (10, 2, 0), cancel=cancel)
    planner.update(max_planning_time=1e-6)
    with pytest.raises(Timeout):
        planner.plan((2, 2, 0), (10, 2, 0))


def test_is_clear_watches_the_whole_body_from_the_robot_onwards():
    planner = Planner(room(12, 8), **CAR)
    plan = planner.plan((2, 4, 0), (10, 4, 0))
    planner.update(room(12, 8, (5, 4.3, 5.05, 4.35)))
    assert planner.snapshot.is_clear(plan)
    planner.update(room(12, 8, (5, 4.25, 5.05, 4.3)))
    assert not planner.snapshot.is_clear(plan, (3, 4, 0))
    assert planner.snapshot.is_clear(plan, (6, 4, 0))
    planner.update(room(12, 8, (10.45, 4.25, 10.5, 4.3)))  # Under a corner, and no disc's concern.
    assert not planner.snapshot.is_clear(plan, (6, 4))


def test_search_and_trace_leave_the_headings_free():
    planner = Planner(room(12, 8, (5, 0, 7, 4)), **CAR)
    search, trace = planner.search((40, 40), (200, 40)), planner.trace((40, 40), (200, 40))
    assert search.cells[[0, -1]].tolist() == [[40, 40], [200, 40]]
    assert abs(np.diff(search.cells, axis=0)).max() == 1
    assert (trace.steps, trace.cost) == (search.expanded, search.cost)
    assert np.array_equal(trace.path, search.cells)
    tree = trace.tree
    assert not walls_of(planner).overlaps(tree.poses).any()
    for pose, parent in zip(tree.poses, tree.parents, strict=True):
        assert abs(oracle.moves(np.array([tree.poses[parent], pose]))[1]) < 1e-9


def test_only_hybrid_astar_keeps_to_a_turning_radius():
    plan = Planner(room(8, 8), minimum_turning_radius=1).plan((2, 2), (6, 6))
    assert plan.notes == ["only hybrid_astar keeps to minimum_turning_radius"]


@pytest.mark.skipif(not (PUBLIC_MAPS.parent / "vehicles.tsv").exists(), reason="no public maps")
@pytest.mark.parametrize("name", ["depot", "willow_full"])
def test_what_smac_solves_on_public_maps(name):
    with (PUBLIC_MAPS.parent / "vehicles.tsv").open() as lines:
        rows = [row for row in csv.DictReader(lines, delimiter="\t") if row["map"] == name]
    grid = load_map(next(PUBLIC_MAPS.glob(f"ros/{name}/*.yaml")))
    planner = Planner(grid, **REVERSING_CAR, inflation_radius=0.9, allow_unknown=False)
    walls = walls_of(planner)
    for row in [row for row in rows if row["vehicle"] == "reversing_car"][:10]:
        ends = [[float(row[f"{end}_{a}"]) for a in ("x", "y", "yaw")] for end in ("start", "goal")]
        poses = oracle.in_cells(grid, planner.plan(*ends).poses)
        assert walls.is_clear(poses, 2)
        assert not oracle.faults(poses, 16, True)

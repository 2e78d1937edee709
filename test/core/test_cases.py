"""Small inputs of the kinds on which planners tend to fail."""

import math
import pickle

import numpy as np
import pytest
from samples import OVER_CELLS, as_costmap, bare, failure_of, grid_with, plan_cells

from grid_planner import Grid, Planner, PlanningError
from grid_planner.algorithms import ALGORITHMS

ALL = slice(None)
every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


@pytest.mark.parametrize("algorithm", OVER_CELLS)
def test_one_cell_corridor(algorithm):
    grid = grid_with(7, 7, fill=100)
    grid.data[1, 1:6] = grid.data[1:6, 5] = 0
    planner = bare(grid, algorithm=algorithm)
    assert plan_cells(planner, (1, 1), (5, 5)).length == pytest.approx(8)
    assert plan_cells(planner, (5, 5), (1, 1)).length == pytest.approx(8)


@pytest.mark.parametrize("algorithm", OVER_CELLS)
def test_corner_cutting(algorithm):
    planner = bare(grid_with(2, 2, [(1, 0)]), algorithm=algorithm)
    assert plan_cells(planner, (0, 0), (1, 1)).length == 2
    planner.update(grid_with(2, 2, [(1, 0), (0, 1)]))
    assert failure_of(planner, (0, 0), (1, 1)).code == "no_path"


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "jps"])
def test_diagonal_cost(algorithm):
    planner = bare(grid_with(11, 11), algorithm=algorithm)
    assert plan_cells(planner, (0, 5), (10, 5)).cells.tolist() == [[x, 5] for x in range(11)]
    assert plan_cells(planner, (0, 0), (10, 4)).length == pytest.approx(6 + 4 * math.sqrt(2))


@every_algorithm
def test_sealed_goal(algorithm):
    grid = grid_with(7, 7, [(slice(4, 7), slice(4, 7))])
    grid.data[5, 5] = 0
    planner = bare(grid, algorithm=algorithm)
    failure = failure_of(planner, (0, 0), (5, 5))
    assert (failure.code, failure.reachable.sum()) == ("no_path", 40)
    assert "the goal is walled in" in str(pickle.loads(pickle.dumps(failure)))
    assert "the start is walled in" in str(failure_of(planner, (5, 5), (0, 0)))
    assert plan_cells(planner, (0, 0), (2, 0)).length == 2


def test_map_edge():
    planner = bare(grid_with(10, 10))
    for x in (-0.01, 10.0, 1e300):
        with pytest.raises(PlanningError, match="x 0 to 10 m and y 0 to 10 m") as failure:
            planner.plan((1, 1), (x, 5))
        assert failure.value.code == "goal_outside_map"
    assert planner.plan((1, 1), (9.99, 5)).poses[-1, 0] == 9.99
    assert failure_of(planner, (-1, 0), (1, 1)).code == "start_outside_map"


def test_float32_resolution_puts_a_metre_in_cell_20():
    planner = bare(grid_with(40, 3, [(19, ALL)], float(np.float32(0.05))))
    assert planner.plan((1.0, 0.05), (1.5, 0.05)).cells[0].tolist() == [20, 1]


@every_algorithm
@pytest.mark.parametrize("smooth", [False, True])
def test_exact_ends(algorithm, smooth):
    planner = bare(grid_with(10, 10, resolution=0.5), algorithm=algorithm, smooth=smooth)
    poses = planner.plan((0.1, 0.1, 2.0), (4.4, 3.1, -1.0)).poses
    assert poses[[0, -1]].tolist() == [[0.1, 0.1, 2.0], [4.4, 3.1, -1.0]]


def test_goal_heading():
    planner = bare(grid_with(10, 10))
    assert planner.plan((1.5, 1.5), (8.5, 1.5, math.pi / 2)).poses[-1, 2] == math.pi / 2
    planner.update(use_final_approach_orientation=True)
    assert planner.plan((1.5, 1.5), (8.5, 1.5, math.pi / 2)).poses[-1, 2] == 0


@pytest.mark.parametrize("algorithm", OVER_CELLS)
@pytest.mark.parametrize("smooth", [False, True])
def test_start_equals_goal(algorithm, smooth):
    plan = bare(grid_with(5, 5), algorithm=algorithm, smooth=smooth).plan(
        (2.2, 3.3, 0.1), (2.2, 3.3, 1)
    )
    assert (plan.poses.tolist(), plan.length) == ([[2.2, 3.3, 1]], 0)


@pytest.mark.parametrize("algorithm", OVER_CELLS)
@pytest.mark.parametrize("smooth", [False, True])
def test_robot_beside_a_wall(algorithm, smooth):
    grid = grid_with(20, 20, [(0, ALL)], 0.1)
    plan = plan_cells(
        bare(grid, robot_radius=0.35, algorithm=algorithm, smooth=smooth), (1, 10), (15, 10)
    )
    assert (np.diff(plan.poses[:, 0]) > 0).all()
    assert plan.notes == [
        "the start is too close to an obstacle; the path leaves in its first 0.30 m"
    ]


def test_leaving_the_band_is_no_way_through_a_narrow_door():
    grid = grid_with(40, 40, [(20, ALL)], 0.1)
    grid.data[18:22, 20] = 0
    planner = bare(grid, robot_radius=0.35)
    assert failure_of(planner, (19, 14), (35, 20)).code == "no_path"
    # From the doorway itself, either side is near.
    assert plan_cells(planner, (20, 19), (35, 20)).poses[:, 0].min() > 2
    assert plan_cells(planner, (20, 19), (5, 20)).poses[:, 0].max() < 2.1


def test_start_on_forbidden_unknown_ground():
    grid = grid_with(200, 9, fill=-1)
    grid.data[:, 190:] = grid.data[:, :160] = 0
    grid.data[:, 160] = 100
    planner = bare(grid, allow_unknown=False)
    plan = plan_cells(planner, (162, 4), (195, 4))
    assert plan.length == 33
    assert "the start is on unknown ground" in plan.notes[0]
    assert plan.notes[1] == "the path crosses 27.50 m of unknown space"
    grid.data[:, :190] = -1
    planner.update(grid)
    assert failure_of(planner, (7, 4), (195, 4)).code == "start_occupied"


@pytest.mark.parametrize("map_type", ["occupancy", "costmap"])
def test_the_way_out_of_an_unknown_room_is_its_door(map_type):
    grid = grid_with(120, 80, [(60, ALL)], 0.05)
    grid.data[:, :60], grid.data[30:50, 60] = -1, 0
    if map_type == "costmap":
        grid = as_costmap(grid)
    plan = plan_cells(Planner(grid, map_type=map_type, allow_unknown=False), (25, 40), (100, 40))
    assert plan.length == pytest.approx(3.75, abs=0.05)


def test_a_small_nav2_robot_keeps_its_door():
    grid = grid_with(80, 81, [(40, ALL)], 0.05)
    grid.data[17:24, 40] = grid.data[57:64, 40] = 0
    costmap = Grid(Planner(grid, robot_radius=0.1).costmap.to_occupancy(), 0.05)
    planner, plan = Planner(costmap, map_type="costmap"), None
    for row in (38, 42, 38, 42):
        plan = plan_cells(planner, (5, row), (75, 40), previous=plan)
        assert plan.poses[:, 1].min() < 1.2


def test_a_waypoint_visited_twice_keeps_its_route():
    planner, plan = bare(grid_with(21, 21, [(slice(9, 12), slice(6, 15))])), None
    for row in (9, 11):
        plan = plan_cells(
            planner, (0, row), (20, 10), via=[(20.5, 10.5), (20.5, 0.5)], previous=plan
        )
        assert plan.poses[:, 1].max() < 15


def test_start_with_no_way_out():
    assert failure_of(bare(grid_with(5, 5, [(2, 2)])), (2, 2), (0, 0)).code == "start_occupied"
    boxed = bare(grid_with(20, 3, [(3, ALL)]), robot_radius=3)
    assert failure_of(boxed, (1, 1), (15, 1)).code == "start_occupied"


def test_goal_on_an_obstacle():
    planner = bare(grid_with(9, 9, [(6, 4)]))
    assert failure_of(planner, (0, 4), (6, 4)).code == "goal_occupied"
    planner.update(tolerance=1.0)
    plan = plan_cells(planner, (0, 4), (6, 4))
    assert math.dist(plan.poses[-1, :2], (6.5, 4.5)) == 1
    assert "moved 1.00 m" in plan.notes[0]


def test_a_goal_on_a_wall_moves_to_the_side_that_can_be_reached():
    planner = bare(grid_with(9, 9, [(slice(4, 7), ALL)]), tolerance=3)
    assert plan_cells(planner, (0, 4), (6, 4)).cells[-1].tolist() == [3, 4]


def test_robot_in_a_costmaps_band():
    plan = plan_cells(bare(Grid([[100, 99, 99, 50, 0, 0]]), map_type="costmap"), (1, 0), (5, 0))
    assert plan.length == 4
    assert "too close" in plan.notes[0]


def test_goal_is_not_moved_through_a_wall():
    planner = bare(grid_with(20, 20, [(10, ALL)], 0.05), robot_radius=0.1, tolerance=0.25)
    assert failure_of(planner, (2, 10), (11, 10)).code == "no_path"


def test_goal_behind_a_thin_wall():
    planner = bare(grid_with(20, 20, [(10, ALL)], 0.1), tolerance=0.5)
    assert failure_of(planner, (9, 5), (13, 5)).code == "no_path"


def test_probability_walls():
    grid = grid_with(7, 5, fill=10)
    grid.data[:, 3] = 70
    assert failure_of(bare(grid), (0, 2), (6, 2)).code == "no_path"
    grid.data[:, 3] = 10
    assert plan_cells(bare(grid), (0, 2), (6, 2)).length == 6


def test_costmap_threshold():
    assert plan_cells(bare(Grid([[0, 98, 0]]), map_type="costmap"), (0, 0), (2, 0)).length == 2
    for value in (99, 100):
        failure = failure_of(bare(Grid([[0, value, 0]]), map_type="costmap"), (0, 0), (2, 0))
        assert failure.code == "no_path"
        assert str(failure)


@pytest.mark.parametrize("smooth", [False, True])
def test_flipping_route(smooth):
    grid = grid_with(21, 21, [(slice(9, 12), slice(6, 15))])
    planner, plan = bare(grid, smooth=smooth), None
    assert plan_cells(planner, (0, 11), (20, 10)).poses[:, 1].max() > 15
    for row in (9, 11) * 4:
        plan = plan_cells(planner, (0, row), (20, 10), previous=plan)
        assert plan.poses[:, 1].max() < 15
        assert plan.poses[0, :2].tolist() == [0.5, row + 0.5]
    grid.data[:6, 10] = 100
    planner.update(grid)
    plan = plan_cells(planner, (0, 9), (20, 10), previous=plan)
    assert plan.poses[:, 1].max() > 15
    assert not plan.kept


def test_a_route_gives_way_to_one_that_beats_it_by_the_margin():
    planner = bare(grid_with(21, 21, [(10, slice(0, 18))]))
    detour = plan_cells(planner, (0, 0), (20, 0))
    planner.update(grid_with(21, 21, [(10, slice(0, 17))]))
    assert plan_cells(planner, (0, 0), (20, 0), previous=detour).kept
    planner.update(grid_with(21, 21))
    assert plan_cells(planner, (0, 0), (20, 0), previous=detour).length == 20


def test_sparse_path():
    plan = plan_cells(bare(grid_with(200, 20, resolution=0.05), smooth=True), (0, 10), (199, 10))
    assert np.diff(plan.poses[:, 0]) == pytest.approx(0.05)


def test_time_limit():
    planner = bare(grid_with(4000, 4000), algorithm="dijkstra", max_planning_time=0.01)
    assert failure_of(planner, (0, 0), (3999, 3999)).code == "timeout"
    planner.update(max_planning_time=5)
    assert plan_cells(planner, (0, 0), (5, 0)).length == 5


@pytest.mark.parametrize("smooth", [False, True])
def test_repeated_waypoint(smooth):
    planner = bare(grid_with(10, 10), smooth=smooth)
    plan = planner.plan((0.5, 0.5), (6.5, 0.5), via=[(3.5, 0.5), (3.5, 0.5)])
    assert plan.poses[:, 0].tolist() == [x + 0.5 for x in range(7)]
    assert plan.cells[:, 0].tolist() == list(range(7))


def test_waypoints_are_visited_in_order_and_named_in_notes_and_errors():
    planner = bare(grid_with(10, 10, [(5, 5)]), smooth=True, tolerance=1)
    plan = planner.plan((0.5, 0.5), (0.5, 0.5), via=[(8.2, 1.1), (5.5, 5.5)])
    assert np.hypot(*(plan.poses[:, :2] - (8.2, 1.1)).T).min() < 1e-9
    assert plan.notes[0].startswith("waypoint 2 is on an obstacle")
    with pytest.raises(PlanningError, match=r"waypoint 1 \(20, 0\) is off the map"):
        planner.plan((0.5, 0.5), (0.5, 0.5), via=[(20, 0)])


@pytest.mark.parametrize("map_type", ["occupancy", "costmap"])
@pytest.mark.parametrize("cells", [5, 6, 8])
def test_a_robot_too_wide_hears_of_the_best_gap(map_type, cells):
    grid = grid_with(100, 100, [(slice(30, 33), ALL), (slice(60, 63), ALL)], 0.05)
    grid.data[20:60, 30:33] = grid.data[10:13, 60:63] = grid.data[70 : 70 + cells, 60:63] = 0
    planner = Planner(grid)
    if map_type == "costmap":
        planner = Planner(Grid(planner.costmap.to_occupancy(), 0.05), map_type=map_type)
    failure = failure_of(planner, (5, 5), (90, 5))
    assert failure.gap.width == pytest.approx(0.05 * cells)
    assert failure.gap.position == pytest.approx((3.075, 3.5 + 0.025 * cells), abs=0.051)
    assert failure.gap.needed == pytest.approx(0.44, abs=0.03)
    assert f"is {0.05 * cells:.2f} m wide" in str(failure)


def test_a_goal_cut_off_by_unknown_space():
    grid = grid_with(9, 3)
    grid.data[:, 3:6] = -1
    assert "allow_unknown" in str(failure_of(bare(grid, allow_unknown=False), (0, 1), (8, 1)))
    assert plan_cells(bare(grid), (0, 1), (8, 1)).notes == [
        "the path crosses 3.00 m of unknown space"
    ]


def test_settings_that_lose_a_guarantee_are_noted():
    grid = grid_with(4, 4)
    assert (
        "8 neighbours"
        in plan_cells(bare(grid, algorithm="jps", connectivity=4), (0, 0), (3, 3)).notes[0]
    )
    assert "manhattan" in plan_cells(bare(grid, heuristic="manhattan"), (0, 0), (3, 3)).notes[0]

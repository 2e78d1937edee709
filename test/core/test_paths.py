"""Whatever the map and the settings, a path is safe, and is found if there is one."""

import math

import numpy as np
import oracle
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from samples import cluttered, passable_pair, public_maps
from scipy import ndimage

from grid_planner import Grid, Planner, PlanningError, load_map
from grid_planner.algorithms import ALGORITHMS
from grid_planner.maps import generate

seeds = st.integers(0, 2**32)


def random_planner(rng, **settings):
    resolution = rng.choice([0.05, 0.1, 0.3, 1.0])
    origin = (*rng.uniform(-50, 50, 2), rng.choice([0, rng.uniform(-4, 4)]))
    grid = Grid(cluttered(rng, *rng.integers(2, 45, 2)), resolution, origin)
    drawn = {
        "robot_radius": rng.choice([0, 0.22, 0.45, 0.7, 1.2, 2.5]) * resolution,
        "inflation_radius": rng.choice([0, 4]) * resolution,
        "cost_scaling_factor": 0.5 / resolution,
        "connectivity": rng.choice([4, 8]),
        "allow_unknown": rng.random() < 0.5,
        "smooth": rng.random() < 0.7,
    }
    return Planner(grid, **drawn | settings)


def somewhere_in(rng, grid, cells):
    """Points in these cells: often on an edge, on a corner or in the middle."""
    return grid.to_metres(cells + rng.choice([0, 0.5, 0.999, *rng.random(3)], (len(cells), 2)))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(seed=seeds)
def test_a_path_is_safe_and_found_if_there_is_one(algorithm, seed):
    rng = np.random.default_rng(seed)
    planner = random_planner(rng, algorithm=algorithm)
    grid, blocked = planner.grid, planner.costmap.costs > 252
    regions, plan = ndimage.label(~blocked)[0], None
    assume(pair := passable_pair(rng, planner))
    goal = somewhere_in(rng, grid, pair)[1]
    for _ in range(3):
        cell = passable_pair(rng, planner)[0]
        start = somewhere_in(rng, grid, [cell])[0]
        if regions[cell[::-1]] != regions[pair[1][::-1]]:
            with pytest.raises(PlanningError, match=r"too wide|walled in|unknown space"):
                planner.plan(start, goal)
            continue
        plan = planner.plan(start, goal, previous=plan)
        assert np.array_equal(plan.poses[[0, -1], :2], [start, goal])
        points = grid.to_cells(plan.poses[:, :2])
        assert not oracle.touches(points, blocked)
        steps = np.diff(plan.poses[:, :2], axis=0)
        spacing = np.hypot(*steps.T) / grid.resolution
        assert (spacing > 1e-7).all()
        assert (spacing < (1.5 if planner.settings.smooth else 2 * math.sqrt(2))).all()
        assert plan.poses[:-1, 2] == pytest.approx(np.arctan2(steps[:, 1], steps[:, 0]))
        assert plan.length == pytest.approx(spacing.sum() * grid.resolution)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(seed=seeds)
def test_smoothing_costs_nothing_and_keeps_the_disc_clear(algorithm, seed):
    rng = np.random.default_rng(seed)
    planner = random_planner(rng, algorithm=algorithm, smooth=False)
    grid, costs = planner.grid, planner.costmap.costs
    assume(pair := passable_pair(rng, planner))
    assume(math.isfinite(oracle.distances(costs, pair[0])[pair[1][::-1]]))
    ends = grid.to_metres(pair + rng.uniform(0.01, 0.99, (2, 2)))
    rough = grid.to_cells(planner.plan(*ends).poses[:, :2])
    planner.update(smooth=True)
    smooth = grid.to_cells(planner.plan(*ends).poses[:, :2])
    assert oracle.line_integral(smooth, costs) <= oracle.line_integral(rough, costs) + 1e-5
    radius, obstacles = (
        planner.settings.robot_radius / grid.resolution,
        np.argwhere(costs == 254)[:, ::-1],
    )
    was_clear = oracle.gaps(rough, obstacles) >= radius + 0.01
    assert (oracle.gaps(smooth, obstacles[was_clear]) >= radius - 1e-6).all()


@given(seed=seeds)
def test_theta_star_keeps_a_small_robot_off_the_corners(seed):
    grid = generate.random_walls(15, 0.15, seed)
    planner = Planner(grid, algorithm="theta_star", robot_radius=0.4, smooth=False)
    assume(math.isfinite(oracle.distances(planner.costmap.costs, (0, 0))[14, 14]))
    points = planner.plan((0.5, 0.5), (14.5, 14.5)).poses[:, :2]
    assert oracle.gaps(points, np.argwhere(grid.data)[:, ::-1]).min() >= 0.4 - 1e-6


@given(seed=seeds)
def test_untidy_requests_never_cross_an_obstacle(seed):
    rng = np.random.default_rng(seed)
    planner = random_planner(rng)
    planner.update(tolerance=rng.choice([0, 1.5, 6]) * planner.grid.resolution)
    grid, costs = planner.grid, planner.costmap.costs
    for _ in range(8):
        cells = rng.integers((grid.width, grid.height), size=(2, 2))
        start, goal = somewhere_in(rng, grid, cells)
        try:
            plan = planner.plan(start, goal)
        except PlanningError as error:
            message, code = str(error), error.code
        else:
            message = code = None
        if code:
            assert message
            assert code != "start_occupied" or costs[tuple(cells[0, ::-1])] > 252
            assert code != "goal_occupied" or costs[tuple(cells[1, ::-1])] > 252
            continue
        assert not oracle.touches(grid.to_cells(plan.poses[:, :2]), costs == 254)
        assert math.dist(plan.poses[-1, :2], goal) <= planner.settings.tolerance + 1e-6
        blocked = costs[plan.cells[:, 1], plan.cells[:, 0]] > 252
        assert not blocked[-1]
        assert (np.diff(blocked.astype(int)) <= 0).all()
        assert blocked[0] == any(note.startswith("the start") for note in plan.notes)
        if costs[tuple(cells[1, ::-1])] != 254:
            assert not oracle.touches(grid.to_cells([goal, plan.poses[-1, :2]]), costs == 254)


def test_smoothing_rounds_corners_and_stays_off_the_walls():
    planner = Planner(generate.floor_plan(), smooth=False)
    rough = planner.plan(generate.LOBBY, generate.WORKSHOP)
    planner.update(smooth=True)
    smooth = planner.plan(generate.LOBBY, generate.WORKSHOP)
    assert smooth.length < 0.98 * rough.length
    assert oracle.turning(smooth.poses) < oracle.turning(rough.poses) / 2
    assert abs(np.diff(np.unwrap(smooth.poses[:, 2]))).max() < math.radians(25)
    clearance = ndimage.distance_transform_edt(planner.grid.data == 0)
    least = [
        clearance[tuple(planner.grid.to_cells(p.poses[:, :2]).astype(int).T[::-1])].min()
        for p in (rough, smooth)
    ]
    assert least[1] >= least[0] - 1.5


@pytest.mark.filterwarnings("ignore:.*free_thresh")
@pytest.mark.parametrize("file", public_maps("ros/*/*.yaml"))
def test_every_public_robot_map_loads_and_plans(file):
    is_ascii = any(image.read_bytes().startswith(b"P2") for image in file.parent.glob("*.pgm"))
    if is_ascii:
        pytest.importorskip("PIL", minversion="9.2")
    planner = Planner(load_map(file), robot_radius=0.1)
    labels = ndimage.label(planner.costmap.costs < 253)[0]
    cells = np.argwhere(labels == 1 + np.bincount(labels.ravel())[1:].argmax())[:, ::-1]
    ends = planner.grid.centres(cells[[0, -1]])
    points = planner.grid.to_cells(planner.plan(*ends).poses[:, :2])
    assert points[[0, -1]] == pytest.approx(cells[[0, -1]] + 0.5)
    assert labels[tuple(points.astype(int).T[::-1])].all()

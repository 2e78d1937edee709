"""Whatever the map and the settings, a path is safe, and is found if there is one."""

import math
import re

import numpy as np
import oracle
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from samples import OVER_CELLS, cluttered, passable_pair, public_maps
from scipy import ndimage

from grid_planner import Grid, Planner, PlanningError, load_map
from grid_planner.algorithms import ALGORITHMS
from grid_planner.attempt import Attempt
from grid_planner.maps import generate
from grid_planner.query import Query

seeds = st.integers(0, 2**32)


def random_planner(rng, **chosen):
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
    return Planner(grid, **drawn | chosen)


def somewhere_in(rng, grid, cells):
    """Points in these cells: often on an edge, on a corner or in the middle."""
    return grid.to_metres(cells + rng.choice([0, 0.5, 0.999, *rng.random(3)], (len(cells), 2)))


def fits(planner, point):
    return oracle.room(planner, [point])[0] >= planner.settings.robot_radius - 1e-9


def assert_safe(planner, plan, start):
    """The swept disc overlaps nothing, but on its way out from a start where it did."""
    grid, radius = planner.grid, planner.settings.robot_radius
    overlaps = oracle.room(planner, plan.poses) < radius - 2e-6 * grid.resolution
    note = next((note for note in plan.notes if note.startswith("the start")), None)
    start_cost = planner.costmap.costs[tuple(grid.to_cells(start).astype(int)[::-1])]
    assert bool(note) == (not fits(planner, start) or (radius == 0 and start_cost > 252))
    if note:
        way_out = float(re.search(r"first ([\d.]+) m", note)[1])
        steps = np.hypot(*np.diff(plan.poses[:, :2], axis=0).T)
        overlaps &= np.cumsum(steps) > way_out + 0.006
    assert not overlaps.any()
    assert planner.snapshot.is_clear(plan)


@pytest.mark.parametrize("algorithm", OVER_CELLS)
@given(seed=seeds)
def test_a_path_is_safe_and_found_if_there_is_one(algorithm, seed):
    rng = np.random.default_rng(seed)
    planner = random_planner(rng, algorithm=algorithm, tolerance=0)
    grid, blocked = planner.grid, planner.costmap.costs > 252
    regions, plan = ndimage.label(~blocked)[0], None
    assume(pair := passable_pair(rng, planner))
    goal = somewhere_in(rng, grid, pair)[1]
    goal = goal if fits(planner, goal) else grid.centres(pair[1])
    for _ in range(3):
        cell = passable_pair(rng, planner)[0]
        start = somewhere_in(rng, grid, [cell])[0]
        if regions[cell[::-1]] != regions[pair[1][::-1]]:
            with pytest.raises(PlanningError, match=r"too wide|walled in|allow_unknown"):
                planner.plan(grid.centres(cell), grid.centres(pair[1]))
            continue
        plan = planner.plan(start, goal, previous=plan)
        assert np.array_equal(plan.poses[[0, -1], :2], [start, goal])
        assert_safe(planner, plan, start)
        assert not oracle.touches(grid.to_cells(plan.poses[:, :2]), planner.costmap.costs > 253)
        steps = np.diff(plan.poses[:, :2], axis=0)
        spacing = np.hypot(*steps.T) / grid.resolution
        assert (spacing > 1e-7).all()
        assert (spacing < (1.5 if planner.settings.smooth else 2 * math.sqrt(2))).all()
        assert plan.poses[:-1, 2] == pytest.approx(np.arctan2(steps[:, 1], steps[:, 0]))
        assert plan.length == pytest.approx(spacing.sum() * grid.resolution)


def drive_through_updates(rng, grid, cycles, **chosen):
    """Plan again and again from a wandering robot, while boxes come and go around its path."""
    planner, plan, planned = Planner(grid, **chosen), None, 0
    known = np.argwhere((planner.costmap.costs < 253) & (grid.data == 0))[:, ::-1]
    assume(len(known))
    start, *via, goal = somewhere_in(rng, grid, rng.choice(known, rng.choice([2, 2, 3])))
    for _ in range(cycles):
        try:
            plan = planner.plan(start, goal, via=via, previous=plan)
        except PlanningError:
            start = somewhere_in(rng, grid, rng.choice(known, 1))[0]
            continue
        planned += 1
        assert_safe(planner, plan, start)
        assert math.dist(plan.poses[-1, :2], goal) <= planner.settings.tolerance + 1e-6

        changed, side = grid.copy(), round(0.4 / grid.resolution)
        for near in [*rng.choice(plan.poses[:, :2], 2), goal]:
            x, y = grid.to_cells(near + rng.normal(0, 0.5, 2)).astype(int).clip(0)
            wide, tall = rng.integers(1, side + 1, 2)
            changed.data[y : y + tall, x : x + wide] = rng.choice([100, 100, 60, -1])
        planner.update(changed)
        if not any(note.startswith("the start") for note in plan.notes):
            least = oracle.room(planner, plan.poses).min() / planner.settings.robot_radius
            assert planner.snapshot.is_clear(plan) == (least > 1 - 1e-5)
        start = plan.poses[len(plan.poses) // 5, :2] + rng.normal(0, 0.05, 2)
    assume(planned)


def robot_settings(rng):
    return {
        "robot_radius": rng.choice([0.11, 0.15, 0.22, rng.uniform(0.11, 0.4)]),
        "inflation_radius": rng.choice([0, 0.7]),
        "connectivity": rng.choice([4, 8, 8]),
        "allow_unknown": rng.random() < 0.5,
        "smooth": rng.random() < 0.7,
    }


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@settings(max_examples=settings().max_examples // 3)
@given(seed=seeds, resolution=st.sampled_from([0.03, 0.05, 0.1, 0.2]))
def test_the_disc_overlaps_nothing_through_updates(algorithm, seed, resolution):
    rng = np.random.default_rng(seed)
    data = cluttered(rng, 30, 40, specks=0.01)
    zoom = round(0.15 / resolution)
    origin = (*rng.uniform(-50, 50, 2), rng.choice([0, rng.uniform(-4, 4)]))
    grid = Grid(np.kron(data, np.ones((zoom, zoom), np.int8)), resolution, origin)
    drive_through_updates(rng, grid, 4, algorithm=algorithm, **robot_settings(rng))


@pytest.mark.filterwarnings("ignore:.*free_thresh")
@pytest.mark.parametrize("file", public_maps("ros/[dtw]*/*.yaml"))
@settings(max_examples=settings().max_examples // 20)
@given(seed=seeds, coarsening=st.sampled_from([1, 2, 4]))
def test_the_disc_overlaps_nothing_on_public_maps(file, seed, coarsening):
    rng, grid = np.random.default_rng(seed), load_map(file)
    grid = Grid(grid.data[::coarsening, ::coarsening], grid.resolution * coarsening, grid.origin)
    algorithm = rng.choice(list(ALGORITHMS))
    drive_through_updates(rng, grid, 2, algorithm=algorithm, **robot_settings(rng))


@pytest.mark.parametrize("algorithm", OVER_CELLS)
@given(seed=seeds)
def test_smoothing_costs_nothing(algorithm, seed):
    rng = np.random.default_rng(seed)
    planner = random_planner(rng, algorithm=algorithm, smooth=False)
    grid, ground = planner.grid, oracle.weights(planner)
    assume(pair := passable_pair(rng, planner))
    assume(math.isfinite(oracle.distances(ground, pair[0])[pair[1][::-1]]))
    # Off the centres, since a line along a cell's edge could count for the cell on either side.
    ends = grid.to_metres(pair + rng.uniform(0.45, 0.55, (2, 2)))
    assume(all(fits(planner, end) for end in ends))
    rough = grid.to_cells(planner.plan(*ends).poses[:, :2])
    planner.update(smooth=True)
    smooth = grid.to_cells(planner.plan(*ends).poses[:, :2])
    assert oracle.line_integral(smooth, ground) <= oracle.line_integral(rough, ground) + 1e-5


@given(seed=seeds)
def test_untidy_requests_are_safe_and_cross_no_wall(seed):
    rng = np.random.default_rng(seed)
    planner = random_planner(rng)
    planner.update(tolerance=rng.choice([0, 0.4, 1.5, 6]) * planner.grid.resolution)
    grid, costs, tolerance = planner.grid, planner.costmap.costs, planner.settings.tolerance
    labels = ndimage.label(costs == 254, np.ones((3, 3)))[0]
    for _ in range(8):
        cells = rng.integers((grid.width, grid.height), size=(2, 2))
        start, goal = somewhere_in(rng, grid, cells)
        result = Attempt.run(planner.snapshot, Query(start, [goal])).result
        if isinstance(result, PlanningError):
            assert str(result)
            assert result.code != "start_occupied" or costs[tuple(cells[0, ::-1])] > 252
            continue
        assert_safe(planner, result, start)
        points = grid.to_cells(result.poses[:, :2])
        underfoot = labels == labels[tuple(cells[0, ::-1])]
        assert not oracle.touches(points, (labels > 0) & ~underfoot)
        assert math.dist(result.poses[-1, :2], goal) <= tolerance + 1e-6
        beyond = np.hypot(*(grid.centres(np.argwhere(labels)[:, ::-1]) - goal).T) > tolerance + 1e-9
        walls = np.isin(labels, labels[labels > 0][beyond])
        walls &= labels != labels[tuple(cells[1, ::-1])]
        assert not oracle.touches(grid.to_cells([goal, result.poses[-1, :2]]), walls)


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

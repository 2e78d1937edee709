"""The footprint setting, and the discs that stand for it."""

import math

import numpy as np
import oracle
import pytest
from samples import grid_with

from grid_planner import InputError, Planner
from grid_planner.errors import GoalOccupied, NoPath
from grid_planner.outline import Outline
from grid_planner.settings import Settings

CART = "[[0.5, 0.3], [-0.5, 0.3], [-0.5, -0.3], [0.5, -0.3]]"


@pytest.mark.parametrize(
    "given",
    [
        CART,
        "\ufeff [ [0.50,0.3],\r\n\t[-.5, +0.3], [-5e-1,-0.3],[0.5,-0.3], ]\n",
        "[(0.5, 0.3), (-0.5, 0.3), (-0.5, -0.3), (0.5, -0.3), (0.5, 0.3)]",
        [(0.5, 0.3), (-0.5, 0.3), (-0.5, -0.3), (0.5, -0.3)],
        np.array([(0.5, 0.3), (-0.5, 0.3), (-0.5, 0.3), (-0.5, -0.3), (0.5, -0.3)]),
    ],
)
def test_ways_to_write_one(given):
    assert Settings(footprint=given) == Settings(footprint=CART)
    assert Settings(footprint=given).footprint == CART


@pytest.mark.parametrize("given", ["", " [ ] ", "None", None, []])
def test_ways_to_have_none(given):
    assert Settings(footprint=given) == Settings()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("[[0, 0], [1, 0]]", "3 to 100 different corners, not 2"),
        ([(math.cos(a), math.sin(a)) for a in np.linspace(0, 6, 101)], "not 101"),
        ("[[1, 1], [-1, -1], [1, -1], [-1, 1]]", "crosses or touches itself"),
        ("[[0, 0], [1, 0], [2, 0]]", "crosses or touches itself"),
        ("[[0, 0], [2, 0], [2, 2], [1, 0], [0, 2]]", "crosses or touches itself"),
        ("[[500, 300], [-500, 300], [0, -300]]", "they are in metres"),
        ("[[nan, 0], [1, 0], [0, 1]]", "within 100 m"),
        ("[[0,5, 0,3], [1, 0], [0, 1]]", "must be corners in metres"),
        ("[[a, 0], [1, 0], [0, 1]]", "must be corners in metres"),
        ([0.5, 0.3, -0.5, 0.3, 0, -0.3], "must be corners in metres"),
        (0.3, "must be corners in metres"),
        ("[" * 100_000, "must be corners in metres"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_ones_name_the_cause(given, cause):
    with pytest.raises(InputError, match=f"footprint.*{cause}"):
        Settings(footprint=given)


@pytest.mark.parametrize(
    ("corners", "inscribed", "enclosing"),
    [
        (CART, 0.3, math.hypot(0.5, 0.3)),
        ("[[2, 0.4], [2, -0.4], [0, -0.4], [-0.1, -0.4], [-0.1, 0.4]]", 0.1, math.hypot(2, 0.4)),
        ("[[1, 1], [-1, 1], [-1, -1], [1, -1], [0.3, 0.4]]", math.sqrt(0.2), math.sqrt(2)),
        ("[[3, 4], [1, 1], [3, 1]]", 0, 5),
    ],
)
def test_its_discs(corners, inscribed, enclosing):
    outline = Outline.of(Settings(footprint=corners).footprint)
    assert outline.inscribed_radius == pytest.approx(inscribed)
    assert outline.enclosing_radius == pytest.approx(enclosing)


def test_a_search_over_cells_takes_the_enclosing_disc():
    grid = grid_with(120, 80, [(60, slice(0, 30)), (60, slice(50, 80))], 0.05)
    planner, disc = Planner(grid, footprint=CART), Planner(grid, robot_radius=math.hypot(0.5, 0.3))
    assert np.array_equal(planner.costmap.costs, disc.costmap.costs)
    with pytest.raises(NoPath, match=r"1\.00 m wide.*needs more than 1\.17 m"):
        planner.plan((1, 2), (5, 2))
    with pytest.raises(GoalOccupied, match=r"disc around the footprint, of radius 0\.58 m"):
        planner.plan((1, 2), (3, 0.7))
    planner.update(footprint=None)
    assert planner.plan((1, 2), (5, 2)).length == pytest.approx(4, abs=0.01)


def test_on_a_costmap_it_keeps_the_inscribed_disc_off_a_keepout_zone():
    grid = grid_with(120, 80, [(slice(50, 70), slice(0, 44))], 0.05)
    zone = np.argwhere(grid.data == 100)[:, ::-1]

    def clearance(**settings):
        plan = Planner(grid, map_type="costmap", **settings).plan((1, 2), (5, 2))
        return oracle.gaps(grid.to_cells(plan.poses[:, :2]), zone).min() * 0.05

    assert clearance(robot_radius=0.3) < 0.05
    assert 0.3 - 1e-6 <= clearance(footprint=CART) < 0.35

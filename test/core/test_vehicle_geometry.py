"""The curves and the swept body, against plain geometry."""

import math

import numpy as np
import pytest
import vehicle_oracle as oracle
from hypothesis import given
from hypothesis import strategies as st
from samples import bare
from vehicles import driven, random_polygon

from grid_planner import Grid
from grid_planner.graph.regions import bordered
from grid_planner.kernels import Curves, Footprint, GridGraph, Vehicle
from grid_planner.search.solids import Solids

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


def packed(solid, allow_unknown):
    """What lies off the map is solid unless unknown ground is allowed."""
    return Solids(bare(Grid(solid), allow_unknown=allow_unknown).costmap).obstacles


def shortest(start, end, reverses):
    curves = Curves(1).between(tuple(start), tuple(end), 1, reverses)
    return min(sum(abs(length) for length, _ in curve) for curve in curves)


@given(seeds, st.booleans())
def test_every_curve_joins_its_poses(rng, reverses):
    radius = rng.choice([0.3, 1, 16])
    start, end = rng.uniform(-1, 1, (2, 3)) * (radius * rng.choice([0.2, 2, 6]), radius, 7)
    for curve in Curves(2).between(tuple(start), tuple(end), radius, reverses):
        last = driven(start, curve)[-1]
        assert last[:2] == pytest.approx(end[:2], abs=1e-7)
        assert oracle.wrapped(last[2] - end[2]) == pytest.approx(0, abs=1e-7)
        for length, turn in curve:
            assert turn == 0 or abs(length / turn) == pytest.approx(radius)
            assert reverses or length > 0


@given(seeds, st.booleans())
def test_no_way_of_driving_beats_the_shortest_curve(rng, reverses):
    for _ in range(40):
        lengths = rng.uniform(-reverses, 1, rng.integers(1, 6)) * rng.choice([0.5, 1.6])
        moves = [(length, length * rng.choice([-1, 0, 1])) for length in lengths]
        end = driven((0, 0, 0), moves)[-1]
        assert shortest((0, 0, 0), end, reverses) <= abs(lengths).sum() + 1e-6


@pytest.mark.parametrize(
    "word",
    [
        [(0.3, 1), (0.6, -1), (-0.6, 1), (-0.3, -1)],
        [(0.4, 1), (-0.9, -1), (-0.9, 1), (0.4, -1)],
        [(0.3, 1), (-math.pi / 2, -1), (-1, 0), (-0.3, 1)],
        [(0.3, 1), (1, 0), (math.pi / 2, -1), (-0.3, 1)],
        [(0.2, 1), (-math.pi / 2, -1), (-1, 0), (-math.pi / 2, 1), (0.2, -1)],
    ],
)
@pytest.mark.parametrize(("gear", "side"), [(1, 1), (1, -1), (-1, 1), (-1, -1)])
def test_the_long_words_of_reeds_and_shepp(word, gear, side):
    moves = [(gear * length, gear * length * side * lock) for length, lock in word]
    end = driven((0, 0, 0), moves)[-1]
    curves = Curves(1).between((0, 0, 0), tuple(end), 1, True)
    assert any(len(curve) == len(moves) and np.allclose(curve, moves) for curve in curves)


@given(seeds)
def test_the_swept_body_is_exact_both_ways(rng):
    solid = rng.random((40, 40)) < rng.choice([0.003, 0.01, 0.03])
    solid[5:20, 25:] |= rng.random() < 0.3
    body = rng.uniform(0.2, 5) if rng.random() < 0.3 else random_polygon(rng, rng.uniform(0.5, 6))
    corners, radius = (np.empty((0, 2)), body) if np.isscalar(body) else (body, 0)
    footprint = Footprint(packed(solid, allow_unknown=False), corners, radius)
    graph = GridGraph(bordered(np.zeros((40, 40), np.uint8), 254), 0, 8)
    vehicle, walls = Vehicle(graph, footprint, 1, 0, 2, True), oracle.Walls(solid, body, True)
    for _ in range(12):
        start = rng.uniform((8, 8, -4), (32, 32, 4))
        assert footprint.fits(*start) != walls.overlaps(start[None])[0]
        move = rng.uniform(-6, 6) * (rng.random() < 0.7), rng.uniform(-0.9, 0.9) * rng.integers(2)
        fine = driven(start, [move], 150)
        if vehicle.can_drive(fine[[0, -1]]):
            assert not walls.overlaps(fine).any()
        else:  # Between samples, and for chords, a little more than the samples show is needed.
            assert walls.overlaps(fine, slack=-0.08).any()


def test_a_speck_inside_the_body_or_swept_between_two_poses_counts():
    solid = np.zeros((60, 60), bool)
    solid[30, 30] = True
    corners = np.array([(20, 3), (-3, 3), (-3, -3), (20, -3.0)])
    footprint = Footprint(packed(solid, allow_unknown=True), corners, 0)
    assert not footprint.fits(22, 30.5, 0)
    assert footprint.fits(10, 30.5, 0)  # Touching is allowed.
    assert not footprint.fits(10.001, 30.5, 0)
    graph = GridGraph(bordered(np.zeros((60, 60), np.uint8), 254), 0, 8)
    turn = np.array([(12, 30.5, -0.4), (12, 30.5, 0.4)])
    assert all(footprint.fits(*pose) for pose in turn)
    assert not Vehicle(graph, footprint, 1, 0, 2, True).can_drive(turn)

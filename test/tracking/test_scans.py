"""Scans, from their ranges through the map store to a snapshot."""

import math

import numpy as np
import pytest
from lidar import clearance, drawn, ranges, walls_around

from grid_planner import InputError
from grid_planner.attempt import Attempt
from grid_planner.grid import Grid
from grid_planner.layers import LayeredSnapshot
from grid_planner.layers.scan import LEVEL, Scan
from grid_planner.query import Query
from grid_planner.settings import Settings
from grid_planner.tracking.map_store import MapStore, Patch
from grid_planner.tracking.trail import Trail

WALLS = walls_around(10, 6)
PALLET = (4, 2.5, 5, 3.5)
HERE = (2.0, 3.0, 0.3)
ANGLES = -math.pi + np.arange(720) * math.tau / 720


class Scene:
    def __init__(self, grid=None, **settings):
        self.store, self._built = MapStore(Settings(**settings)), None
        self.store.set_map(grid or drawn(WALLS, 10, 6), "map")

    def send(self, metres, pose=HERE, angles=ANGLES, limits=(0.1, 12), **more):
        steps = angles[0], angles[1] - angles[0]
        self.store.add_scan(Scan.of(np.float32(metres), steps, limits, pose, **more))

    def look(self, boxes, pose=HERE):
        self.send(ranges(boxes, *pose[:2], ANGLES + pose[2]), pose)

    @property
    def snapshot(self):
        changes = self.store.changes()
        self._built = changes.applied_to(self._built)
        self.store.commit(changes, self._built.layers)
        return self._built

    @property
    def marks(self):
        """Their centres in metres."""
        layers = self.snapshot.layers
        return layers.map.centres(layers.marks.cells)

    def plan(self, start=HERE, goal=(8, 3)):
        return Attempt.run(self.snapshot, Query(start, [goal]))

    def shows_only(self, box, within=0.04):
        marks = self.marks
        return len(marks) >= 15 and max(clearance([box], [mark]) for mark in marks) <= within


def test_marks_come_stay_and_go():
    scene = Scene()
    before = scene.snapshot
    scene.look([*WALLS, PALLET])
    assert scene.shows_only(PALLET, 0)
    assert clearance([(4, 2.5, 4, 3.5)], scene.plan().plan.poses) >= 0.22
    scene.look([*WALLS, (3, 2, 3.1, 4)])  # It is hidden now.
    assert (scene.marks[:, 0] > 4).sum() >= 20
    scene.look(WALLS)
    assert np.array_equal(scene.snapshot.costmap.costs, before.costmap.costs)


def test_a_scan_that_changes_nothing_makes_no_revision_or_snapshot():
    scene, rng = Scene(), np.random.default_rng(0)
    metres = ranges([*WALLS, PALLET], *HERE[:2], ANGLES + HERE[2])
    revisions = []
    for _ in range(100):
        scene.send(metres + rng.uniform(-0.02, 0.02, len(metres)))
        revisions.append(scene.store.revision)
    assert revisions[50] == revisions[-1]
    assert scene.snapshot is scene.snapshot


@pytest.mark.parametrize(
    ("value", "clears"),
    [
        (math.inf, True),
        (12, True),
        (math.nan, False),
        (-math.inf, False),
        (0.05, False),
        (0, False),
        (13, False),
        (-1, False),
    ],
)
def test_special_ranges(value, clears):
    scene = Scene(drawn(WALLS, 30, 30), robot_radius=0)
    scene.look([PALLET])
    marks, walls = scene.marks, scene.snapshot.layers.map.data
    scene.send(np.full(720, value))
    assert np.array_equal(scene.marks, marks[:0] if clears else marks)
    assert (scene.snapshot.grid.data[walls == 100] == 100).all()


def test_no_return_clears_only_out_to_range_max():
    scene = Scene()
    scene.look([PALLET])
    scene.send(np.full(720, np.inf), limits=(0.1, 1.95))
    assert scene.shows_only(PALLET)


@pytest.mark.parametrize("footprint", ["", "[[0.6, 0.2], [-0.3, 0.2], [-0.3, -0.2], [0.6, -0.2]]"])
def test_the_body_is_never_marked(footprint):
    scene = Scene(footprint=footprint)
    metres = np.full(720, np.nan)
    metres[[0, 180]], metres[360], metres[540] = 0.21, 0.55, 0.4
    scene.send(metres, (2.01, 3.01, math.pi / 2))
    beside, ahead = [1.625, 3.025], [2.025, 3.575]
    assert scene.marks.round(3).tolist() == ([beside] if footprint else [beside, ahead])
    scene.send(np.full(720, np.nan), (1.6, 3.0, 0))  # It drives onto a mark.
    assert beside not in scene.marks.round(3).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_noise_does_not_close_a_door_but_a_box_does(seed):
    walls = [*WALLS, (5, 0, 5.2, 2.7), (5, 3.3, 5.2, 6)]
    scene, rng = Scene(drawn(walls, 10, 6)), np.random.default_rng(seed)
    for x in np.linspace(1, 6, 60):
        metres = ranges(walls, x, 3, ANGLES) + rng.normal(0, 0.015, 720)
        scene.send(metres, tuple(np.add((x, 3, 0), rng.uniform(-1, 1, 3) * (0.05, 0.05, 0.015))))
        assert scene.plan((1, 3)).plan
    scene.look([*walls, (5, 2.7, 5.2, 3.3)], (1, 3, 0))
    assert str(scene.plan((1, 3)).result).startswith("scanned obstacles close the way")


def test_a_beam_that_grazes_a_box_does_not_clear_its_side():
    scene, box = Scene(), (4, 3, 6, 4)
    scene.look([box], (5, 1, 0))
    count = len(scene.marks)
    for y in np.linspace(2.9, 2.99, 10):
        scene.look([box], (1, y, 0.001))
    assert (scene.marks[:, 1] < 3.05).sum() >= count


@pytest.mark.parametrize("upside_down", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_a_lidar_that_is_off_centre_and_turned(upside_down, order):
    scene, flip, angles = Scene(), -1 if upside_down else 1, ANGLES[200:600:][::order]
    cos, sin = math.cos(0.4), math.sin(0.4)
    mount = np.array([[cos, -sin * flip, 0, 0.3], [sin, cos * flip, 0, -0.2], [0, 0, flip, 0.5]])
    place = complex(*HERE[:2]) + (0.3 - 0.2j) * np.exp(1j * HERE[2])
    for boxes in ([*WALLS, PALLET], WALLS):
        metres = ranges(boxes, place.real, place.imag, HERE[2] + 0.4 + flip * angles)
        scene.send(metres, angles=angles, mount=mount)
        assert scene.shows_only(PALLET, 0) if PALLET in boxes else not len(scene.marks)


def test_each_beam_is_placed_where_the_robot_was_then():
    scene, start, end = Scene(), (2.0, 3.0, 3.0), (2.1, 3.05, 3.2)
    x, y, yaw = np.linspace(start, end, 720).T
    metres = ranges([*WALLS, PALLET], x, y, yaw + ANGLES)
    scene.send(metres, start, robot_at_end=(2.1, 3.05, 3.2 - math.tau))
    assert scene.shows_only(PALLET, 0)


def test_marks_stay_put_while_the_map_changes_under_them():
    scene = Scene()
    scene.look([*WALLS, PALLET])
    for resolution, origin in ((0.05, (-3.02, -1.51)), (0.02, (0.5, 0.5)), (0.05, (0, 0))):
        scene.store.set_map(drawn(WALLS, 15, 9, resolution, origin), "map")
        assert scene.shows_only(PALLET)
    scene.store.set_map(Grid(np.zeros((200, 200)), 0.05, (4, -3, 0.8)), "map")
    assert scene.shows_only(PALLET)
    scene.store.set_map(drawn(WALLS, 3, 3), "map")  # They are off this one.
    assert scene.snapshot.grid.data[10:-10, 10:-10].max() == 0
    scene.store.set_map(drawn(WALLS, 10, 6), "map")
    assert scene.shows_only(PALLET)

    scene.store.set_map(drawn([*WALLS, (4.05, 2.5, 5, 3.5)], 10, 6), "map")
    assert not len(scene.marks)  # The map accounts for them now.
    scene.look([(3, 2, 3.1, 4)])
    scene.store.set_map(drawn(WALLS, 10, 6), "attic")
    assert not len(scene.marks)


def test_what_is_out_of_sight():
    scene, near, hidden, seen = Scene(), (1, 2.8, 1.1, 3.2), (6, 2.8, 6.1, 3.2), (3, 1, 3.1, 5)
    scene.look([near, hidden])
    scene.send(ranges([seen], 2, 3, ANGLES[180:540]), (2, 3, 0), ANGLES[180:540])
    assert scene.store.forget_marks(scene.store.marks_out_of_sight((2, 3))) == 8
    assert set(scene.marks[:, 0].round(3)) == {1.075, 3.025}


@pytest.mark.parametrize("seed", range(10))
def test_any_order_of_changes_gives_what_a_fresh_start_would(seed):
    rng, scene = np.random.default_rng(seed), Scene()
    for _ in range(25):
        x, y = rng.uniform(1, 5, 2)
        match rng.integers(8):
            case 0:
                mask = Grid(rng.choice([0, 0, 0, 70, 100], (4, 4)), 0.3, (x, y))
                scene.store.set_keepout(mask, rng.choice(["map", "", "attic"]))
            case 1:
                margin, threshold = rng.choice([0, 0.5]), rng.choice([30, 51])
                scene.store.configure(Settings(unknown_margin=margin, occupied_threshold=threshold))
            case 2:
                values = rng.choice([-1, 0, 40, 100], (9, 9)).astype(np.int8)
                scene.store.add_patch(Patch(int(20 * x), int(20 * y), values))
            case 3:
                scene.store.set_map(drawn(WALLS, 10, 6, origin=rng.choice([0, -0.52], 2)), "map")
            case _:
                scene.look([*WALLS, (x + 2, y, x + 2.5, y + 0.5)][rng.integers(2) :])
        changes = scene.store.changes()
        fresh = changes.applied_to(None)
        assert np.array_equal(scene.snapshot.costmap.costs, fresh.costmap.costs)
        again = LayeredSnapshot.of(scene.snapshot.layers, scene.snapshot.settings)
        assert np.array_equal(again.costmap.costs, fresh.costmap.costs)


@pytest.mark.parametrize(
    ("metres", "angles", "limits", "mount", "cause"),
    [
        ([], (0, 0.1), (0, 9), LEVEL, "0 ranges"),
        (np.ones(100_001), (0, 0.1), (0, 9), LEVEL, "100,001 ranges"),
        ([1, 1], (0, 0), (0, 9), LEVEL, "angle_increment 0"),
        ([1, 1], (math.nan, 1), (0, 9), LEVEL, "angle_min is nan"),
        ([1, 1], (0, 1), (0, 0), LEVEL, "range_max 0"),
        ([1, 1], (0, 1), (math.nan, 9), LEVEL, "range_min is nan"),
        ([1, 1], (0, 1), (0, 9), LEVEL[[2, 1, 0]], "tilted by 90°"),
    ],
)
def test_bad_scans(metres, angles, limits, mount, cause):
    with pytest.raises(InputError, match=cause):
        Scan.of(metres, angles, limits, HERE, mount)


def test_the_trail_interpolates_the_short_way_round():
    trail = Trail()
    trail.add(10**9, (0, 0, 3), "odom")
    trail.add(2 * 10**9, (1, 2, -3), "odom")
    assert trail.at(15 * 10**8) == pytest.approx((0.5, 1, math.pi))
    assert trail.at(1) is None
    trail.add(3 * 10**9, (5, 5, 0), "other")
    assert trail.at(15 * 10**8) is None

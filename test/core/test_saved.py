"""Saved requests, and `grid-planner replay`."""

import contextlib
import json
import re
import zipfile

import numpy as np
import pytest
from lidar import drawn, walls_around
from samples import ROOT

from grid_planner import Grid, InputError, load_map
from grid_planner.attempt import Attempt
from grid_planner.cli.main import main
from grid_planner.cli.pictures import write_image
from grid_planner.layers import LayeredSnapshot, Layers
from grid_planner.layers.marks import Marks
from grid_planner.query import Query
from grid_planner.saved import SavedRequest
from grid_planner.settings import Settings
from grid_planner.snapshot import Snapshot

SAMPLES = ROOT / "test" / "saved"  # Never write these again: they stand for users' files.
SAMPLE = SAMPLES / "version-1.zip"
BOXES = [*walls_around(12, 8), (5, 3, 7, 5.2)]
CAR = {
    "algorithm": "hybrid_astar",
    "footprint": "[[0.5, 0.2], [-0.2, 0.2], [-0.2, -0.2], [0.5, -0.2]]",
    "minimum_turning_radius": 0.8,
    "allow_reverse": True,
}


def replans(**settings):
    """A drive on which a box moves and marks come and go, so that the old side is not the best."""
    mask = Grid([[100, 0, 60]], 0.7, (2, 6, 0.1))
    snapshot = LayeredSnapshot.of(Layers(drawn(BOXES, 12, 8), mask), Settings(**settings))
    if not settings.get("unknown_margin"):
        snapshot = snapshot.with_tables(snapshot.build_tables())
    attempt = Attempt.run(snapshot, Query((1, 4, 0), [(11, 4, 0)]))
    yield attempt
    snapshot = snapshot.updated(drawn([*BOXES, (5, 2.6, 7, 3)], 12, 8))
    for step in range(3):
        marks = Marks.at(np.array([(60 + 9 * step, row) for row in range(55, 70)]))
        query = Query(attempt.plan.poses[2].tolist(), [(11, 4, 0)], attempt.plan)
        yield (attempt := Attempt.run(snapshot := snapshot.updated(marks=marks), query))


def round_trip(attempt, folder):
    saved = SavedRequest.load(SavedRequest.of(attempt, "map").save(folder))
    again = Attempt.run(saved.snapshot, saved.query)
    assert again.snapshot.settings == attempt.snapshot.settings
    if attempt.plan is None:
        assert again.summary == attempt.summary
        return
    for name in ("poses", "cells", "cost", "expanded", "notes", "kept", "unchanged"):
        assert np.array_equal(getattr(again.plan, name), getattr(attempt.plan, name)), name
    assert np.array_equal(again.trace().closed.cells, attempt.trace().closed.cells)


@pytest.mark.parametrize(
    "settings",
    [{}, {"unknown_margin": 1}, {"algorithm": "jps"}, {"algorithm": "theta_star"}, CAR],
    ids=["landmarks", "margin", "jps", "theta_star", "car"],
)
def test_every_replan_of_a_drive_comes_out_the_same(tmp_path, settings):
    attempts = list(replans(**settings))
    for attempt in attempts:
        round_trip(attempt, tmp_path)
    assert attempts[-1].plan.kept
    assert len(list(tmp_path.iterdir())) == len(attempts)  # Although saved within a second.


def slalom_replans(prepared):
    """A first plan, one that is mended, and some that are searched whole with a guide."""
    walls = [(x, 0, x + 0.1, 5) if x % 10 else (x, 3, x + 0.1, 8) for x in range(5, 30, 5)]
    grid = drawn([*walls, (2, 6.5, 2.3, 6.8)], 30, 8)
    snapshot = LayeredSnapshot.of(grid, Settings(replan_margin=0.01))
    snapshot = snapshot.with_tables(snapshot.build_tables()) if prepared else snapshot
    yield (attempt := Attempt.run(snapshot, Query((1, 1), [(29, 1)])))
    for x, y in [(2, 2.5), (27, 3), (27.5, 2), (27, 3.5)]:
        snapshot = snapshot.updated(drawn([*walls, (x, y, x + 0.3, y + 0.3)], 30, 8))
        query = Query(attempt.plan.poses[3].tolist(), [(29, 1)], attempt.plan)
        yield (attempt := Attempt.run(snapshot, query))


@pytest.mark.parametrize(("prepared", "guide"), [(False, "GoalTree"), (True, "Landmarks")])
def test_mended_and_guided_replans_come_out_the_same(tmp_path, prepared, guide):
    guides = []
    for attempt in slalom_replans(prepared):
        round_trip(attempt, tmp_path)
        aids = attempt.plan._aids
        guides.append("mended" if aids.junction else aids.guide and type(aids.guide()).__name__)
    assert {"mended", guide} <= set(guides)


def test_terrain_waypoints_overrides_and_failures(tmp_path):
    forest = Snapshot.of(load_map(ROOT / "examples" / "forest.txt"), Settings())
    stops = [forest.grid.centres((forest.grid.width - 1, 0)), (1.5, 9.5, 2.0)]
    first = Attempt.run(forest, Query((0.5, 0.5), stops, overrides={"connectivity": 4}))
    assert first.plan.cost > len(first.plan.cells)
    round_trip(first, tmp_path)
    round_trip(Attempt.run(forest, Query((1.5, 0.5), stops, first.plan)), tmp_path)

    layers = Layers(Grid([[0, 0, 1, 0, 0, 0]]), Grid([[0, 0, 0, 0, True]]))
    shut = LayeredSnapshot.of(layers, Settings())
    for start, goal in ((0.5, 3.5), (3.5, 5.5), (3.5, 4.5), (4.4, 3.5), (0.5, 9)):
        round_trip(Attempt.run(shut, Query((start, 0.5), [(goal, 0.5)])), tmp_path)


@pytest.fixture
def replay(monkeypatch, capsys):
    def run(file, *flags, status=0):
        monkeypatch.setattr("sys.argv", ["grid-planner", "replay", str(file), "--json", *flags])
        assert main() == status
        printed = capsys.readouterr()
        return json.loads(printed.out) | {"stderr": printed.err}

    return run


def test_the_same_picture_and_what_ifs(tmp_path, replay):
    attempt = list(replans(unknown_margin=1))[-1]
    file = SavedRequest.of(attempt).save(tmp_path)
    plan = replay(file, "--image", str(tmp_path / "replayed.svg"))
    assert (plan["poses"], plan["stderr"]) == (attempt.plan.poses.tolist(), "")
    write_image(tmp_path / "planned.svg", [attempt])
    pictures = [(tmp_path / f"{name}.svg").read_text() for name in ("planned", "replayed")]
    assert len({re.sub(r"[\d.]+ ms", "", picture) for picture in pictures}) == 1

    assert replay(file, "--replan-margin", "0")["cost"] < plan["cost"]
    assert replay(file, "--start", "1", "1", "--goal", "3", "1")["length"] == pytest.approx(2, 0.01)
    assert replay(file, "--robot-radius", "3", status=1)["code"] == "start_occupied"


def edited(folder, edit, sample=SAMPLE):
    """The sample, after `edit` has changed its document and its other members."""
    with zipfile.ZipFile(sample) as old, zipfile.ZipFile(folder / "edited.zip", "w") as new:
        members = {name: old.read(name) for name in old.namelist()}
        document = json.loads(members["request.json"])
        edit(document, members)
        for name, data in (members | {"request.json": json.dumps(document)}).items():
            new.writestr(name, data)
    return folder / "edited.zip"


def test_the_frozen_sample(tmp_path, replay):
    """With terrain, a mask, marks, a margin, a goal tree, and a previous plan on a dear side."""
    saved = SavedRequest.load(SAMPLE)
    layers = saved.snapshot.layers
    assert (layers.map.terrain.max(), layers.keepout.data.tolist()) == (3, [[100, 0, 60]])
    assert (len(layers.marks), saved.snapshot.settings.unknown_margin) == (15, 1)
    plan = replay(SAMPLE)
    assert plan["cost"] == pytest.approx(saved.result["cost"], rel=1e-3)
    assert min(y for _, y, _ in plan["poses"]) < 2.6

    bare = edited(
        tmp_path, lambda document, _: document.update(previous=None, guides=[], settings={})
    )
    assert SavedRequest.load(bare).snapshot.settings == Settings()
    plan = replay(bare)
    assert max(y for _, y, _ in plan["poses"]) > 5.2
    assert "the node got another result" in plan["stderr"]


def test_the_frozen_sample_of_a_mended_plan(tmp_path):
    sample = SAMPLES / "version-1-mended.zip"
    saved = SavedRequest.load(sample)
    plan, (leg,) = saved.snapshot.plan(saved.query), saved.query.previous._routes.values()
    assert plan.cost == pytest.approx(saved.result["cost"], rel=1e-3)
    assert np.array_equal(plan.cells[-400:], leg.basis.cells[-400:])

    def leave_the_map(document, members):
        name = document["previous"]["legs"][0]["in_cells"]["member"]
        members[name] = (np.frombuffer(members[name]) * 2).tobytes()

    with pytest.raises(InputError, match="the previous plan leaves the map"):
        SavedRequest.load(edited(tmp_path, leave_the_map, sample))


def test_the_frozen_sample_of_a_car():
    saved = SavedRequest.load(SAMPLES / "version-1-car.zip")
    plan = Attempt.run(saved.snapshot, saved.query).plan
    assert plan.kept
    assert plan.length == pytest.approx(saved.result["length"], rel=0.05)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda d, m: d.update(version=2), "version 2 of the format.*upgrade"),
        (lambda d, m: d.update(format="other"), "not a saved request"),
        (lambda d, m: d["settings"].update(warp=9), r"settings that this version lacks \(warp\)"),
        (lambda d, m: d["settings"].update(tolerance="\x1b"), "tolerance must be"),
        (lambda d, m: d.pop("map"), "missing: 'map'"),
        (lambda d, m: d.update(stops=[]), "it has no goal"),
        (lambda d, m: d.update(start=[1, float("nan")]), "start must be finite"),
        (lambda d, m: d["map"]["data"].update(shape=[10**5, 10**5]), "too large"),
        (lambda d, m: d["map"]["data"].update(shape=[2, 2]), "has over 4 bytes"),
        (lambda d, m: m.update({d["map"]["data"]["member"]: b""}), "damaged"),
        (lambda d, m: d["guides"][0].update(goal=[-5, 10**9]), "no route joins"),
        (lambda d, m: d.update(padding=" " * 10**7), "request.json has over"),
    ],
)
def test_refusals(tmp_path, edit, cause):
    with pytest.raises(InputError, match=rf"edited\.zip.*{cause}"):
        SavedRequest.load(edited(tmp_path, edit))


def test_a_damaged_file_is_refused_or_reads_the_same(tmp_path, replay):
    rng, whole, file = np.random.default_rng(0), SAMPLE.read_bytes(), tmp_path / "damaged.zip"
    expected = SavedRequest.load(SAMPLE).snapshot.costmap.costs
    for place in rng.integers(len(whole), size=60):
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        with contextlib.suppress(InputError):
            assert np.array_equal(SavedRequest.load(file).snapshot.costmap.costs, expected)
    for size in (0, 100, len(whole) - 30):
        file.write_bytes(whole[:size])
        assert "is damaged, or is not a saved request" in replay(file, status=2)["message"]
    assert "No such file" in replay(tmp_path / "none.zip", status=2)["message"]

"""`--params` and `--keepout`."""

import json

import numpy as np
import pytest
from lidar import clearance
from PIL import Image
from samples import ROOT

from grid_planner import InputError
from grid_planner.cli import request
from grid_planner.cli.main import main, parser
from grid_planner.settings import Settings

OURS = "ros__parameters: {robot_radius: 3e-1, smooth: no, replan: never}"
OTHER = "ros__parameters: {robot_radius: 9, frequency: 2, width: 3}"


def settings(tmp_path, text, *flags, command="plan"):
    (tmp_path / "params.yaml").write_bytes(text.encode())
    line = [command, "m.txt", "--params", str(tmp_path / "params.yaml"), *flags]
    return request.settings(parser().parse_args(line))


@pytest.mark.parametrize(
    "text",
    [
        f"grid_planner:\n  {OURS}",
        f"\ufeff/**:\r\n  {OURS}\r\n",
        f"/robot1/grid_planner:\n  {OURS}",
        f"robot1:\n  grid_planner:\n    {OURS}",
        f"/**/grid_planner:\n  {OURS}",
        f"my_planner:\n  {OURS}",
        f"grid_planner:\n  {OURS}\nglobal_costmap:\n  {OTHER}",
        f"/**:\n  {OTHER}\n/r1/grid_planner:\n  {OURS}",
    ],
)
def test_the_planners_section_is_read(tmp_path, text):
    assert settings(tmp_path, text) == Settings(robot_radius=0.3, smooth=False)


def test_flags_overrule_the_file_and_that_the_defaults(tmp_path):
    found = settings(tmp_path, f"/**:\n  {OURS}", "--smooth", "--tolerance", "1")
    assert found == Settings(robot_radius=0.3, tolerance=1)
    whole = (ROOT / "config" / "planner.yaml").read_text()
    assert settings(tmp_path, whole, command="play") == Settings()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("grid_planner: {ros__parameters: {robot_raduis: 1}}", "did you mean robot_radius"),
        ("/**: {ros__parameters: {robot_radius: '0,3'}}", "params.yaml: robot_radius must be"),
        ("/**: {ros__parameters: {footprint: [[1, 0], [0, 1], [0, 0]]}}", "in quotes"),
        ("robot_radius: 0.3", "holds no parameters for the planner"),
        (f"global_costmap:\n  {OTHER}", "holds no parameters for the planner"),
        (f"/a/grid_planner:\n  {OURS}\n/b/grid_planner:\n  {OURS}", "several planners"),
        ("a: [", "cannot read the parameter file"),
        ("[" * 5000, "cannot read the parameter file"),
        ("a: &a {b: *a}", "cannot read the parameter file"),
        ("#" * 1_000_001, "too large"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_parameter_files(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        settings(tmp_path, text)


def test_keepout(tmp_path, monkeypatch, capsys):
    def run(line):
        monkeypatch.setattr("sys.argv", f"grid-planner plan map.txt --json {line}".split())
        return main(), json.loads(capsys.readouterr().out)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.txt").write_text(".......\n.......\nS.....G\n")
    pixels = np.full((3, 7), 255, np.uint8)
    pixels[1:, 3] = 0
    Image.fromarray(pixels).save("bare.png")
    Image.fromarray(np.zeros((8, 4), np.uint8)).save("zone.png")
    (tmp_path / "zone.yaml").write_text(
        "{image: zone.png, resolution: 0.25, origin: [3, 0, 0], negate: 0, "
        "occupied_thresh: 0.65, free_thresh: 0.196}"
    )
    for mask in ("zone.yaml", "bare.png"):
        assert clearance([(3, 0, 4, 2)], run(f"--keepout {mask}")[1]["poses"]) >= 0.22
    assert "is in a keepout zone" in run("--keepout zone.yaml --goal 3.5 1")[1]["message"]
    assert "4×8 pixels, and the map 7×3" in run("--keepout zone.png")[1]["message"]
    assert "would overwrite" in run("--keepout zone.yaml --image zone.png")[1]["message"]
    assert run("--goal 9 1")[0] == 1
    assert run("--goal 9 1 --unknown-margin 3")[1]["poses"][-1][:2] == [9, 1]

"""What tables and still pictures say about a search."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from samples import ROOT

from grid_planner import InputError, load_map
from grid_planner.cli.main import main
from grid_planner.render import palette

MAZE = ROOT / "examples" / "maze.txt"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    def run(command, map_file, flags=""):
        monkeypatch.setattr("sys.argv", ["grid-planner", command, str(map_file), *flags.split()])
        assert main() == 0
        return capsys.readouterr().out

    monkeypatch.chdir(tmp_path)
    return run


def texts(file):
    return [each.text for each in ElementTree.parse(file).iter(f"{SVG}text")]


@pytest.mark.parametrize("choice", ["bfs astar", "BFS,astar", "bfs, astar bfs"])
def test_compare_runs_the_chosen_algorithms_in_order(run, choice):
    answer = json.loads(run("compare", MAZE, f"--json --algorithms {choice}"))
    assert list(answer) == ["bfs", "astar"]


def test_the_table_keeps_smoothed_lengths_apart(run):
    flags = "--connectivity 4 --algorithms astar"
    smoothed = json.loads(run("compare", MAZE, f"{flags} --json"))["astar"]["length"]
    head, _, row, note = run("compare", MAZE, flags).splitlines()
    figures = dict(zip(re.split(r"\s\s+", head.strip()), row.split(), strict=True))
    assert (figures["length (m)"], figures["cost"]) == ("6.00", "6.0")
    assert figures["smoothed (m)"] == f"{smoothed:.2f}" != "6.00"
    assert "before smoothing" in note
    assert "smooth" not in run("compare", MAZE, f"{flags} --no-smooth")


@pytest.mark.parametrize(
    ("algorithm", "shown"), [("bfs", "g"), ("dijkstra", "g"), ("astar", "ghf")]
)
def test_only_a_search_with_a_heuristic_shows_f_and_h(run, algorithm, shown):
    output = run("plan", MAZE, f"--algorithm {algorithm} --animate --image a.svg")
    assert re.search(r"open: 1 +(.*)", output)[1].split() == list(shown)
    assert {text[0] for text in texts("a.svg") if re.match(r"\w \d", text)} == set(shown)


def test_svg_is_the_same_picture_as_png(run):
    for name in ("a.png", "a.SVG"):
        run("plan", MAZE, f"--connectivity 4 --no-smooth --image {name}")
    svg = ElementTree.parse("a.SVG").getroot()
    with Image.open("a.png") as png:
        assert png.size == (float(svg.get("width")), float(svg.get("height")))
    walls = [
        [int(rect.get(name)) for name in ("x", "y", "width")]
        for rect in svg.find(f"{SVG}g")
        if rect.get("fill") == palette.css(palette.INK)
    ]
    assert walls == [[3, 2, 2], [3, 3, 1]]
    (path, _) = (each for each in svg if each.get("stroke") == palette.css(palette.PATH))
    assert len(path.get("points").split()) == 2 * 7
    assert [text for text in texts("a.SVG") if text.isdigit()] == list("0123401234")


@pytest.mark.parametrize("name", ["plan.png", "plan.PGM"])
def test_a_bare_image_is_a_floor_plan(run, name):
    pixels = np.full((30, 40), 255, np.uint8)
    pixels[10:, 20] = 0
    pixels[0, :4] = 89, 90, 205, 206
    Image.fromarray(pixels).save(name)
    grid = load_map(name, resolution=0.1)
    assert (grid.resolution, grid.origin) == (0.1, (0, 0, 0))
    assert grid.data[-1, :4].tolist() == [100, -1, -1, 0]
    plan = json.loads(run("plan", name, "--resolution 0.1 --start 1 1 --goal 3 1 --json"))
    assert max(y for _, y, _ in plan["poses"]) > 2.1
    with pytest.raises(InputError, match="--resolution"):
        load_map(name)
    with pytest.raises(InputError, match="positive"):
        load_map(name, resolution=0)

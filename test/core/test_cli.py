"""The command, as a process."""

import contextlib
import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from samples import MAZES, ROOT

from grid_planner.algorithms import ALGORITHMS
from grid_planner.render import palette, text

TERMINAL = {"COLORTERM": "truecolor", "TERM": "xterm", "COLUMNS": "70", "LINES": "24"}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "maze.txt").write_text(list(MAZES)[2])
    (tmp_path / "wide.txt").write_text(
        ("." * 300 + "\n") * 40 + "#" * 250 + "." * 50 + "\n" + "." * 300
    )
    (tmp_path / "shut.txt").write_text("S.#G")

    def run(line, status=0):
        command = [sys.executable, "-m", "grid_planner", *line.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done.stderr if status == 2 and not done.stdout else done.stdout

    return run


def test_plain_picture_and_directions(run):
    lines = run(
        "plan maze.txt --connectivity 4 --algorithm BFS --no-smooth --directions"
    ).splitlines()
    assert lines[1:5] == [" S  -  -  -", " * #########", " * ### G  o", " *  *  *  -"]
    assert lines[-1] == "south, south, south, east, east, north"


def test_json(run):
    plan = json.loads(run("plan maze.txt --json --start 0.25 0.5 --connectivity 4"))
    assert plan.keys() == {"poses", "cells", "length", "cost", "expanded", "notes"}
    assert (plan["poses"][0][:2], plan["cells"], plan["cost"]) == (
        [0.25, 0.5],
        [[0, 0], [1, 0], [2, 0], [2, 1]],
        3,
    )
    assert json.loads(run("plan shut.txt --json", 1))["code"] == "no_path"
    assert json.loads(run("plan gone.txt --json", 2)) == {
        "code": "bad_input",
        "message": "gone.txt: No such file or directory",
    }


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (
            "plan wide.txt",
            2,
            "give --start X Y and --goal X Y in metres; the map spans x 0 to 300 m",
        ),
        ("plan maze.txt --algorithm fast", 2, "one of astar, dijkstra"),
        ("plan maze.txt --goal nan 0", 2, "finite"),
        ("plan maze.txt --image maze.txt", 2, "must end in .png"),
        ("plan maze.txt --image gone/a.png", 2, "No such file"),
        ("plan maze.txt --goal -5 1e300 --image a.gif", 1, "goal_outside_map"),
        ("plan shut.txt --animate", 1, " S  ~ ### G"),
        ("compare shut.txt --image a.png", 1, "walled in"),
        ("plan maze.txt --\x1b[2J", 2, r"unrecognized arguments: --\x1b[2J"),
        ("plan maze.txt --a=\x1b[2J", 2, r"ambiguous option: --a=\x1b[2J"),
        ("compare maze.txt --algorithms bfs fast", 2, "one of astar, dijkstra"),
        ("plan maze.txt --resolution 0.1", 2, "only for a bare .png or .pgm"),
        ("plan gone.png", 2, "No such file"),
        ("nav2-tree maze.txt", 2, "maze.txt: the tree has no ComputePathToPose"),
    ],
)
def test_failures(run, line, status, message):
    assert message in run(line, status)


def test_a_large_map_fits_the_terminal(run, tmp_path):
    ours, theirs = os.openpty()
    line = "-m grid_planner plan wide.txt --start 1 0 --goal 1 40"
    environment = os.environ | TERMINAL
    environment.pop("NO_COLOR", None)
    with subprocess.Popen(
        [sys.executable, *line.split()], cwd=tmp_path, env=environment, stdout=theirs
    ):
        os.close(theirs)
        data = b""
        with contextlib.suppress(OSError):  # A closed terminal reads as an error.
            while True:
                data += os.read(ours, 65536)
    os.close(ours)
    output = data.decode()
    assert "48;2;{};{};{}".format(*palette.PATH) in output
    lines = re.sub(r"\x1b\[[\d;]*m", "", output).splitlines()
    assert len(lines) < 24
    assert 50 < max(map(len, lines)) <= 70


def test_animation_shows_the_queue(run):
    frames = run("plan maze.txt --animate --connectivity 4").split("A*  ")[1:]
    assert frames[1].startswith("step 1 of ")
    assert re.search(r"open: 2 +g +h +f", frames[1])
    assert re.search(r"\(0, 2\) +1.0 +3.0 +4.0", frames[1])
    assert re.match(
        rf"6.00 m, cost 6.0, smoothed to 5.\d\d m, {len(frames) - 1} expanded", frames[-1]
    )


@pytest.mark.parametrize("command", ["plan", "compare"])
def test_images(run, tmp_path, command):
    def share(image, colour):
        return (np.asarray(image.convert("RGB")) == colour).all(axis=2).mean()

    run(f"{command} maze.txt --image a.png")
    run(f"{command} maze.txt --image a.GIF")
    with Image.open(tmp_path / "a.png") as still, Image.open(tmp_path / "a.GIF") as moving:
        before = share(moving, palette.PATH)
        moving.seek(moving.n_frames - 1)
        assert moving.n_frames > 5
        assert min(share(still, palette.PATH), share(moving, palette.PATH)) > 5 * before


@pytest.mark.parametrize(
    ("command", "image"),
    [
        ("plan", "m.png"),
        ("compare", "./maps/../m.png"),
        ("plan", "soft.png"),
        ("plan", "hard.gif"),
        ("plan", "yaml.png"),
    ],
)
def test_the_picture_never_replaces_an_input(run, tmp_path, command, image):
    inputs = picture, description = tmp_path / "m.png", tmp_path / "m.yaml"
    Image.new("L", (4, 4), 254).save(picture)
    description.write_text(
        "{image: m.png, resolution: 1, origin: [0, 0, 0], negate: 0,"
        " occupied_thresh: 0.65, free_thresh: 0.196}"
    )
    (tmp_path / "maps").mkdir()
    (tmp_path / "soft.png").symlink_to(picture)
    (tmp_path / "hard.gif").hardlink_to(picture)
    (tmp_path / "yaml.png").symlink_to(description)
    before = [file.read_bytes() for file in inputs]
    line = f"{command} m.yaml --start 0.5 0.5 --goal 2.5 2.5 --image {image}"
    assert "would overwrite" in run(line, 2)
    assert [file.read_bytes() for file in inputs] == before


def test_compare(run):
    rows = [
        line.split() for line in run("compare maze.txt --connectivity 4 --no-smooth").splitlines()
    ]
    assert [row[:4] for row in rows[2:5]] == [
        [name, "6.00", "6.0", "0.50"] for name in list(ALGORITHMS)[:3]
    ]
    assert json.loads(run("compare maze.txt --json")).keys() == ALGORITHMS.keys()


@pytest.mark.parametrize("buffered", [True, False])
@pytest.mark.parametrize(
    "line",
    [
        "plan maze.txt",
        "plan maze.txt --json",
        "plan gone.txt --json",
        "compare maze.txt",
        "nav2-tree tree.xml",
    ],
)
def test_a_closed_pipe_ends_quietly_with_the_usual_status(run, tmp_path, line, buffered):
    (tmp_path / "tree.xml").write_text("<ComputePathToPose/>")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [sys.executable, "-m", "grid_planner", *line.split()],
        cwd=tmp_path,
        env=os.environ | {"PYTHONUNBUFFERED": "" if buffered else "1"},
        stdout=writer,
        stderr=subprocess.PIPE,
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_text_keeps_its_size_with_only_pillows_bitmap_font(monkeypatch):
    def missing(*_):
        raise OSError

    # Pillow before 10.1 has no other default font.
    bitmap = getattr(ImageFont, "load_default_imagefont", ImageFont.load_default)()
    monkeypatch.setattr(ImageFont, "truetype", missing)
    monkeypatch.setattr(ImageFont, "load_default", lambda: bitmap)
    monkeypatch.setattr(text, "_font", text._font.__wrapped__)  # Without its cache.
    image = Image.new("RGB", (400, 100))
    text.write(ImageDraw.Draw(image), (200, 50), "HIGH − 5", palette.PAPER, 40, centred=True)
    left, top, right, bottom = image.getbbox()
    assert 20 <= bottom - top <= 40
    assert right - left == pytest.approx(text.text_width("HIGH − 5", 40), abs=8)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((200, 50), abs=5)


@pytest.mark.parametrize(
    ("prelude", "found"),
    [
        ("import Cython; Cython.__version__ = '0.29.28'", "0.29.28 is installed"),
        ("import sys; sys.modules['Cython'] = None", "none is installed"),
    ],
)
def test_building_without_cython_3_says_what_to_install(tmp_path, prelude, found):
    pytest.importorskip("Cython")
    script = f"{prelude}; import runpy; runpy.run_path({str(ROOT / 'setup.py')!r})"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.returncode == 1
    assert re.search(f'(?s){found}.*pip install .*"cython>=3.0.8"', done.stderr.decode())

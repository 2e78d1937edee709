"""The page that `--image` writes, against the trace that it was made from."""

import re
import subprocess
import sys

import numpy as np
import pytest
from driver import PHONE, Tab
from PIL import Image
from samples import ROOT, bare, cluttered, grid_with
from vehicles import BODY, REVERSING_CAR, kerb

from grid_planner import Grid, InputError, Planner, Player
from grid_planner.algorithms import ALGORITHMS
from grid_planner.attempt import Attempt
from grid_planner.maps import generate, read_map
from grid_planner.query import Query
from grid_planner.render import palette
from grid_planner.render.player import packing
from grid_planner.render.scene import LEGEND, Layer

MAZE = ROOT / "examples" / "maze.txt"
FOUR = "--connectivity", "4", "--no-smooth"


@pytest.fixture
def written(tmp_path, visit):
    def written(*arguments, **options):
        file = tmp_path / "search.html"
        command = [sys.executable, "-m", "grid_planner", *arguments, "--image", file]
        assert subprocess.run(command, capture_output=True).returncode < 2
        return visit(file.as_uri(), offline=True, **options)

    return written


@pytest.fixture
def shown(tmp_path, visit):
    def shown(*traces, **options):
        Player(*traces).save(tmp_path / "search.html")
        return visit((tmp_path / "search.html").as_uri(), **options)

    return shown


def name(cell):
    return "({}, {})".format(*cell)


def check_queue(tab, trace, step, tolerance):
    waiting, (headers, *rows) = trace.open_at(step), tab.rows("#queue")
    assert f" {len(waiting):,} cell" in tab.text("#queue h2")
    assert headers == ["cell", *trace.algorithm.figures]
    assert len(rows) == min(len(waiting), 10)
    index = {name(cell): number for number, cell in enumerate(waiting.cells.tolist())}
    ranks = getattr(waiting, trace.algorithm.ranks_by)
    for place, (cell, *values) in enumerate(rows):
        wanted = [getattr(waiting, figure)[index[cell]] for figure in headers[1:]]
        assert list(map(float, values)) == pytest.approx(wanted, abs=tolerance)
        assert ranks[index[cell]] == pytest.approx(ranks[place], abs=2 * tolerance)
    return rows


def test_mouse_and_keys_move_the_step(written):
    tab = written("plan", MAZE, *FOUR)
    assert (tab.step, tab.text("h1")) == (9, "maze.txt")
    for button, step in [
        ("First step", 0),
        ("Step forward", 1),
        ("Last step", 9),
        ("Step back", 8),
    ]:
        tab.click(button)
        assert tab.step == step
    keys = [("ArrowLeft", 7), ("Home", 0), ("ArrowLeft", 0), ("ArrowRight", 1), ("End", 9)]
    for key, step in [*keys, ("Shift+ArrowLeft", 0)]:
        tab.page.keyboard.press(key)
        assert tab.step == step
    tab.page.click("#scrub")
    middle = tab.step
    assert middle in (4, 5)
    tab.page.keyboard.press("ArrowRight")  # The slider has the focus, and must not add its own.
    assert tab.step == middle + 1


def test_play_and_pause(written):
    tab = written("plan", ROOT / "examples" / "rooms.txt")
    steps = tab.step
    tab.page.select_option("#speed", "5")
    tab.page.keyboard.press("Space")
    tab.page.wait_for_selector("#step:text-matches('^[1-9]\\\\d? /')")
    tab.click("Pause")
    paused = tab.step
    tab.page.wait_for_timeout(450)
    assert 0 < tab.step == paused < steps
    tab.seek(steps - 2)
    tab.click("Play")
    tab.page.wait_for_selector("#last:disabled")
    assert (tab.step, tab.text("#play")) == (steps, "Play")


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "bfs", "greedy", "jps", "theta_star"])
def test_every_step_shows_what_the_trace_holds(shown, algorithm):
    rng, size = np.random.default_rng(3), (14, 12)
    data = cluttered(rng, 12, 14).clip(0)
    data[:2, :2] = data[-2:, -2:] = 0
    data[2:, 6] = 100
    trace = bare(Grid(data), algorithm=algorithm).trace((0, 0), (13, 11))
    tab, cells = shown(trace), [(x, y) for x in range(14) for y in range(12)]
    for step in rng.integers(1, trace.steps, 3).tolist():  # Backwards as well as forwards.
        tab.page.mouse.move(0, 0)
        tab.seek(step)
        rows = check_queue(tab, trace, step, 0.006)
        assert rows[0][0] == name(trace.closed.cells[step])
        assert tab.text("#story").startswith(f"Closed {name(trace.closed.cells[step - 1])}")
        opened = np.count_nonzero(trace.opened.step == step)
        assert f"opens {opened or 'nothing'}" in tab.text("#story")

        waiting, done = trace.open_at(step), trace.closed_at(step)
        yellow = {
            c for c, rgb in zip(cells, tab.colours(cells, size), strict=True) if rgb == palette.OPEN
        }
        listed = set(map(tuple, waiting.cells.tolist()))
        assert yellow <= listed
        assert len(yellow) >= len(listed) / 2  # Lines and figures cover some.
        for events, state in ((waiting, "open"), (done, "closed")):
            event = events[-1]
            tab.page.mouse.move(*tab.spot(event.cells, size))
            assert tab.text("#cell h2") == f"Cell {name(event.cells)}"
            assert state in tab.text("#cell p")
            *values, parent = tab.rows("#cell")[1]
            wanted = [getattr(event, figure) for figure in trace.algorithm.figures]
            assert list(map(float, values)) == pytest.approx(wanted, abs=0.006)
            assert parent == (name(event.parents) if event.g else "none")


@pytest.mark.parametrize("largest_side", [2048, 100])
def test_a_search_in_batches_keeps_every_cell_in_a_few_bytes(
    shown, tmp_path, monkeypatch, largest_side
):
    monkeypatch.setattr(packing, "LARGEST_SIDE", largest_side)
    planner = Planner(generate.floor_plan(), heuristic="euclidean")
    trace = planner.trace((30, 30), (290, 170))
    tab = shown(trace)
    assert trace.steps > packing.FINE_STEPS
    assert (tmp_path / "search.html").stat().st_size < 100_000 + 8 * trace.steps
    for step in (20_000, 777, trace.steps - 1):
        tab.seek(step)
        check_queue(tab, trace, step, 0.016)
        event = trace.closed[step - 1]
        assert tab.text("#cell h2") == f"Cell {name(event.cells)}"
        *values, parent = tab.rows("#cell")[1]
        assert list(map(float, values)) == pytest.approx([event.g, event.h, event.f], abs=0.016)
        assert parent == name(event.parents)
        metres = re.search(r"at \((.*), (.*)\) m", tab.text("#cell p")).groups()
        assert list(map(float, metres)) == pytest.approx(
            planner.grid.centres(event.cells), abs=0.006
        )


def test_side_by_side_in_step(written):
    tab = written("compare", MAZE, *FOUR, "--algorithms", "astar", "bfs")
    tab.seek(5)
    assert tab.texts("figcaption") == ["A*step 5 of 9", "BFSstep 5 of 22"]
    tab.seek(15)
    assert tab.texts("figcaption span")[0].startswith("6.00 m, cost 6.0, 9 expanded")
    tab.page.mouse.move(*tab.spot((2, 1), (5, 5), panel=1))
    assert [row[:4] for row in tab.rows("#cell")] == [
        ["", "g", "h", "f"],
        ["A*", "2", "2", "4"],
        ["BFS", "2", "–", "–"],
    ]
    tab.click("BFS")
    assert tab.rows("#queue")[0] == ["cell", "g"]


def test_a_parking_car_shows_its_arcs_its_body_and_where_it_reverses(written, tmp_path):
    grid, start, goal = kerb()
    Image.fromarray(np.where(grid.data[::-1], 0, 255).astype(np.uint8)).save(tmp_path / "kerb.png")
    line = f"plan {tmp_path}/kerb.png --resolution 0.05 --algorithm hybrid_astar --allow-reverse"
    flags = "--minimum-turning-radius", 0.8, "--footprint", BODY, "--start", *start, "--goal", *goal
    tab = written(*line.split(), *map(str, flags))
    attempt = Attempt.run(Planner(grid, **REVERSING_CAR).snapshot, Query(start, [goal]))
    trace = attempt.trace()
    assert tab.step == trace.steps
    assert {"in reverse", "body", "tree of arcs"} <= set(tab.texts("#legend li"))
    of_the_path = palette.BODY, palette.REVERSE, palette.PATH
    assert all(map(tab.pixels_like, of_the_path))

    arcs = []
    for step in (1, trace.steps - 1):
        tab.seek(step)
        event = trace.closed[step - 1]
        assert tab.text("#story").startswith(f"Closed a pose in {name(event.cells)}")
        values = list(map(float, tab.rows("#cell")[1][:3]))
        assert values == pytest.approx([event.g, event.h, event.f], abs=0.016)
        assert not any(map(tab.pixels_like, of_the_path))
        assert tab.pixels_like(palette.ROUTE) > 200  # The body, at the current pose.
        arcs.append(tab.pixels_like(LEGEND[Layer.TREE][1]))
    assert arcs[0] == 0 < arcs[1]
    assert not tab.page.is_visible("#queue")


def test_zoom_keeps_the_cell_under_the_pointer(shown):
    tab = shown(bare(grid_with(60, 60)).trace((0, 0), (59, 40)))
    x, y = tab.spot((20, 15), (60, 60))
    beside = tab.spot((23, 15), (60, 60))
    tab.page.mouse.move(x, y)
    for _ in range(8):
        tab.page.mouse.wheel(0, -100)
        tab.settle()
    tab.page.mouse.move(*beside)
    assert tab.text("#cell h2") == "Cell (20, 15)"
    tab.page.keyboard.press("0")
    tab.page.mouse.move(beside[0] + 1, beside[1])
    assert tab.text("#cell h2") == "Cell (23, 15)"


def test_a_phone_needs_no_sideways_scrolling_and_a_tap_shows_a_cell(written):
    tab = written("compare", MAZE, device=PHONE)
    assert len(tab.texts("figure")) == len(ALGORITHMS)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 375
    tab.page.touchscreen.tap(*tab.spot((3, 2), (5, 5)))
    assert (tab.text("#cell h2"), tab.text("#cell p")) == ("Cell (3, 2)", "wall")


def test_a_failure_is_explained_and_names_stay_text(written, tmp_path):
    title = "<!--<script><img src=x onerror=alert(1)>&amp;\"' $1 \\1 é.txt"
    (tmp_path / title).write_text("S.#G", encoding="utf-8")
    tab = written("plan", tmp_path / title)
    assert tab.text("h1") == title
    assert tab.page.title().startswith(title)
    assert "walled in" in tab.text("#story")
    assert "reachable" in tab.texts("#legend li")
    assert not tab.texts("img")


def test_a_notebook_shows_the_same_player_in_a_frame(browser):
    maze, title = read_map(MAZE), '</script><b id="b">"mine"'
    trace = Planner(maze.grid, connectivity=4).trace(maze.start, maze.goal)
    page = browser.new_page()
    page.set_content(trace._repr_html_() + Player(trace, **{title: trace})._repr_html_())
    alone, pair = map(Tab, page.frames[1:])
    alone.click("Step back")
    assert alone.step == 8
    pair.page.locator("main").scroll_into_view_if_needed()
    assert (pair.step, pair.texts("figcaption b")) == (9, ["A*", title])
    page.close()
    with pytest.raises(InputError, match=r"Planner\.trace"):
        Player([trace])

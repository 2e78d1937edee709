"""`grid-planner play`, as a process, with its page in a browser."""

import json
import math
import os
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from driver import playing
from samples import ROOT

from grid_planner import Grid, Planner
from grid_planner.maps import read_map
from grid_planner.render import palette

MAZE, SIZE = ROOT / "examples" / "maze.txt", (5, 5)
REQUEST = {
    "source": {},
    "edits": [],
    "start": None,
    "goal": None,
    "algorithms": ["astar"],
    "settings": {},
}


@pytest.fixture(scope="module")
def url():
    with playing(MAZE, "--no-browser", "--connectivity", 4) as address:
        yield address


def ask(url, method="POST", path="/search", body=REQUEST, **headers):
    connection = HTTPConnection(urlsplit(url).netloc)
    headers = {"Content-Type": "application/json"} | headers
    text = body if isinstance(body, str) else json.dumps(body)
    connection.request(method, path, text if method == "POST" else None, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def cost(tab):
    return float(re.search(r"cost ([\d.]+)", tab.text("figcaption"))[1])


def saved(tab, button, folder):
    with tab.page.expect_download() as download:
        tab.click(button)
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def test_paint_drag_undo_and_save(url, visit, tmp_path):
    tab = visit(url)
    assert cost(tab) == 6
    tab.drag([(0, 1), (2, 1)], SIZE)  # A quick stroke leaves no gap.
    assert tab.colours([(1, 1)], SIZE) == [palette.INK]
    assert "walled in" in tab.text("#story")
    tab.drag([(4, 2)], SIZE)  # A stroke that begins on a wall erases.
    assert cost(tab) == 6
    tab.drag([(4, 1), (4, 0), (0, 0), (0, 1)], SIZE)  # The goal stops short of a wall.
    tab.drag([(1, 2), (0, 4)], SIZE)
    text = "S....\n.....\n...#.\n####.\nG....\n"
    assert (cost(tab), saved(tab, "Text maze", tmp_path).read_text()) == (12, text)

    tab.page.keyboard.press("Control+z")
    tab.click("Undo")
    assert cost(tab) == 6
    tab.click("Redo")
    tab.click("Redo")
    tab.page.reload()
    tab.page.wait_for_selector("figure")
    assert saved(tab, "Text maze", tmp_path).read_text() == text
    assert cost(visit(saved(tab, "Page", tmp_path).as_uri(), offline=True)) == 12


def test_terrain_is_painted_and_stays_visible_under_the_search(url, visit, tmp_path):
    tab = visit(url)
    tab.page.keyboard.press("7")
    tab.drag([(3, 0)], SIZE)
    assert cost(tab) == 12
    assert tab.text("#cell p").startswith("terrain 7, closed")
    assert saved(tab, "Text maze", tmp_path).read_text().endswith("...7.\n")
    assert any("terrain cost" in entry for entry in tab.texts("#legend li"))
    (red, green, blue), plain = tab.colours([(3, 0), (2, 0)], SIZE)
    assert red < blue < green
    assert plain[1] < plain[2]
    tab.click("Erase")
    tab.drag([(3, 0)], SIZE)
    assert cost(tab) == 6


@pytest.mark.parametrize("kind", ["Random", "Maze", "Forest"])
def test_a_new_map_is_searched_as_the_library_searches_it(url, visit, tmp_path, kind):
    tab = visit(url)
    tab.page.fill("#size", "31")
    tab.click(kind)
    tab.click("Dijkstra")
    maze = read_map(saved(tab, "Text maze", tmp_path))
    search = Planner(maze.grid, algorithm="dijkstra", connectivity=4).search(maze.start, maze.goal)
    assert maze.grid.data.shape == (31, 31)
    assert maze.grid.data.any() == (kind in ("Random", "Maze"))
    assert (tab.step, cost(tab)) == (search.expanded, search.cost)


def test_algorithms_and_settings(url, visit):
    tab = visit(url)
    tab.page.select_option("[name=connectivity]", "8")
    assert cost(tab) == 5.4
    tab.page.check("#several")
    tab.click("JPS")
    tab.click("Dijkstra")
    assert tab.texts("figcaption b") == ["A*", "JPS"]
    for weight, problem in (("-1", "heuristic_weight must be a number from 0 to 100"), ("0", "")):
        tab.page.fill("[name=heuristic_weight]", weight)
        tab.page.keyboard.press("Enter")
        assert tab.text("#problem").partition(",")[0] == problem
    maze = read_map(MAZE)
    assert tab.step == Planner(maze.grid, heuristic_weight=0).search(maze.start, maze.goal).expanded


def test_a_car_turns_to_the_headings_that_are_typed(url, visit):
    tab = visit(url)
    tab.click("Empty")
    assert not tab.page.is_visible("#vehicle")
    tab.click("Hybrid A*")
    for name, value in (("minimum_turning_radius", 2), ("start", 0), ("goal", 180)):
        tab.page.fill(f"[name={name}]", str(value))
        tab.page.keyboard.press("Enter")
        tab.settle()
    planner = Planner(Grid([[0] * 20] * 20), algorithm="hybrid_astar", minimum_turning_radius=2)
    plan = planner.plan((4.5, 10.5, 0), (15.5, 10.5, math.pi))
    assert f"{plan.length:.2f} m" in tab.text("figcaption")


def test_a_floor_plan_gets_ends_and_the_page_says_when_the_server_has_gone(visit, tmp_path):
    (file := tmp_path / "<b>plan.pgm").write_bytes(b"P5 40 30 255\n" + b"\xff" * 1200)
    with playing(file, "--resolution", 0.1, "--no-browser") as address:
        tab = visit(address)
        assert (tab.text("h1"), cost(tab) > 30) == ("<b>plan.pgm", True)
    tab.click("BFS")
    assert "still running?" in tab.text("#problem")


def test_a_page_of_another_site_gets_nothing(url, browser):
    with playing("--no-browser") as other:
        page, statuses = browser.new_page(bypass_csp=True), []
        page.goto(other.replace("127.0.0.1", "localhost"))
        page.on("response", lambda answer: answer.url == url and statuses.append(answer.status))
        page.evaluate("url => { location = url }", url)
        page.wait_for_url(url)
        assert statuses == [403]
        assert "other sites are refused" in page.inner_text("body")
        page.close()


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "other.invalid"},
        {"Host": "localhost.other.invalid:80"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
    ids=str,
)
def test_requests_from_other_sites_are_refused(url, header):
    assert urlsplit(url).hostname == "127.0.0.1"
    assert ask(url, Origin=url.rstrip("/"))[0] == ask(url, "GET", "/")[0] == 200
    assert ask(url, **header)[0] == ask(url, "GET", "/", **header)[0] == 403


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"body": "{"}, "not JSON"),
        ({"body": "[]"}, "not one of the editor's"),
        ({"body": "", "Content-Length": "999999999"}, "at most 16,000,000 bytes"),
        ({"Content-Type": "text/plain"}, "application/json"),
        ({"body": REQUEST | {"edits": [[5, 0, 0]]}}, "a column and a row of the map"),
        ({"body": REQUEST | {"edits": [[0, -1, 0]]}}, "a column and a row of the map"),
        ({"body": REQUEST | {"start": [1]}}, "the start must be"),
        ({"body": REQUEST | {"algorithms": ["fast"]}}, "one of astar"),
        ({"body": REQUEST | {"source": {"kind": "maze", "size": 10**6}}}, "from 3 to 500"),
        ({"path": "/../setup.py"}, "no such page"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_request_is_told_its_cause(url, change, cause):
    status, text = ask(url, **change)
    assert status in (400, 404)
    assert cause in text


def test_a_port_that_is_taken_and_a_map_that_is_too_large(url, tmp_path):
    (large := tmp_path / "large.txt").write_text(("." * 2100 + "\n") * 2100)
    for arguments, cause in [
        (["--port", str(urlsplit(url).port)], "try another"),
        ([large], "up to"),
    ]:
        command = [sys.executable, "-m", "grid_planner", "play", "--no-browser", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_the_browser_is_opened_on_the_page(tmp_path):
    opened, script = tmp_path / "opened", tmp_path / "browser"
    script.write_text(f'#!/bin/sh\nprintf %s "$1" > {opened}.part && mv {opened}.part {opened}')
    script.chmod(0o755)
    with playing(env=os.environ | {"BROWSER": str(script)}) as address:
        deadline = time.monotonic() + 30
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.02)
    assert opened.read_text() == address

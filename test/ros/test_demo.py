import subprocess
import sys

from PIL import Image

from grid_planner.algorithms import ALGORITHMS


def test_demo(tmp_path):
    command = [sys.executable, "-m", "grid_planner", "demo"]
    output = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    rows = {words[0]: words[1:] for words in map(str.split, output.splitlines()) if words}
    assert set(ALGORITHMS) <= rows.keys()
    assert rows["astar"][1] == rows["dijkstra"][1]
    assert int(rows["astar"][2].replace(",", "")) < int(rows["dijkstra"][2].replace(",", ""))
    assert "goal_occupied" in output
    assert "drove to (2, 8.6)" in output
    with Image.open(tmp_path / "grid_planner_demo.png") as image:
        assert image.width > 1000

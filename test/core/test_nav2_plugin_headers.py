"""The parts of the C++ plugin that need no ROS: finding what changed, and writing JSON."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from samples import ROOT

# Reads costmaps of 70×90 cells. For each, it writes its windows and their costs as a line of JSON.
PROGRAM = r"""
#include <iostream>
#include "json.hpp"
#include "sent_costmap.hpp"
using namespace grid_planner_nav2;
int main() {
  std::cout << json::list({json::text("a\"b\\"), json::numbers(0.1, -1e-7, 1e8, NAN)}) << "\n";
  SentCostmap sent;
  uint8_t map[70 * 90];
  for (int turn = 0; std::cin.read(reinterpret_cast<char *>(map), sizeof(map)); ++turn) {
    const auto windows = turn ? sent.update(map) : sent.replace(map, 70, 90);
    std::vector<std::string> places, costs;
    for (auto w : windows) places.push_back(json::numbers(w.column, w.row, w.width, w.height));
    for (auto cost : sent.cut(windows)) costs.push_back(json::number(cost));
    std::cout << json::object({{"windows", json::list(places)}, {"costs", json::list(costs)}});
    std::cout << "\n";
  }
}
"""


@pytest.mark.skipif(not shutil.which("c++"), reason="there is no C++ compiler")
def test_the_windows_rebuild_each_costmap_and_hug_what_changed(tmp_path):
    (source := tmp_path / "main.cpp").write_text(PROGRAM)
    headers, program = ROOT / "nav2_plugin" / "src", tmp_path / "main"
    subprocess.run(["c++", "-std=c++17", "-I", headers, source, "-o", program], check=True)
    random = np.random.default_rng(0)
    maps = [random.integers(256, size=(90, 70), dtype=np.uint8)]
    for _ in range(300):
        maps.append(maps[-1].copy())
        for _ in range(random.integers(4)):
            y, x, side = random.integers((-3, -3, 4), (90, 70, 9))
            maps[-1][max(y, 0) : y + side, max(x, 0) : x + side] = random.integers(256)
    run = subprocess.run([program], input=np.array(maps).tobytes(), capture_output=True, check=True)
    first, *lines = map(json.loads, run.stdout.splitlines())
    assert str(first) == str(['a"b\\', [0.1, -1e-7, 1e8, np.nan]])

    held = ~maps[0]
    for expected, line in zip(maps, lines, strict=True):
        costs = np.array(line["costs"], np.uint8)
        for x, y, width, height in line["windows"]:
            window = held[y : y + height, x : x + width]
            new, costs = costs[: window.size].reshape(height, width), costs[window.size :]
            changed = window != new
            assert all(edge.any() for edge in (*changed[[0, -1]], *changed.T[[0, -1]]))
            window[:] = new
        assert not len(costs)
        assert (held == expected).all()

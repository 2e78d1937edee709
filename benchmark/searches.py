"""`Planner.search` and `plan` beside the peers, and what smoothing gains."""

import time
from typing import NamedTuple

import numpy as np

from benchmark.measure import figure, geometric_mean, peak_megabytes, per_query, print_table
from benchmark.peers import PEERS
from grid_planner import Planner
from grid_planner.kernels import GridGraph, segment_costs


class Row(NamedTuple):
    algorithm: str
    prepared: bool = False
    target: float | None = None
    whole: bool = False  # All of `plan`, and not only `search`.
    megabytes: int = 128  # What the targets were set for.

    @property
    def name(self):
        tables = f", prepared in {self.megabytes} MB" if self.prepared else ""
        return ("all of `plan`" if self.whole else self.algorithm) + tables

    def time(self, planner, case):
        if self.whole:
            return per_query(planner.plan, case.grid.centres(case.queries).tolist())
        return per_query(planner.search, case.queries)

    def planner(self, case):
        planner = Planner(
            case.grid, algorithm=self.algorithm, allow_unknown=False, table_memory=self.megabytes
        )
        if self.prepared:
            planner.prepare()
        planner.search(*case.queries[0])
        return planner


ROBOT = [
    Row("astar", True, 19, whole=True),
    Row("astar", whole=True),
    Row("astar", True, 22, megabytes=256),
    Row("astar", False, 6.6),
    Row("dijkstra", False, 1.6),
    Row("bfs"),
    Row("greedy"),
    Row("theta_star", False, 0.94),
]
GAME = [Row("jps", True, 58), Row("jps", False, 25), Row("astar", True), Row("astar")]


def run(suite):
    ratios = {
        "Robot maps": compare("Robot maps", suite.robot, ROBOT),
        "Game maps": compare("Game maps", suite.game, GAME),
    }
    headers = "map", "shorter by (%)", "cheaper by (%)", "turning left (%)", "ms to smooth"
    print_table("Smoothed paths against cell paths", headers, map(smoothing, suite.robot))
    if suite.chart:
        draw(ratios, suite.chart)


def compare(title, cases, rows):
    times = {name: [] for name in [*PEERS, *(row.name for row in rows)]}
    set_up, memory = {}, {}
    largest = max(cases, key=lambda case: case.grid.data.size)
    for case in cases:
        for name, peer in PEERS.items():
            search = peer(Planner(case.grid, allow_unknown=False))
            times[name].append(per_query(search, case.queries, 3 if name == "pyastar2d" else 1))
        for row in rows:
            began = time.perf_counter()
            planner = row.planner(case)
            if case is largest:
                set_up[row.name] = (time.perf_counter() - began) * 1000
                memory[row.name] = peak_megabytes(lambda row=row: row.planner(largest))
            times[row.name].append(row.time(planner, case))

    ratios = {name: geometric_mean(np.divide(times["pyastar2d"], ms)) for name, ms in times.items()}
    targets = {row.name: f"{row.target}×" for row in rows if row.target}
    print_table(
        f"{title}: ms per search; set-up and memory on {largest.name}",
        ["search", *(case.name for case in cases), "speed", "target", "set-up (ms)", "peak (MB)"],
        (
            [
                name,
                *ms,
                f"**{figure(ratios[name])}×**",
                *(each.get(name, "") for each in (targets, set_up, memory)),
            ]
            for name, ms in times.items()
        ),
    )
    return ratios


def smoothing(case):
    planner = Planner(case.grid, allow_unknown=False)
    planner.prepare()
    graph = GridGraph(planner.costmap.bordered, planner.settings.cost_travel_multiplier, 8)
    queries, figures, times = case.grid.centres(case.queries), [], []
    for smooth in (False, True):
        planner.update(smooth=smooth)
        times.append(per_query(planner.plan, queries))
        plans = [planner.plan(*query) for query in queries]
        costs = [
            segment_costs(graph, case.grid.to_cells(plan.poses[:, :2])).sum() for plan in plans
        ]
        turns = [abs(np.diff(np.unwrap(plan.poses[:, 2]))).sum() for plan in plans]
        figures.append(np.array([[plan.length for plan in plans], costs, turns]))
    shorter, cheaper = 100 - 100 * (figures[1][:2] / figures[0][:2]).mean(axis=1)
    return (
        case.name,
        shorter,
        cheaper,
        100 * figures[1][2].sum() / figures[0][2].sum(),
        times[1] - times[0],
    )


def draw(ratios, file):
    from matplotlib import pyplot

    chart, panels = pyplot.subplots(1, 2, figsize=(11, 3.6), layout="constrained")
    for panel, (title, speeds) in zip(panels, ratios.items(), strict=True):
        names = sorted(speeds, key=speeds.get)
        colours = ["#999999" if name in PEERS else "#0072b2" for name in names]
        bars = panel.barh(
            [name.replace("`", "") for name in names],
            [speeds[name] for name in names],
            color=colours,
        )
        panel.bar_label(bars, [f"{speeds[name]:.3g}×" for name in names], padding=3)
        panel.set(title=title, xlabel="speed against pyastar2d (geometric mean)")
        panel.margins(x=0.13)
        panel.spines[["top", "right"]].set_visible(False)
    chart.savefig(file, dpi=100)

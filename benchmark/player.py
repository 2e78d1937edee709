"""The player in headless Chromium: a million-cell page, and edits in `grid-planner play`."""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmark.measure import figure, once, print_table
from grid_planner import Planner, Player

sys.path.append(str(Path(__file__).parents[1] / "test" / "browser"))
import driver

# Each returns milliseconds. Reading a pixel makes the browser finish its drawing.
FLUSH = 'document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1);'
SCRUB = f"""async (steps) => {{
    const slider = document.querySelector("#scrub"), times = [];
    for (const step of steps) {{
        const began = performance.now();
        slider.value = step;
        slider.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
        {FLUSH}
        times.push(performance.now() - began);
    }}
    return times;
}}"""
TIME_EDITS = f"""() => {{
    const main = document.querySelector("main");
    let began;
    window.times = [];
    addEventListener("pointerdown", () => began = performance.now(), true);
    new MutationObserver(() => {{
        if (main.ariaBusy === "true") return;
        {FLUSH}
        times.push(performance.now() - began);
    }}).observe(main, {{ attributeFilter: ["aria-busy"] }});
}}"""


def run(suite):
    if not driver.find_chromium():
        print("\nThe player was not measured: Chromium is not on PATH.")
        return
    with driver.chromium() as browser, tempfile.TemporaryDirectory() as folder:
        rows = [*scrubbing(browser, suite.warehouse, Path(folder) / "a.html"), *editing(browser)]
    print_table("The player", ["work", "figure", "target"], rows)


def spread(times):
    median, most = np.percentile(times, [50, 95])
    return f"**{figure(median)} ms**, 95 % within {figure(most)}"


def scrubbing(browser, case, file):
    planner = Planner(case.grid, algorithm="dijkstra", allow_unknown=False)
    cells = min(case.queries, key=lambda query: abs(planner.search(*query).expanded - 10**6))
    trace, page = planner.trace(*cells), browser.new_page(**driver.LAPTOP)
    writing = once(lambda: Player(trace).save(file))
    size = f"**{figure(file.stat().st_size / 1e6)} MB**"
    yield f"the page of {trace.steps:,} Dijkstra steps on {case.name}", size, "a few MB"
    yield "writing it", f"{figure(writing)} ms", ""
    opening = once(lambda: (page.goto(file.as_uri()), driver.Tab(page).settle()))
    yield "opening it", f"{figure(opening)} ms", ""
    sweep = np.linspace(trace.steps, 0, 100)
    yield "a frame, while scrubbing", spread(page.evaluate(SCRUB, [*sweep, *sweep[::-1]])), "33 ms"
    jumps = np.random.default_rng(0).integers(trace.steps, size=50).tolist()
    yield "a frame, jumping at random", spread(page.evaluate(SCRUB, jumps)), ""
    page.close()


def editing(browser):
    with driver.playing("--no-browser") as url:
        page = browser.new_page(**driver.LAPTOP)
        page.goto(url)
        tab, rng = driver.Tab(page), np.random.default_rng(0)
        page.fill("#size", "100")
        tab.click("Random")
        page.evaluate(TIME_EDITS)
        for algorithm in ("A*", "Dijkstra"):
            tab.click(algorithm)
            page.evaluate("times.length = 0")
            for cell in rng.integers(10, 90, (40, 2)):
                tab.drag([cell], (100, 100))
            times = page.evaluate("times")
            yield f"a click on a 100×100 map, to {algorithm} drawn", spread(times), "50 ms"

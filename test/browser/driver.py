"""Using the player as a person does: by what is on the screen. The benchmark uses this too."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

LAPTOP = {"viewport": {"width": 1366, "height": 720}}
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}
NAMES = "chromium", "chromium-browser", "google-chrome"


def find_chromium():
    return os.environ.get("GRID_PLANNER_CHROMIUM") or next(
        filter(None, map(shutil.which, NAMES)), None
    )


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


@contextmanager
def playing(*arguments, **options):
    """Runs `grid-planner play`, and gives its address."""
    command = [sys.executable, "-m", "grid_planner", "play", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.terminate()


class Tab:
    """A page or a frame that holds the player."""

    def __init__(self, page):
        self.page = page
        page.wait_for_selector("#legend .key", state="attached")

    def settle(self):
        """Wait until every request has been answered and drawn."""
        self.page.evaluate(
            """async () => {
                do await new Promise(requestAnimationFrame);
                while (document.querySelector("[aria-busy=true]"));
            }"""
        )

    def texts(self, selector):
        self.settle()
        return [text.replace("\xa0", " ") for text in self.page.locator(selector).all_inner_texts()]

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def rows(self, section):
        """The table of `#queue` or `#cell`, with its headers."""
        return [row.split("\t") for row in self.texts(f"{section} tr")]

    @property
    def step(self):
        self.settle()
        return int(self.page.input_value("#scrub"))

    def seek(self, step):
        self.page.locator("#scrub").fill(str(step))

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).last.click()
        self.settle()

    def spot(self, cell, size, panel=0, within=(0.5, 0.5)):
        """Where a cell of a maze of `size` (columns, rows) is, while all of it is in sight."""
        self.settle()
        box = self.page.locator("canvas").nth(panel).bounding_box()
        scale = min((box["width"] - 32) / size[0], (box["height"] - 32) / size[1], 120)
        return (
            box["x"] + box["width"] / 2 + 8 + (cell[0] + within[0] - size[0] / 2) * scale,
            box["y"] + box["height"] / 2 - 8 - (cell[1] + within[1] - size[1] / 2) * scale,
        )

    def colours(self, cells, size, panel=0):
        """The colour of each cell, beside its middle where no figure or arrow is."""
        x, y = self.spot((0, 0), size, panel, (0.33, 0.8))
        scale = self.spot((1, 0), size, panel, (0.33, 0.8))[0] - x
        found = (
            self.page.locator("canvas")
            .nth(panel)
            .evaluate(
                """(canvas, points) => {
                const { left, top } = canvas.getBoundingClientRect(), pen = canvas.getContext("2d");
                return points.map(([x, y]) => [...pen.getImageData(x - left, y - top, 1, 1).data]);
            }""",
                [(x + column * scale, y - row * scale) for column, row in cells],
            )
        )
        return [tuple(colour[:3]) for colour in found]

    def pixels_like(self, colour):
        """How many pixels of the first panel have about this colour."""
        self.settle()
        return self.page.locator("canvas").first.evaluate(
            """(canvas, colour) => {
                const { width, height } = canvas;
                const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
                const like = (i) => colour.every((value, j) => Math.abs(data[i + j] - value) < 20);
                return data.filter((_, i) => i % 4 === 0 && like(i)).length;
            }""",
            list(colour),
        )

    def drag(self, cells, size):
        first, *others = (self.spot(cell, size) for cell in cells)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for spot in others:
            self.page.mouse.move(*spot)
        self.page.mouse.up()
        self.settle()

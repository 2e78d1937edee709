"""Headless Chromium. These tests skip without it, unless GRID_PLANNER_CHROMIUM names one."""

import os
from importlib.util import find_spec

import pytest
from driver import LAPTOP, Tab, chromium, find_chromium


@pytest.fixture(scope="module")
def browser():
    if "GRID_PLANNER_CHROMIUM" not in os.environ:
        if not find_spec("playwright"):
            pytest.skip("playwright is not installed; it comes with the `test` extra")
        if not find_chromium():
            pytest.skip("Chromium is not on PATH; install it, or set GRID_PLANNER_CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens an address in a new tab. The test fails if a script of the page does."""
    pages, errors = [], []

    def visit(url, device=LAPTOP, **options):
        pages.append(page := browser.new_page(**device, **options))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(url)
        return Tab(page)

    yield visit
    for page in pages:
        page.close()
    assert not errors

"""The manual says what the code does."""

import dataclasses
import inspect
import re

import pytest
from samples import ROOT, documented, option_rows

import grid_planner
from grid_planner import Plan, Planner, PlanningError, Search, Trace
from grid_planner.algorithms import ALGORITHMS
from grid_planner.cli.main import COMMANDS, parser
from grid_planner.sandbox import SandboxOptions
from grid_planner.settings import Settings

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_settings():
    assert documented("Settings").splitlines()[-len(Settings.options()) :] == option_rows(
        Settings.options()
    )
    assert "\n".join(option_rows(SandboxOptions.options())) in documented("The sandbox node")


def test_command_line():
    text = documented("Command line")
    assert re.findall(r"`grid-planner ([\w-]+)", text) == list(COMMANDS)
    commands = parser()._subparsers._group_actions[0].choices.values()
    flags = {
        action.option_strings[-1]
        for command in commands
        for action in command._actions
        if action.option_strings and action.dest not in ("help", *Settings.options())
    }
    assert set(re.findall(r"`(--[\w-]+)`", text)) == flags


def test_library(monkeypatch, capsys):
    text = documented("Library")
    methods = dict(re.findall(r"`Planner\.(\w+)(?:\((.*?)\))?`", text))
    assert methods.keys() == {name for name in vars(Planner) if not name.startswith("_")}
    for name, arguments in methods.items():
        if callable(method := getattr(Planner, name)):
            assert re.findall(r"\w+", arguments) == list(inspect.signature(method).parameters)[1:]
    fields = [field.name for kind in (Plan, Trace) for field in dataclasses.fields(kind)]
    for name in (*grid_planner.__all__, *fields, *Search._fields):
        assert name.startswith("_") or f"`{name}" in text

    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], {})
    assert "[36.5  21.5   1.57] []" in capsys.readouterr().out


def test_the_classrooms_examples(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs" / "classroom.md").read_text()
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, {})
    assert f"```\n{capsys.readouterr().out}```" in text


def test_codes_and_algorithms():
    assert all(f"`{kind.code}`" in documented("Codes") for kind in PlanningError.__subclasses__())
    rows = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs" / "algorithms.md").read_text(), re.M)
    assert set(rows[1:]) == ALGORITHMS.keys()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([\w./]*)(?:#([\w-]+))?\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            assert f"# {anchor.replace('-', ' ')}\n" in file.read_text().lower()

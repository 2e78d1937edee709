"""An RViz configuration whose camera fits a map. No topic can move the camera once RViz runs."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from grid_planner.grid import Grid
from grid_planner.ros.outputs.drawing.layout import Layout
from grid_planner.ros.support.parameter_names import given_values
from grid_planner.sandbox import SandboxOptions, make_map


def fitted(template: Path, grid: Grid) -> str:
    """The text of this configuration, with its views on the map and what lies beside it."""
    config, layout = yaml.safe_load(template.read_bytes()), Layout.of(grid)
    views = config["Visualization Manager"]["Views"]
    x, y = layout.centre.tolist()
    for view in (views["Current"], *views["Saved"]):
        view.update(Scale=1 / layout.pixel, X=x, Y=y)
    return yaml.safe_dump(config, sort_keys=False)


def sandbox_map(name: str, files: Sequence[str], node: str) -> Grid:
    """The map that the sandbox of this full name starts with, given these parameter files.

    Raises `InputError`.
    """
    values = given_values(files, node)
    known = {key: values[key] for key in values.keys() & SandboxOptions.options().keys()}
    return make_map(SandboxOptions(**{**known, "map": name})).grid

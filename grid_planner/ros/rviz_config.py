"""An RViz configuration whose camera fits a map. No topic can move the camera once RViz runs."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from grid_planner.grid import Grid
from grid_planner.ros.outputs.drawing.layout import FIGURED, NUMBERED, Layout
from grid_planner.ros.support.parameter_names import given_values
from grid_planner.sandbox import SandboxOptions, make_map


def view_parameters(grid: Grid) -> dict[str, float]:
    """The planner's parameters that tell it of the camera which `fitted` gives."""
    layout = Layout.of(grid)
    x, y = layout.centre.tolist()
    return {"view_x": x, "view_y": y, "view_scale": 1 / layout.pixel}


def fitted(template: Path, grid: Grid) -> str:
    """The text of this configuration, with its views on the map and what lies beside it.

    Layers that would be too small to read start unticked.
    """
    config = yaml.safe_load(template.read_bytes())
    x, y, scale = view_parameters(grid).values()
    views = config["Visualization Manager"]["Views"]
    for view in (views["Current"], *views["Saved"]):
        view.update(Scale=scale, X=x, Y=y)
    cell = grid.resolution * scale
    for display in config["Visualization Manager"]["Displays"]:
        if display["Name"] == "Search":
            figures = dict.fromkeys("fgh", cell >= FIGURED)
            display["Namespaces"] = {**figures, "parents": cell >= NUMBERED}
    return yaml.safe_dump(config, sort_keys=False)


def sandbox_map(name: str, files: Sequence[str], node: str) -> Grid:
    """The map that the sandbox of this full name starts with, given these parameter files.

    Raises `InputError`.
    """
    values = given_values(files, node)
    known = {key: values[key] for key in values.keys() & SandboxOptions.options().keys()}
    return make_map(SandboxOptions(**{**known, "map": name})).grid

"""Reading the settings out of a node's parameter file, for `--params`."""

import os
from typing import Any

from grid_planner.errors import InputError
from grid_planner.ros.support.options import NodeOptions
from grid_planner.ros.support.parameter_names import check_names, given_values, node_in
from grid_planner.settings import Settings

LARGEST = 1_000_000  # Bytes.


def read_params(file: str) -> dict[str, Any]:
    """The settings that the planner's node would take from the file. Raises `InputError`."""
    file = os.path.expanduser(file)
    if os.path.isfile(file) and os.path.getsize(file) > LARGEST:
        raise InputError(f"{file} is too large: a parameter file has at most {LARGEST:,} bytes")
    node = node_in(file, "grid_planner", NodeOptions.options())
    check_names(["--ros-args", "--params-file", file], node, NodeOptions.options())
    given = given_values([file], node)
    values = {name: value for name, value in given.items() if name in Settings.options()}
    if isinstance(values.get("footprint"), list):
        raise InputError(f"{file}: put footprint in quotes, since ROS has no lists of lists")
    try:
        Settings(**values)
    except InputError as error:
        raise InputError(f"{file}: {error!s:.200}") from None
    return values

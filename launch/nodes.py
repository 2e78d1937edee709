"""Starts the nodes for the .launch.xml files beside it. Launch those, not this.

It is Python because XML cannot check that a file exists, or give two nodes one list of remappings
without `set_remap`. That action and `set_parameter` escape their group, and reach the nodes of an
including file, whenever that file has used them too.

Besides the arguments of planner.launch.xml, it reads these, which the other two files set:
    grid_planner.preset   The file in config/ that `params_file` adds to.
    grid_planner.pinned   The parameters of that file that `params_file` cannot change.
    grid_planner.sandbox  A map. The sandbox is then started on it.
"""

import os
import tempfile
from pathlib import Path

import yaml


def parameter_layers(preset: Path | None, params_file: str, pinned: list[str]) -> list:
    """The planner's parameters as files and then a dictionary. Later ones override earlier ones.

    Args:
        preset: The launch file's own parameter file, if it has one.
        params_file: The user's parameter file, which adds to the preset.
        pinned: The parameters that keep the preset's value, whatever the user's file says.
            So do those that a copy of planner.yaml merely repeats.

    Raises:
        FileNotFoundError: `params_file` is missing. launch itself would warn and go on without it.
    """
    # A shell does not expand the ~ in `params_file:=~/robot.yaml`.
    file = os.path.abspath(os.path.expanduser(params_file))
    if not os.path.isfile(file):
        raise FileNotFoundError(f"params_file {params_file!r} is not a file (looked for {file!r})")
    if preset is None:
        return [file, {}]
    values, defaults = (
        yaml.safe_load(each.read_bytes())["/**"]["ros__parameters"]
        for each in (preset, preset.with_name("planner.yaml"))
    )
    repeated = _left_at_default(Path(file), defaults)
    kept = [*pinned, *(name for name in repeated if values.get(name) not in (None, defaults[name]))]
    return [str(preset), file, {name: values[name] for name in kept}]


def _left_at_default(file: Path, defaults: dict) -> list[str]:
    """What a copy of planner.yaml has not changed. A section with over half of its keys is one."""
    try:
        sections = list(_sections(yaml.safe_load(file.read_bytes())))
    except yaml.YAMLError:  # The node names the cause.
        return []
    if not any(2 * len(each.keys() & defaults.keys()) > len(defaults) for each in sections):
        return []
    return [
        name
        for name, value in defaults.items()
        if all(each.get(name, value) == value for each in sections)
    ]


def _sections(tree: object):
    for key, value in tree.items() if isinstance(tree, dict) else ():
        if key == "ros__parameters" and isinstance(value, dict):
            yield value
        else:
            yield from _sections(value)


def fit_view(template: Path, given: dict, files: list[str], folder: Path) -> tuple[Path, dict]:
    """A copy of RViz's configuration in `folder` that fits the map, if a map has been named.

    Args:
        template: The configuration to copy, which is returned if no map is named.
        given: The launch configurations.
        files: The sandbox's parameter files.
        folder: Where to write the copy.

    Returns:
        The configuration, and the parameters that tell the planner where its camera looks.

    Raises:
        InputError: The map cannot be read or made.
    """
    from grid_planner.maps import read_map
    from grid_planner.ros.rviz_config import fitted, sandbox_map, view_parameters

    if "grid_planner.sandbox" in given:
        node = f"{given.get('ros_namespace', '').rstrip('/')}/sandbox"
        grid = sandbox_map(given["grid_planner.sandbox"], files, node)
    elif given["map"]:
        grid = read_map(given["map"]).grid
    else:
        return template, {}
    # Two robots that are launched together share the folder.
    copy = Path(tempfile.mkdtemp(prefix="rviz_", dir=folder), template.name)
    copy.write_text(fitted(template, grid), encoding="utf-8")
    return copy, view_parameters(grid)


def nodes(context):
    from ament_index_python import get_package_share_path
    from launch.actions import LogInfo
    from launch.conditions import IfCondition
    from launch.logging import launch_config
    from launch_ros.actions import Node

    given = context.launch_configurations
    config = get_package_share_path("grid_planner") / "config"
    preset = config / given["grid_planner.preset"] if "grid_planner.preset" in given else None
    *files, pinned = parameter_layers(
        preset, given["params_file"], given.get("grid_planner.pinned", "").split()
    )
    sandbox = given.get("grid_planner.sandbox")
    shared = {
        "ros_arguments": ["-p", f"use_sim_time:={given['use_sim_time']}"],
        "remappings": [
            ("map", given["map_topic"]),
            ("map_updates", given["map_topic"] + "_updates"),
            ("goal_pose", given["goal_topic"]),
            ("plan", given["plan_topic"]),
            ("/tf", given["tf_topic"]),
            ("/tf_static", given["tf_topic"] + "_static"),
            ("/diagnostics", "/diagnostics" if sandbox is None else "diagnostics"),
        ],
    }
    actions = [
        LogInfo(msg=f"{preset.name} pins {name} to {value}") for name, value in pinned.items()
    ]
    camera = {}
    if IfCondition(given["rviz"]).evaluate(context):
        from grid_planner.errors import InputError

        view = config / "grid_planner.rviz"
        try:
            view, camera = fit_view(view, given, files, Path(launch_config.log_dir))
        except InputError as error:  # A view that misses the map is no reason to stop a robot.
            actions.append(LogInfo(msg=f"RViz's view is not fitted to the map: {error}"))
        actions.append(
            Node(package="rviz2", executable="rviz2", arguments=["-d", str(view)], **shared)
        )
    actions.append(
        Node(
            package="grid_planner",
            executable="planner_node",
            # With a name, the pinned values are filed under it and not under /**. Otherwise a
            # user's file that names the node would override them.
            name="grid_planner",
            parameters=[*files, *filter(None, [pinned, camera])],
            output="screen",
            **shared,
        )
    )
    if sandbox is not None:
        actions.append(
            Node(
                package="grid_planner",
                executable="sandbox_node",
                parameters=[*files, {"map": sandbox}],
                output="screen",
                **shared,
            )
        )
    return actions


def generate_launch_description():
    # launch is imported late so that `parameter_layers` can be tested where it is not installed.
    from launch.actions import OpaqueFunction

    from launch import LaunchDescription

    return LaunchDescription([OpaqueFunction(function=nodes)])

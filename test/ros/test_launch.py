"""The launch files under `ros2 launch`. These need a ROS install and a colcon workspace."""

import shutil
import signal
import subprocess
import sys

import pytest
from nav_msgs.msg import OccupancyGrid, Path
from rcl_interfaces.srv import GetParameters
from rig import poses_of
from samples import grid_with

from grid_planner.ros.demo.client import stamped
from grid_planner.ros.support.topics import LATCHED

pytest.importorskip("launch_xml")
pytest.importorskip("ros2launch")
packages = pytest.importorskip("ament_index_python")
if "grid_planner" not in packages.get_packages_with_prefixes():
    pytest.skip("grid_planner is not in a sourced workspace", allow_module_level=True)


SHARE = packages.get_package_share_path("grid_planner")
ROS2_LAUNCH = [sys.executable, shutil.which("ros2"), "launch", "--noninteractive"]


def launch(rig, file, *arguments):
    """Start one of the package's launch files by its name, or another by its path."""
    target = ["grid_planner", file] if isinstance(file, str) else [file]
    arguments = [f"namespace:={rig.namespace[1:]}", "rviz:=false", *arguments]
    rig.processes.append(subprocess.Popen([*ROS2_LAUNCH, *target, *arguments]))


def parameters(rig, node, *names):
    answer = rig.call(GetParameters, f"{node}/get_parameters", GetParameters.Request(names=names))
    fields = {1: "bool_value", 2: "integer_value", 3: "double_value", 4: "string_value"}
    return [getattr(value, fields[value.type]) for value in answer.values]


def write(file, text):
    file.write_text(text)
    return file


def test_planner_with_topics_of_its_own(rig):
    launch(
        rig, "planner.launch.xml", "map_topic:=floor", "goal_topic:=preview", "plan_topic:=route"
    )
    routes = rig.collect(Path, "route")
    rig.send_map(grid_with(9, 9), topic="floor")
    rig.estimate(0.5, 0.5)
    rig.send(stamped(8.5, 0.5), "preview")
    assert len(poses_of(rig.wait(lambda: routes, "a path")[0])) == 9


@pytest.mark.parametrize(("classroom", "width"), [("false", 320), ("true", 10)])
def test_demo_stays_in_its_namespace(rig, classroom, width):
    launch(rig, "demo.launch.xml", f"classroom:={classroom}")
    maps = rig.collect(OccupancyGrid, "map", LATCHED)
    assert rig.wait(lambda: maps, "the map")[0].info.width == width
    rig.wait(lambda: rig.reports, "the planner")
    assert len(rig.plan_to(9.5, 9.5))
    for name in ("grid_planner", "sandbox"):
        topics = dict(rig.node.get_publisher_names_and_types_by_node(name, rig.namespace))
        assert {topic for topic in topics if not topic.startswith(rig.namespace)} <= {
            "/rosout",
            "/parameter_events",
        }


@pytest.mark.parametrize("vehicle", ["car", "cart"])
def test_demo_with_a_vehicle(rig, vehicle):
    launch(rig, "demo.launch.xml", f"vehicle:={vehicle}")
    rig.wait(lambda: rig.reports, "the planner")
    assert rig.plan_to(5.2, 0.6, 0)[-1] == pytest.approx((5.2, 0.6, 0))
    rig.report(state="arrived", algorithm="hybrid_astar")


def test_nav2_reads_the_costmap_and_leaves_goal_pose_alone(rig):
    launch(rig, "nav2.launch.xml")
    rig.send_map(grid_with(9, 9), topic="global_costmap/costmap")
    rig.wait(
        lambda: rig.node.count_subscribers("global_costmap/costmap_updates"),
        "the patches' subscriber",
    )
    rig.wait(
        lambda: rig.node.count_subscribers("grid_planner/goal_pose"), "the preview's subscriber"
    )
    assert not rig.node.count_subscribers("goal_pose")


def run_to_its_end(rig, name, params_file, folder):
    """The exit status and output of a launch that should not keep running."""
    arguments = [f"namespace:={rig.namespace[1:]}", "rviz:=false", f"params_file:={params_file}"]
    with subprocess.Popen(
        [*ROS2_LAUNCH, "grid_planner", f"{name}.launch.xml", *arguments],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            output, _ = process.communicate(timeout=30)
        finally:
            process.send_signal(signal.SIGINT)
    return process.returncode, output


@pytest.mark.parametrize("name", ["planner", "nav2", "demo"])
def test_a_missing_params_file_stops_the_launch(rig, tmp_path, name):
    status, output = run_to_its_end(rig, name, "my_robto.yaml", tmp_path)
    assert status == 1
    assert str(tmp_path / "my_robto.yaml") in output
    assert "process started" not in output


@pytest.mark.parametrize("name", ["planner", "nav2"])
@pytest.mark.parametrize(
    ("key", "meant"), [("robot_raduis", "robot_radius"), ("tolerence", "tolerance")]
)
def test_a_mistyped_parameter_stops_the_planner(rig, tmp_path, name, key, meant):
    write(tmp_path / "mine.yaml", f"/**: {{ros__parameters: {{{key}: 0.4}}}}")
    assert f"did you mean {meant}" in run_to_its_end(rig, name, "mine.yaml", tmp_path)[1]


@pytest.mark.parametrize("section", ["/**", "{namespace}/grid_planner", "/**/grid_planner"])
def test_nav2_with_a_copy_of_planner_yaml_inflates_once(rig, tmp_path, section):
    copy = (SHARE / "config" / "planner.yaml").read_text()
    copy = copy.replace("/**:", section.format(namespace=rig.namespace) + ":")
    file = write(tmp_path / "my robot.yaml", copy.replace("algorithm: astar", "algorithm: jps"))
    launch(rig, "nav2.launch.xml", f"params_file:={file}")
    names = "map_type", "start_source", "algorithm", "tolerance", "cost_travel_multiplier"
    assert parameters(rig, "grid_planner", *names) == ["costmap", "tf", "jps", 0.5, 4.0]


def test_a_params_file_adds_to_nav2_yaml(rig, tmp_path):
    file = write(tmp_path / "mine.yaml", "/**: {ros__parameters: {robot_base_frame: chassis}}")
    launch(rig, "nav2.launch.xml", f"params_file:={file}", "use_sim_time:=True")
    names = "robot_base_frame", "tolerance", "use_sim_time"
    assert parameters(rig, "grid_planner", *names) == ["chassis", 0.5, True]


def test_a_params_file_adds_to_the_demos_preset(rig, tmp_path):
    file = write(tmp_path / "mine.yaml", "/**: {ros__parameters: {algorithm: bfs, seed: 7}}")
    launch(rig, "demo.launch.xml", "classroom:=true", f"params_file:={file}")
    assert parameters(rig, "grid_planner", "algorithm", "connectivity") == ["bfs", 4]
    assert parameters(rig, "sandbox", "seed", "size") == [7, 10]


@pytest.mark.parametrize("order", ["{ours}{bringup}", "{bringup}{ours}"])
@pytest.mark.parametrize("passes_file", [False, True])
def test_included_beside_a_bringup_with_the_same_arguments(rig, tmp_path, order, passes_file):
    """The sandbox stands in for Nav2's nodes: like them it has a `params_file`, and uses `map`."""
    theirs = write(tmp_path / "theirs.yaml", "/**/sandbox: {ros__parameters: {seed: 7}}")
    mine = write(tmp_path / "mine.yaml", "/**: {ros__parameters: {algorithm: bfs}}")
    bringup = write(
        tmp_path / "bringup.launch.xml",
        f"""<launch>
          <arg name="params_file" default="{theirs}"/>
          <node pkg="grid_planner" exec="sandbox_node" namespace="$(var namespace)">
            <param from="$(var params_file)"/>
          </node>
        </launch>""",
    )
    ours = f'<include file="{SHARE}/launch/nav2.launch.xml">%s</include>'
    # An include sets its arguments in the file that holds it, so there they need a group.
    passing = f'<arg name="params_file" value="{mine}"/>'
    ours = f"<group>{ours % passing}</group>" if passes_file else ours % ""
    includes = order.format(ours=ours, bringup=f'<include file="{bringup}"/>')
    robot = f'<launch><set_remap from="/tf" to="tf"/>{includes}</launch>'
    launch(rig, write(tmp_path / "robot.launch.xml", robot))

    assert parameters(rig, "grid_planner", "map_type", "tolerance", "algorithm") == [
        "costmap",
        0.5,
        "bfs" if passes_file else "astar",
    ]
    assert parameters(rig, "sandbox", "seed") == [7]
    rig.wait(lambda: rig.node.count_publishers("map"), "the map, under its own name")

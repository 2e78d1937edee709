"""A mistyped name never starts a robot on defaults, and other nodes' keys stay legal."""

import pytest
from rcl_interfaces.srv import GetParameters
from samples import ROOT

from grid_planner.errors import InputError
from grid_planner.ros.support.options import NodeOptions
from grid_planner.ros.support.parameter_names import check_names, check_sections
from grid_planner.sandbox import SandboxOptions

PRESET = (ROOT / "config" / "nav2.yaml").read_text()


def section(name, *lines):
    return f"{name}:\n  ros__parameters:\n" + "".join(f"    {line}\n" for line in lines)


@pytest.fixture
def check(tmp_path):
    def run(*texts, node="/grid_planner", more=()):
        argv = ["planner_node", "-p", "not_for_ros:=1", "--ros-args", *more]
        for number, text in enumerate(texts):
            (file := tmp_path / f"{number}.yaml").write_bytes(text.encode())
            argv += ["--params-file", str(file)]
        check_names(argv, node, NodeOptions.options())
        return check_sections(argv, node, NodeOptions.options())

    return run


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        ("robot_raduis", "robot_radius"),
        ("Robot-Radius", "robot_radius"),
        ("robotradius", "robot_radius"),
        ("smooht", "smooth"),
        ("allow_unkown", "allow_unknown"),
        ("use_sim_tme", "use_sim_time"),
    ],
)
def test_a_near_miss_under_a_wildcard_is_refused(check, key, meant):
    text = section("/**", f"{key}: 1")
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), text + section("/**", "seed: 1")):
        with pytest.raises(InputError, match=f"'{key}' .*0.yaml.*did you mean {meant}"):
            check(saved)


def test_a_preset_does_not_hide_a_near_miss_in_the_users_file(check):
    with pytest.raises(InputError, match="robot_raduis"):
        check((ROOT / "config" / "planner.yaml").read_text(), section("/**", "robot_raduis: 1"))
    with pytest.raises(InputError, match="did you mean tolerance"):
        check(PRESET, section("/**", "tolerence: 0.1"))


@pytest.mark.parametrize(
    "text",
    [
        section("/robot/grid_planner", "radius: 1"),
        section("/**/grid_planner", "radius: 1"),
        section("/*/grid_planner", "body:", "  radius: 1"),
        "robot:\n  grid_planner:\n    ros__parameters: {radius: 1}\n",
    ],
)
def test_any_unknown_key_under_the_nodes_own_name_is_refused(check, text):
    with pytest.raises(InputError, match="radius"):
        check(text, node="/robot/grid_planner")


def test_any_unknown_key_on_the_command_line_is_refused(check):
    for rule in ("radius:=1", "grid_planner:radius:=1"):
        with pytest.raises(InputError, match=r"'radius' \(given by -p\)"):
            check(more=["-p", rule])
    check(more=["-p", "amcl:radius:=1", "-p", "use_sim_time:=true", "--", "-p", "radius:=1"])


@pytest.mark.parametrize(
    ("texts", "node"),
    [
        ([section("planner", "radius: 1")], "/grid_planner"),
        ([PRESET, section("planner", "robot_radius: 1")], "/grid_planner"),
        ([PRESET, section("grid_planner", "robot_radius: 1")], "/robot/grid_planner"),
        ([PRESET, section("/robot1/grid_planner", "robot_radius: 1")], "/robot2/grid_planner"),
        ([PRESET + section("grid_planer", "robot_radius: 1")], "/grid_planner"),
        ([PRESET + section("grid_planner", "robot_radius: 1")], "/robot/grid_planner"),
    ],
)
def test_a_file_that_misses_the_node_is_refused(check, texts, node):
    with pytest.raises(InputError, match=f"no section for this node, {node}, but has /"):
        check(*texts, node=node)


def test_what_is_meant_for_other_nodes_is_legal(check):
    others = "smoother", "map_topic", "xy_tolerance", "robot_base_frame_id", "base_frame"
    assert not check(section("/**", *(f"{key}: 1" for key in (*others, *SandboxOptions.options()))))
    assert not check(section("/**", "robot_radius: 1", "rotor_radius: 1"))
    assert not check(section("grid_planner", "qos_overrides./plan.publisher.depth: 1"))
    assert not check(PRESET + section("/b/grid_planner", "radius: 1"), node="/a/grid_planner")
    assert not check(PRESET + section("grid_planner_2", "robot_radius: 1"))
    assert check(section("sandbox", "speed: 1"))
    nav2 = section("amcl", "alpha1: 1") + section(
        "global_costmap/global_costmap", "robot_radius: 1"
    )
    assert check(PRESET, nav2)[0].endswith("1.yaml")


@pytest.mark.parametrize(
    ("executable", "text", "cause"),
    [
        ("planner_node", section("/**", "robot_raduis: 0.5"), "no parameter 'robot_raduis'"),
        ("planner_node", section("grid_planner", "robot_radius: 0.5"), "has no section"),
        ("planner_node", None, "robot.yaml"),
        ("sandbox_node", section("/**", "wall_shaer: 0.5"), "did you mean wall_share"),
    ],
)
def test_the_node_stops_and_names_the_cause(rig, tmp_path, executable, text, cause):
    if text:
        (tmp_path / "robot.yaml").write_text(text)
    assert rig.start(executable, ["--params-file", tmp_path / "robot.yaml"]).wait(30) == 2
    assert cause in rig.log.partition("cannot start: ")[2]
    rig.processes.clear()


def test_the_node_reads_the_sections_that_are_checked(rig, tmp_path):
    (file := tmp_path / "robot.yaml").write_text(section("/*/grid_planner", "robot_radius: 0.5"))
    rig.start_planner(["--params-file", ROOT / "config/classroom.yaml", "--params-file", file])
    request = GetParameters.Request(names=["robot_radius"])
    assert (
        rig.call(GetParameters, "grid_planner/get_parameters", request).values[0].double_value
        == 0.5
    )

"""What can be checked of the launch files without launch. test/ros/test_launch.py runs them."""

import runpy
from xml.etree import ElementTree

import pytest
from samples import ROOT

parameter_layers = runpy.run_path(str(ROOT / "launch" / "nodes.py"))["parameter_layers"]
CONFIG = ROOT / "config"


@pytest.mark.parametrize("name", ["planner", "nav2", "demo"])
def test_nothing_can_reach_an_including_file(name):
    (group,) = ElementTree.parse(ROOT / "launch" / f"{name}.launch.xml").getroot()
    assert (group.tag, group.attrib) == ("group", {})
    # set_remap and set_parameter escape groups, and a node here would skip the check of its file.
    assert {each.tag for each in group} <= {"arg", "let", "include", "push-ros-namespace"}


@pytest.mark.parametrize("name", ["gone.yaml", "", "."])
def test_a_params_file_must_exist(name):
    with pytest.raises(FileNotFoundError, match=f"params_file '{name}' is not a file"):
        parameter_layers(None, name, [])


def test_a_copy_of_planner_yaml_cannot_inflate_nav2s_costmap_again(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "robot.yaml").write_bytes((CONFIG / "planner.yaml").read_bytes())
    lets = ElementTree.parse(ROOT / "launch" / "nav2.launch.xml").iter("let")
    given = {each.get("name"): each.get("value") for each in lets}
    layers = parameter_layers(
        CONFIG / given["grid_planner.preset"], "~/robot.yaml", given["grid_planner.pinned"].split()
    )
    assert layers == [
        str(CONFIG / "nav2.yaml"),
        str(tmp_path / "robot.yaml"),
        {
            "map_type": "costmap",
            "start_source": "tf",
            "tolerance": 0.5,
            "cost_travel_multiplier": 4.0,
            "map_timeout": 5.0,
        },
    ]


def test_what_the_user_has_chosen_overrides_the_preset(tmp_path):
    def kept(text):
        (tmp_path / "robot.yaml").write_bytes(text.encode())
        return parameter_layers(CONFIG / "nav2.yaml", str(tmp_path / "robot.yaml"), [])[-1]

    copy = (CONFIG / "planner.yaml").read_text()
    for edited in (
        copy.replace("tolerance: 0.25", "tolerance: 0.3"),
        "\ufeff" + copy.replace("tolerance: 0.25", "tolerance: 0.3").replace("\n", "\r\n"),
        copy + "grid_planner: {ros__parameters: {tolerance: 0.3}}",
    ):
        assert "tolerance" not in kept(edited)
        assert kept(edited)["cost_travel_multiplier"] == 4
    for other in ("/**: {ros__parameters: {tolerance: 0.25}}", "", "[", "a: {ros__parameters: 1}"):
        assert not kept(other)

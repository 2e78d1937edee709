"""The reference and the configuration files agree with the running nodes."""

import re
from importlib.util import find_spec

import pytest
import yaml
from rclpy.action import get_action_server_names_and_types_by_node
from samples import ROOT, documented, option_rows

from grid_planner.ros.support.options import NodeOptions
from grid_planner.sandbox import SandboxOptions
from grid_planner.settings import Settings

OPTIONAL = {"TFMessage": "tf2_ros", "OccupancyGridUpdate": "map_msgs", "ComputePath": "nav2_msgs"}
STANDARD = "rcl_interfaces", "type_description_interfaces"


@pytest.mark.parametrize(
    ("heading", "executable", "name"),
    [
        ("The planner node", "planner_node", "grid_planner"),
        ("The sandbox node", "sandbox_node", "sandbox"),
    ],
)
def test_topics_and_services(rig, heading, executable, name):
    rows = re.findall(r"^\| `(\S+)` \| (in|out|service|action) \| (\w+)", documented(heading), re.M)
    absent = tuple(kind for kind, package in OPTIONAL.items() if not find_spec(package))
    expected = {
        (f"{rig.namespace}/{topic.replace('~', name).lstrip('/')}", role, kind)
        for topic, role, kind in rows
        if not kind.startswith(absent)
    }
    graph = {
        "in": rig.node.get_subscriber_names_and_types_by_node,
        "out": rig.node.get_publisher_names_and_types_by_node,
        "service": rig.node.get_service_names_and_types_by_node,
        "action": lambda *node: get_action_server_names_and_types_by_node(rig.node, *node),
    }

    def found():
        return {
            (topic, role, types[0].split("/")[-1])
            for role, query in graph.items()
            for topic, types in query(name, rig.namespace)
            if not types[0].startswith(STANDARD) and "/_action/" not in topic
        }

    rig.start(executable)
    rig.wait(lambda: (name, rig.namespace) in rig.node.get_node_names_and_namespaces(), name)
    rig.wait(lambda: found() >= expected, f"all of {expected}")
    assert found() == expected


def test_node_parameters():
    own = {
        name: each for name, each in NodeOptions.options().items() if name not in Settings.options()
    }
    assert documented("The planner node").splitlines()[-len(own) :] == option_rows(own)


@pytest.mark.parametrize("file", sorted(ROOT.glob("config/*.yaml")), ids=lambda file: file.name)
def test_parameter_files(file):
    values = yaml.safe_load(file.read_text())["/**"]["ros__parameters"]
    options = NodeOptions.options() | SandboxOptions.options()
    assert {name: options[name].check(name, value) for name, value in values.items()} == values
    assert file.name != "planner.yaml" or values == vars(NodeOptions())

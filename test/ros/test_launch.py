"""The launch files under `ros2 launch`. These need a ROS install and a colcon workspace."""

import shutil
import subprocess
import sys

import pytest
from nav_msgs.msg import OccupancyGrid, Path
from rig import poses_of
from samples import grid_with

from grid_planner.ros.demo.client import stamped
from grid_planner.ros.support.topics import LATCHED

pytest.importorskip("launch_xml")
pytest.importorskip("ros2launch")
packages = pytest.importorskip("ament_index_python")
if "grid_planner" not in packages.get_packages_with_prefixes():
    pytest.skip("grid_planner is not in a sourced workspace", allow_module_level=True)


def launch(rig, file, *arguments):
    command = [
        sys.executable,
        shutil.which("ros2"),
        "launch",
        "--noninteractive",
        "grid_planner",
        file,
    ]
    rig.processes.append(
        subprocess.Popen([*command, f"namespace:={rig.namespace[1:]}", "rviz:=false", *arguments])
    )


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

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[1]
# `colcon test` runs in the source folder, but its compiled kernels are in the installed package.
if not any(ROOT.glob("grid_planner/kernels/*.so")):
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != ROOT.resolve()]

EXAMPLES = int(os.environ.get("GRID_PLANNER_EXAMPLES", 60))
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=EXAMPLES,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# `make setup` generates the interfaces that have no wheel. A process can load one nav2_msgs only.
for name in ("map_msgs", f"nav2_{os.environ.get('GRID_PLANNER_NAV2', 'jazzy')}"):
    if (folder := Path(sys.prefix) / "interfaces" / name / "python").is_dir():
        sys.path.insert(0, str(folder))
        os.environ["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(folder), os.environ.get("PYTHONPATH")])
        )


def pytest_ignore_collect(collection_path):
    return True if collection_path.name == "ros" and not find_spec("rclpy") else None


def pytest_report_header():
    return None if find_spec("rclpy") else "rclpy is not installed, so test/ros is left out"

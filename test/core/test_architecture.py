"""Imports run one way, and ROS stays at the edge."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import grid_planner

PACKAGE = Path(grid_planner.__file__).parent
# Each may import only from those before it.
LAYERS = """errors kernels grid outline graph algorithms settings costmap search path query
pose_plan snapshot layers planner attempt saved tracking maps render play lidar sandbox
ros cli""".split()  # noqa: SIM905


def imports(file):
    tree = ast.parse(file.read_text())
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name.startswith("_repr_"):
            node.body.clear()  # A notebook asks a result to draw itself, which takes `render`.
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level
            yield from (
                f"{node.module}.{alias.name}".removeprefix("cython.cimports.")
                for alias in node.names
            )


@pytest.mark.parametrize(
    "part", sorted({each.stem for each in PACKAGE.glob("[a-z]*") if each.suffix != ".typed"})
)
def test_imports_run_one_way(part):
    allowed = LAYERS[: LAYERS.index(part) + 1]
    for file in [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]:
        for name in imports(file):
            top, *rest = name.split(".")
            assert top != "grid_planner" or rest[0] in allowed, f"{file} imports {name}"
            is_ros = top in ("rclpy", "tf2_ros") or top.endswith(("_msgs", "_srvs", "_interfaces"))
            assert part == "ros" or not is_ros, f"{file} imports {name}"


def test_kernels_that_are_not_compiled_say_so(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "grid_planner", ignore=shutil.ignore_patterns("*.so"))
    run = subprocess.run(
        [sys.executable, "-c", "import grid_planner"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "kernels are not compiled" in run.stderr

"""Generate the map_msgs and nav2_msgs interfaces, which the tests need and which have no wheel.

Run this with the Python of a virtual environment that holds the ROS wheels. It builds
OUT/map_msgs and one OUT/nav2_<distro> for each Nav2 release. To use one, put its `python` folder
on `sys.path`. A process can load only one nav2_msgs, and a moved folder must be built again.
"""

import argparse
import hashlib
import importlib.metadata
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
DISTROS = ("humble", "jazzy", "kilted", "lyrical")
POSE = "geometry_msgs/PoseStamped"
GOALS = "nav_msgs/Goals"

GRID_UPDATE = (
    "std_msgs/Header header",
    "int32 x",
    "int32 y",
    "uint32 width",
    "uint32 height",
    "int8[] data",
)

# Numbered from 200 in ComputePathToPose and from 300 in ComputePathThroughPoses.
PLANNER_ERRORS = (
    "UNKNOWN",
    "INVALID_PLANNER",
    "TF_ERROR",
    "START_OUTSIDE_MAP",
    "GOAL_OUTSIDE_MAP",
    "START_OCCUPIED",
    "GOAL_OCCUPIED",
    "TIMEOUT",
    "NO_VALID_PATH",
)


def planner_action(distro: str, *, through_poses: bool) -> str:
    """Return the definition of ComputePathToPose or ComputePathThroughPoses in a Nav2 release."""

    def since(first: str, *lines: str) -> tuple[str, ...]:
        return lines if DISTROS.index(distro) >= DISTROS.index(first) else ()

    if through_poses:
        goals = since("kilted", f"{GOALS} goals") or (f"{POSE}[] goals",)
        poses = (*goals, f"{POSE} start")
        progress = since("lyrical", "int16 ALL_GOALS=-1", "int16 last_reached_index -1")
        errors = enumerate((*PLANNER_ERRORS, "NO_VIAPOINTS_GIVEN"), 300)
    else:
        poses = (f"{POSE} goal", f"{POSE} start", *since("lyrical", f"{POSE}[] viapoints"))
        progress = ()
        errors = enumerate(PLANNER_ERRORS, 200)
    lines = (
        *poses,
        "string planner_id",
        "bool use_start",
        "---",
        *since("jazzy", "uint16 NONE=0", *(f"uint16 {name}={code}" for code, name in errors)),
        *since("lyrical", "uint16 GOAL_REJECTED=1", "uint16 SEND_GOAL_FAILURE=2"),
        "nav_msgs/Path path",
        *progress,
        "builtin_interfaces/Duration planning_time",
        *since("jazzy", "uint16 error_code", "string error_msg"),
        "---",
    )
    return "\n".join(lines)


def variants() -> dict[str, tuple[str, dict[str, str]]]:
    """Map each folder under OUT to its ROS package and the text of its definition files."""
    table = {}
    for distro in DISTROS:
        files = {
            "action/ComputePathToPose.action": planner_action(distro, through_poses=False),
            "action/ComputePathThroughPoses.action": planner_action(distro, through_poses=True),
        }
        table[f"nav2_{distro}"] = ("nav2_msgs", files)
    table["map_msgs"] = ("map_msgs", {"msg/OccupancyGridUpdate.msg": "\n".join(GRID_UPDATE)})
    return table


def fingerprint(prefix: Path, files: dict[str, str]) -> str:
    """Hash everything that a build depends on, paths included because they are linked in."""
    wheels = sorted(
        (wheel.name, wheel.version)
        for wheel in importlib.metadata.distributions(path=[sysconfig.get_path("platlib")])
        if wheel.name.startswith(("ros-", "ros_", "numpy"))
    )
    recipe = [(HERE / name).read_text() for name in ("build.py", "CMakeLists.txt")]
    inputs = (prefix, files, recipe, wheels, sys.prefix, sys.version)
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def build(prefix: Path, package: str, files: dict[str, str]) -> None:
    """Build a package into `prefix` unless it is up to date.

    Raises:
        subprocess.CalledProcessError: CMake failed. Its `output` is the log of that step.
    """
    stamp, wanted = prefix / "fingerprint", fingerprint(prefix, files)
    if stamp.exists() and stamp.read_text() == wanted:
        return
    shutil.rmtree(prefix, ignore_errors=True)
    definitions = prefix / "share" / package
    for name, text in files.items():
        (definitions / name).parent.mkdir(parents=True, exist_ok=True)
        (definitions / name).write_text(text + "\n")

    settings = (
        f"-DPACKAGE={package}",
        f"-DDEFINITIONS={definitions}",
        f"-DCMAKE_INSTALL_PREFIX={prefix}",
        f"-DPython3_EXECUTABLE={sys.executable}",
        "-DBUILD_TESTING=OFF",
    )
    environment = os.environ | {
        "AMENT_PREFIX_PATH": sys.prefix,
        "CMAKE_PREFIX_PATH": sys.prefix,
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
    }
    with tempfile.TemporaryDirectory() as scratch:
        for step in (("-S", HERE, "-B", ".", *settings), ("--build", "."), ("--install", ".")):
            subprocess.run(
                ["cmake", *step],
                cwd=scratch,
                env=environment,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=True,
            )
    stamp.write_text(wanted)


def main() -> None:
    """Build every variant that the installed wheels allow."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="OUT", type=Path, help="folder to build into")
    parser.add_argument(
        "-j", "--jobs", type=int, default=os.cpu_count(), help="builds at once (default: all CPUs)"
    )
    args = parser.parse_args()

    has_goals = Path(sys.prefix, "share/nav_msgs/msg/Goals.msg").exists()
    with ThreadPoolExecutor(args.jobs) as pool:
        builds = []
        for name, (package, files) in variants().items():
            if has_goals or not any(GOALS in text for text in files.values()):
                builds.append(pool.submit(build, args.out.resolve() / name, package, files))
            else:
                print(f"Skipping {name}: the installed nav_msgs has no Goals message")
        try:
            for future in builds:
                future.result()
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error.output}\nFailed: {' '.join(map(str, error.cmd))}")
        finally:
            pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()

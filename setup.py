"""The package's metadata and its compiled kernels, for pip and colcon alike."""

import os
import re
import subprocess
import sys
from glob import glob

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

# For GCC and Clang. The loops over eight directions run much faster once they are unrolled.
FLAGS = ["-O3", "-g0", "-fno-wrapv", "-Wno-unused-function", "-funroll-loops"]
GCC_FLAGS = ["--param=max-completely-peeled-insns=1000"]
KERNELS = Extension("*", ["grid_planner/kernels/**/[a-z]*.py"])
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "cpow": True,
    "infer_types": True,
    "auto_pickle": False,
}
WEB_FILES = ["*.html", "*.css", "*.js"]
ROS_WHEELS = [
    "ros-rclpy[fastrtps]==9.1.2",
    "ros-nav-msgs",
    "ros-sensor-msgs",
    "ros-visualization-msgs",
    "ros-std-srvs",
    "ros-diagnostic-msgs",
]


class BuildKernels(build_ext):
    """Gives each compiler only the flags that it knows. Microsoft's optimises by default."""

    def build_extensions(self) -> None:
        if self.compiler.compiler_type != "msvc":
            # Its name does not tell: on macOS, `gcc` is Clang.
            version = subprocess.run([*self.compiler.compiler, "--version"], capture_output=True)
            is_gcc = b"Free Software Foundation" in version.stdout
            for extension in self.extensions:
                extension.extra_compile_args = FLAGS + GCC_FLAGS * is_gcc
        super().build_extensions()


def kernels() -> list[Extension]:
    """Translate the kernels to C, or stop and say which Cython to install.

    colcon uses the system's Cython, whatever pyproject.toml asks for. Ubuntu 22.04, Debian 12 and
    Raspberry Pi OS 12 have 0.29.
    """
    try:
        from Cython import __version__ as version
    except ImportError:
        version = "none"
    if [int(number) for number in re.findall(r"\d+", version)[:3]] < [3, 0, 8]:
        sys.exit(
            f"grid_planner needs Cython 3.0.8 or later to build, but {version} is installed. Run:\n"
            '    python3 -m pip install "cython>=3.0.8"\n'
            "If pip calls the environment externally managed, add --user --break-system-packages."
        )
    from Cython.Build import cythonize
    from Cython.Compiler import Errors

    Errors.LEVEL = 2  # Cython 3.0 warns about each annotation that repeats its .pxd file.
    return cythonize(KERNELS, build_dir="build/cython", quiet=True, compiler_directives=DIRECTIVES)


setup(
    name="grid_planner",
    version="0.3.0",
    description="A fast, watchable global planner for ROS 2 occupancy grids",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=["grid_planner", "grid_planner.*"]),
    package_data={
        "grid_planner": ["py.typed", "kernels/*.pxd", "kernels/*/*.pxd", "kernels/*.pyi"],
        "grid_planner.render.player": WEB_FILES,
        "grid_planner.play": WEB_FILES,
    },
    # colcon first asks for metadata with these flags, and would bury an error there in tracebacks.
    ext_modules=[] if {"--dry-run", "--help-commands"} & set(sys.argv) else kernels(),
    cmdclass={"build_ext": BuildKernels},
    options={"build_ext": {"parallel": os.cpu_count()}},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/grid_planner"]),
        ("share/grid_planner", ["package.xml"]),
        ("share/grid_planner/launch", glob("launch/*.*")),
        ("share/grid_planner/config", glob("config/*")),
    ],
    install_requires=["numpy>=1.21", "scipy>=1.8", "Pillow>=9.0", "PyYAML>=5.4", "rich>=11.2"],
    extras_require={
        "ros": ROS_WHEELS,
        "test": ["pytest", "hypothesis", "playwright", "nbclient", "ipykernel"],
    },
    entry_points={
        "console_scripts": [
            "grid-planner = grid_planner.cli.main:main",
            "planner_node = grid_planner.ros.planner_node:main",
            "sandbox_node = grid_planner.ros.sandbox_node:main",
        ]
    },
)

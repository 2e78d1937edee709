"""Prints every figure as Markdown tables, from one run."""

import argparse
import platform
import warnings
from pathlib import Path

from benchmark import (
    drive,
    features,
    interfaces,
    maps,
    node,
    player,
    replay,
    searches,
    sensors,
    updates,
    vehicles,
)

SECTIONS = {
    "searches": searches.run,
    "drive": drive.run,
    "updates": updates.run,
    "vehicles": vehicles.run,
    "node": node.run,
    "sensors": sensors.run,
    "interfaces": interfaces.run,
    "features": features.run,
    "player": player.run,
    "replay": replay.run,
}

parser = argparse.ArgumentParser(prog="python -m benchmark", description=__doc__)
parser.add_argument("maps", nargs="*", type=Path, help="map files or folders (default: generated)")
parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
parser.add_argument("--queries", type=int, default=100, help="per map")
parser.add_argument("--seed", type=int, default=0, help="of the queries")
parser.add_argument("--chart", type=Path, help="draw the searches' ratios into this file")
arguments = parser.parse_args()

warnings.filterwarnings("ignore", ".*free_thresh")
print(f"Python {platform.python_version()}, {platform.machine()}, {arguments.queries} queries each")
suite = maps.Suite.load(arguments.maps, arguments.queries, arguments.seed, arguments.chart)
for name in arguments.only:
    SECTIONS[name](suite)

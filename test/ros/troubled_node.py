"""The real planner node, in which a test can make a step stall or raise.

The first argument is a folder. A step stalls while `STEP.stall` is in it, and raises while
`STEP.raise` is. It then leaves `STEP.reached` there. SIGUSR1 writes the file `census`.
"""

import gc
import json
import signal
import sys
import time
from pathlib import Path

from census import count_maps, megabytes_in_use

from grid_planner.attempt import Attempt
from grid_planner.layers import LayeredSnapshot
from grid_planner.ros import planner_node
from grid_planner.ros.inputs.robot_pose import RobotPose
from grid_planner.ros.outputs.costmap import CostmapPublisher
from grid_planner.ros.outputs.display import Display
from grid_planner.ros.servers import services
from grid_planner.ros.support import convert
from grid_planner.search.explain import Disconnected
from grid_planner.snapshot import Snapshot

FOLDER = Path(sys.argv[1])
STEPS = {
    "read_map": (convert, "to_grid"),
    "inflate": (LayeredSnapshot, "updated"),
    "check": (Snapshot, "is_clear"),
    "plan": (Snapshot, "plan"),
    "explain": (Disconnected, "__str__"),
    "compare": (services, "compare"),
    "locate": (RobotPose, "locate"),
    "record": (Attempt, "trace"),
    "animate": (Display, "tick"),
    "show_costmap": (CostmapPublisher, "show"),
}


def troubled(step, original):
    def run(*arguments, **keywords):
        stall, fail = FOLDER / f"{step}.stall", FOLDER / f"{step}.raise"
        if stall.exists() or fail.exists():
            (FOLDER / f"{step}.reached").touch()
        while stall.exists():
            time.sleep(0.01)
        if fail.exists():
            raise MemoryError(f"in {step}")
        return original(*arguments, **keywords)

    return run


class SlowToAsk:
    """A cancel event that holds up a search each time it is polled, once `crawl.stall` exists."""

    def __init__(self, cancel):
        self._cancel = cancel

    def is_set(self):
        if (FOLDER / "crawl.stall").exists():
            (FOLDER / "crawl.reached").touch()
            return self._cancel.wait(0.5)
        return self._cancel.is_set()


def take_census(*_):
    part = FOLDER / "census.part"
    part.write_text(json.dumps([*count_maps(), megabytes_in_use()]))
    part.rename(FOLDER / "census")


if __name__ == "__main__":
    gc.disable()
    signal.signal(signal.SIGUSR1, take_census)
    plan = Snapshot.plan
    Snapshot.plan = lambda self, query, cancel: plan(self, query, SlowToAsk(cancel))
    for step, (owner, name) in STEPS.items():
        setattr(owner, name, troubled(step, getattr(owner, name)))
    sys.exit(planner_node.main())

import pytest
from rig import Rig
from samples import BARE


@pytest.fixture
def rig(tmp_path):
    """A client with no node started. Whatever it starts must stop cleanly on Ctrl-C."""
    with Rig(tmp_path / "nodes.log") as rig:
        yield rig
    print(*rig.log.splitlines()[-30:], sep="\n")
    assert rig.log.count("Traceback") == rig.log.count("\nMemoryError: in ")  # See `troubled`.
    assert all(process.returncode == 0 for process in rig.processes)


@pytest.fixture
def ros(rig):
    """A planner for a point robot, with no smoothing."""
    return rig.start_planner(**BARE)


@pytest.fixture
def troubled(rig):
    """The same as `ros`, but `trouble` can make its steps stall or raise."""
    rig.troubled = True
    return rig.start_planner(**BARE)

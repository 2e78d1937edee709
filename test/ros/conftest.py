import pytest
from rig import Rig
from samples import BARE


@pytest.fixture
def rig(tmp_path):
    """A client with no node started. Whatever it starts must stop cleanly on Ctrl-C."""
    with Rig(tmp_path / "nodes.log") as rig:
        yield rig
    print(*rig.log.splitlines()[-30:], sep="\n")
    assert "Traceback" not in rig.log
    assert all(process.returncode == 0 for process in rig.processes)


@pytest.fixture
def ros(rig):
    """A planner for a point robot, with no smoothing."""
    return rig.start_planner(**BARE)

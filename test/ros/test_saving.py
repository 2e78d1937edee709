"""`~/save_request`, for each kind of request."""

from pathlib import Path

import numpy as np
import pytest
from lidar import clearance, drawn, walls_around
from nav_msgs.srv import GetPlan
from plugin import Plugin
from rig import poses_of
from scanner import Scanner

from grid_planner import Grid
from grid_planner.attempt import Attempt
from grid_planner.ros.demo.client import stamped
from grid_planner.saved import SavedRequest


def test_each_kind_of_request_is_replayed_as_it_was_answered(rig, tmp_path, monkeypatch):
    def replayed():
        answer = rig.trigger("grid_planner/save_request")
        assert answer.success
        assert Path(answer.message).parent == tmp_path / "grid_planner"
        saved = SavedRequest.load(answer.message)
        return Attempt.run(saved.snapshot, saved.query)

    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    rig.start_planner()
    assert rig.trigger("grid_planner/save_request").message == "nothing has been planned yet"

    walls, pallet = walls_around(10, 8), (4, 2.5, 4, 3.5)
    rig.send_map(drawn(walls, 10, 8))
    rig.send_map(Grid([[100]], 1.0, (6, 1)), topic="keepout_filter_mask")
    robot = Scanner(rig, walls, (2, 3, 0))
    rig.idle(0.2)
    rig.plan_to(8, 3)
    robot.boxes.append(pallet)
    rig.wait(lambda: rig.paths and rig.paths[-1].poses, "a way round the pallet")
    path, attempt = poses_of(rig.paths[-1]), replayed()
    assert clearance([pallet], path) > 0.22
    assert attempt.query.previous
    assert attempt.plan.poses == pytest.approx(path, abs=1e-9)
    rig.report(expanded=str(attempt.plan.expanded))

    assert not len(rig.plan_to(6.5, 1.5))
    rig.report(str(replayed().result), code="goal_occupied")
    rig.trigger("grid_planner/cancel")

    call = GetPlan.Request(start=stamped(1, 1), goal=stamped(6.5, 1.5), tolerance=1.0)
    path = poses_of(rig.call(GetPlan, "grid_planner/get_plan", call).plan)
    assert replayed().plan.poses == pytest.approx(path, abs=1e-9)

    plugin = Plugin(rig)
    plugin.costs[10:20, 18:22] = 254
    path = plugin.path((0.55, 1.55), (3.45, 1.55))
    rig.report(state="answered")
    assert np.allclose(replayed().plan.poses, path)

    rig.set(request_folder=str(tmp_path / "nodes.log" / "below"))
    answer = rig.trigger("grid_planner/save_request")
    assert not answer.success
    assert "cannot write in" in answer.message

"""A client of the two actions. Importing this skips the tests if nav2_msgs is missing."""

import os

import pytest
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from rig import DEEP, poses_of

from grid_planner.ros.demo.client import stamped
from grid_planner.ros.servers.nav2 import REASON_PENDING

actions = pytest.importorskip("nav2_msgs.action")
ToPose, ThroughPoses = actions.ComputePathToPose, actions.ComputePathThroughPoses
NAMES = {ToPose: "compute_path_to_pose", ThroughPoses: "compute_path_through_poses"}


class Navigator:
    def __init__(self, rig):
        self.rig = rig
        self.clients = {
            kind: ActionClient(
                rig.node,
                kind,
                f"grid_planner/{name}",
                goal_service_qos_profile=DEEP,
                result_service_qos_profile=DEEP,
            )
            for kind, name in NAMES.items()
        }
        rig.wait(
            lambda: all(each.server_is_ready() for each in self.clients.values()), "the actions"
        )

    def send(self, *stops, **options):
        return self.finish(self.begin(*stops, **options))

    def begin(self, *stops, through=False, start=None, frame="map", planner_id="", stamp=None):
        kind = ThroughPoses if through else ToPose
        goal = kind.Goal(
            planner_id=planner_id, use_start=start is not None, start=stamped(*start or (0, 0))
        )
        poses = [stamped(*stop, frame=frame) for stop in stops]
        for pose in poses:
            pose.header.stamp = stamp or pose.header.stamp
        if not through:
            goal.goal = poses.pop()
            if poses:
                goal.viapoints = poses
        elif isinstance(goal.goals, list):
            goal.goals = poses
        else:
            goal.goals.header.frame_id = frame
            goal.goals.goals = [stamped(*stop, frame="") for stop in stops]
        return self.clients[kind].send_goal_async(goal)

    def result(self, handle):
        return self.finish(handle.get_result_async())

    def path(self, *stops, **options):
        response = self.result(self.send(*stops, **options))
        assert response.status == GoalStatus.STATUS_SUCCEEDED
        assert getattr(response.result, "error_code", 0) == 0
        assert getattr(response.result, "last_reached_index", -1) == -1
        assert response.result.planning_time.sec or response.result.planning_time.nanosec
        return poses_of(response.result.path)

    def fails(self, code, text, *stops, **options):
        response = self.result(self.send(*stops, **options))
        assert response.status == GoalStatus.STATUS_ABORTED
        assert not response.result.path.poses
        if os.environ.get("GRID_PLANNER_NAV2", os.environ.get("ROS_DISTRO")) != "humble":
            assert response.result.error_code == code
            if response.result.error_msg == REASON_PENDING:  # The machine is busy.
                self.rig.logged(text)
            else:
                assert text in response.result.error_msg

    def finish(self, future):
        self.rig.wait(future.done, "the action server")
        return future.result()

"""A robot with a lidar, in a world of boxes that its map need not show."""

import math

import numpy as np
from lidar import ranges
from nav_msgs.msg import Odometry
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from grid_planner.ros.support.convert import to_pose

ANGLES = -math.pi + np.arange(720) * math.tau / 720


def scan_message(metres, header, range_max=12.0):
    return LaserScan(
        header=header,
        angle_min=float(ANGLES[0]),
        angle_max=float(ANGLES[-1]),
        angle_increment=math.tau / 720,
        range_min=0.1,
        range_max=range_max,
        ranges=np.asarray(metres, float).tolist(),
    )


class Scanner:
    """Sends odometry and a best-effort scan 20 times a second, until `timer` is cancelled."""

    def __init__(self, rig, boxes, pose, range_max=12.0):
        self.boxes, self.pose, self.frame = list(boxes), pose, "base_link"
        self.sends_odometry = self.sends_scans = True
        self._rig, self._range_max = rig, range_max
        self.odometry = rig.publisher(Odometry, "odom")
        self.scans = rig.publisher(LaserScan, "scan", qos_profile_sensor_data)
        self.timer = rig.node.create_timer(0.05, self.send)

    def send(self, error=(0, 0, 0), noise=0):
        stamp = self._rig.node.get_clock().now().to_msg()
        if self.sends_odometry:
            self.send_pose(np.add(self.pose, error), stamp)
        if self.sends_scans:
            self.send_scan(self.pose, stamp, noise)

    def send_pose(self, pose, stamp):
        message = Odometry(header=Header(frame_id="map", stamp=stamp))
        message.pose.pose = to_pose(*pose)
        self.odometry.publish(message)

    def send_scan(self, pose, stamp, noise=0):
        metres = ranges(self.boxes, *pose[:2], pose[2] + ANGLES, self._range_max) + noise
        header = Header(frame_id=self.frame, stamp=stamp)
        self.scans.publish(scan_message(metres, header, self._range_max))

"""The demo's map and robot as a node. Walls are edited here, so never on a real robot's map."""

import sys
import time

import numpy as np
from geometry_msgs.msg import PointStamped, PoseWithCovarianceStamped, TransformStamped, Vector3
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rclpy.parameter import Parameter
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from grid_planner.errors import InputError
from grid_planner.grid import Grid
from grid_planner.lidar import scatter_crates
from grid_planner.ros.controls.sandbox import SandboxControls
from grid_planner.ros.outputs.sandbox_lidar import SandboxLidar
from grid_planner.ros.support import convert
from grid_planner.ros.support.parameter_names import check_names
from grid_planner.ros.support.parameters import Parameters
from grid_planner.ros.support.running import SteadyNode, run
from grid_planner.ros.support.topics import LATCHED
from grid_planner.sandbox import Robot, SandboxOptions, Vehicle, make_map, toggle_crate, toggle_wall

try:
    import tf2_ros
except ImportError:
    tf2_ros = None

FRAME, ROBOT_FRAME = "map", "base_link"
TICK = 0.04  # Seconds.
KEEP_THE_MAP = "speed", "brush_radius", "brush", "lidar_range"  # Other options start over.


class SandboxNode(SteadyNode):
    def __init__(self) -> None:
        super().__init__("sandbox")
        check_names(sys.argv, self.get_fully_qualified_name(), SandboxOptions.options())
        self._maps = self.create_publisher(OccupancyGrid, "map", LATCHED)
        self._odometry = self.create_publisher(Odometry, "odom", 1)
        self._tf = tf2_ros and tf2_ros.TransformBroadcaster(self)
        self._options = Parameters(self, SandboxOptions, self._configure)
        self._controls = SandboxControls(self, self._options, FRAME, self._publish_map)
        self._lidar = SandboxLidar(self, FRAME)
        self._load(self._options.values)
        self.create_subscription(Path, "plan", self._on_plan, 1)
        self.create_subscription(PoseWithCovarianceStamped, "initialpose", self._on_estimate, 5)
        self.create_subscription(PointStamped, "clicked_point", self._on_click, 20)
        self.create_service(Trigger, "~/new_map", self._new_map)
        self.create_service(Trigger, "~/undo_edits", self._undo_edits)
        self._ticked = time.monotonic()
        self.every(TICK, self._tick)

    def _configure(self, options: SandboxOptions, names: set[str]) -> None:
        old = self._options.values
        if options.changed(**{name: getattr(old, name) for name in KEEP_THE_MAP}) != old:
            self._load(options)

    def _load(self, options: SandboxOptions) -> None:
        made = make_map(options)
        if made.warning:
            self.get_logger().warning(made.warning)
        self._original = made.grid
        kind = Vehicle if options.keeps_heading else Robot
        self._robot = kind(*made.grid.centres(made.start or (0, 0)).tolist())
        self._scattered = scatter_crates(
            made.grid, options.crates, options.seed, self._robot.pose[:2]
        )
        self._publish_pose()
        self._restore()

    def _restore(self) -> None:
        original = self._original
        self._grid = Grid(original.data.copy(), original.resolution, original.origin)
        self._crates = self._scattered
        self._lidar.start_over()
        self._publish_map()

    def _publish_map(self) -> None:
        self._maps.publish(convert.from_grid(self._header(), self._grid))
        self._controls.set_map(self._grid)
        self._lidar.set_world(self._grid, self._crates)

    def _new_map(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        seed = self._options.values.seed + 1
        result = self.set_parameters([Parameter("seed", value=seed)])[0]
        response.success, response.message = result.successful, result.reason or f"seed {seed}"
        return response

    def _undo_edits(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._restore()
        response.success, response.message = True, "the map is as it was made"
        return response

    def _on_click(self, message: PointStamped) -> None:
        try:
            self._check_frame(message.header)
            position = message.point.x, message.point.y
            options = self._options.values
            if options.brush == "crate":
                self._crates = toggle_crate(
                    self._grid, self._crates, position, options.brush_radius
                )
                self._lidar.set_world(self._grid, self._crates)
            else:
                toggle_wall(self._grid, position, options.brush_radius)
                self._publish_map()
        except InputError as error:
            self.get_logger().error(f"click refused: {error}")

    def _on_estimate(self, message: PoseWithCovarianceStamped) -> None:
        try:
            self._check_frame(message.header)
            convert.check_finite("pose", message.pose.pose)
            self._robot.put_down(*convert.planar(message.pose.pose))
            self._publish_pose()
        except InputError as error:
            self.get_logger().error(f"2D Pose Estimate refused: {error}")

    def _on_plan(self, message: Path) -> None:
        poses = np.array([convert.planar(each.pose) for each in message.poses]).reshape(-1, 3)
        self._robot.follow(poses, lag=self._options.values.speed * 0.5)

    def _tick(self) -> None:
        before, self._ticked = self._ticked, time.monotonic()
        self._robot.drive(self._options.values.speed * min(self._ticked - before, 2 * TICK))
        on_robot = Header(frame_id=ROBOT_FRAME, stamp=self._publish_pose().stamp)
        self._lidar.tick(on_robot, self._robot.pose, self._options.values.lidar_range)
        self._controls.tick()

    def _publish_pose(self) -> Header:
        message = Odometry(header=self._header(), child_frame_id=ROBOT_FRAME)
        message.pose.pose = pose = convert.to_pose(*self._robot.pose)
        self._odometry.publish(message)
        if self._tf:
            transform = TransformStamped(header=message.header, child_frame_id=ROBOT_FRAME)
            transform.transform.translation = Vector3(x=pose.position.x, y=pose.position.y)
            transform.transform.rotation = pose.orientation
            self._tf.sendTransform(transform)
        return message.header

    def _header(self) -> Header:
        return convert.header_now(self, FRAME)

    def _check_frame(self, header: Header) -> None:
        frame = convert.frame_name(header.frame_id)
        if frame not in ("", FRAME):
            raise InputError(f"it is in '{frame}'; set RViz's fixed frame to '{FRAME}'")


def main() -> int:
    return run(SandboxNode)


if __name__ == "__main__":
    sys.exit(main())

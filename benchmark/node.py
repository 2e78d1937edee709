"""The node in another process, over DDS."""

import gc
import os
import re
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped, TransformStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from nav_msgs.msg import Path as PathMessage
from nav_msgs.srv import GetPlan
from rclpy.action import ActionClient
from rclpy.qos import qos_profile_sensor_data
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from benchmark import maps
from benchmark.drive import boxes_near
from benchmark.measure import figure, once, per_query, print_table
from benchmark.peers import pyastar
from grid_planner import Planner
from grid_planner.ros.demo.client import Client, stamped
from grid_planner.ros.support import convert
from grid_planner.ros.support.topics import LATCHED

GENERATED = Path(sys.prefix) / "interfaces" / "nav2_jazzy" / "python"


class Bench(Client):
    def __init__(self, log):
        super().__init__("benchmark", log)
        began = time.perf_counter()
        self.planner = self.start("planner_node")
        self.maps = self.node.create_publisher(OccupancyGrid, "map", LATCHED)
        self.goals = self.node.create_publisher(PoseStamped, "goal_pose", 1)
        self.odometry = self.node.create_publisher(Odometry, "odom", 1)
        self.scans = self.node.create_publisher(LaserScan, "scan", qos_profile_sensor_data)
        self.paths = self.collect(PathMessage, "plan", raw=True)
        self.wait(self.goals.get_subscription_count, "the planner")
        self.start_up = (time.perf_counter() - began) * 1000

    def place_robot(self, *pose, stamp=None):
        message = Odometry(header=Header(frame_id="map", stamp=stamp or Time()))
        message.pose.pose = convert.to_pose(*pose)
        self.odometry.publish(message)

    def goal_to_path(self, start, goal):
        self.call(Trigger, "grid_planner/cancel")
        self.place_robot(*start)
        self.idle(0.02)
        self.paths.clear()
        message = stamped(*goal)
        milliseconds = once(
            lambda: (self.goals.publish(message), self.wait(lambda: self.paths, "a path"))
        )
        assert len(self.paths[0]) > 1000, "the path is empty"
        return milliseconds

    def finish(self, future):
        self.wait(future.done, "the action server")
        return future.result()

    def process(self, name):
        return Path(f"/proc/{self.planner.pid}/{name}").read_text()

    def peak_memory(self):
        """Resident megabytes, since the start."""
        return int(re.search(r"VmHWM:\s+(\d+)", self.process("status"))[1]) / 1000

    def cpu_share(self, seconds, step, period=0.01):
        """Percent of one core, while `step` is called again and again."""

        def used():
            return sum(map(int, self.process("stat").split()[13:15])) / os.sysconf("SC_CLK_TCK")

        before, timer = used(), self.node.create_timer(period, step)
        self.idle(seconds)
        timer.cancel()
        return 100 * (used() - before) / seconds


def map_message(grid):
    return convert.from_grid(Header(frame_id="map"), grid)


def points_of(path):
    """The (x, y) of a Path, which may still be bytes."""
    if isinstance(path, bytes):
        path = deserialize_message(path, PathMessage)
    return np.array([convert.planar(each.pose)[:2] for each in path.poses])


def action_sender(bench):
    """A function that sends ComputePathToPose a goal, and returns its handle once it is taken."""
    from nav2_msgs.action import ComputePathToPose

    client = ActionClient(bench.node, ComputePathToPose, "grid_planner/compute_path_to_pose")
    bench.wait(client.server_is_ready, "the action server")

    def send(start, goal, algorithm=""):
        request = ComputePathToPose.Goal(
            start=stamped(*start), goal=stamped(*goal), use_start=True, planner_id=algorithm
        )
        return bench.finish(client.send_goal_async(request))

    return send


def find_nav2_msgs():
    """Whether it is there, for this process and the node. The tests' own build will do."""
    if not find_spec("nav2_msgs") and GENERATED.is_dir():
        sys.path.append(str(GENERATED))
        os.environ["PYTHONPATH"] = os.pathsep.join(
            filter(None, [str(GENERATED), os.environ.get("PYTHONPATH")])
        )
    return find_spec("nav2_msgs") is not None


def run(suite):
    find_nav2_msgs()
    case = suite.warehouse
    gc.freeze()  # The client's own pauses are not the node's.
    with open(os.devnull, "w") as log, Bench(log) as bench:
        print_table(
            f"The node on {case.name}, default settings",
            ["work", "figure", "against", "target"],
            rows(bench, case),
        )


def rows(bench, case):
    yield "start-up", f"{figure(bench.start_up)} ms", "", ""
    queries = case.grid.centres(case.queries)
    bench.maps.publish(map_message(case.grid))
    bench.idle(5)  # For the tables.
    peer = per_query(pyastar(Planner(case.grid)), case.queries)
    ours = min(np.mean([bench.goal_to_path(*query) for query in queries]) for _ in range(3))
    yield (
        "goal published to Path received",
        f"{figure(ours)} ms",
        f"**{figure(peer / ours)}×** pyastar2d's search",
        "8×",
    )
    requests = [
        (GetPlan.Request(start=stamped(*start), goal=stamped(*goal)),) for start, goal in queries
    ]
    ours = per_query(
        lambda request: bench.call(GetPlan, "grid_planner/get_plan", request), requests, 1
    )
    yield (
        "`~/get_plan`, with the client's own decoding",
        f"{figure(ours)} ms",
        f"{figure(peer / ours)}×",
        "",
    )
    yield "peak memory, with tables", f"**{figure(bench.peak_memory())} MB**", "", "250 MB"
    drive(bench, case.grid, queries[:4])
    yield "peak memory, after four drives", f"**{figure(bench.peak_memory())} MB**", "", "250 MB"

    bench.call(Trigger, "grid_planner/cancel")
    inputs, send_tf = "odometry", lambda: None
    if find_spec("tf2_ros"):
        from tf2_msgs.msg import TFMessage

        inputs, tf = "odometry and TF", bench.node.create_publisher(TFMessage, "tf", 100)

        def send_tf():
            header = Header(frame_id="map", stamp=bench.node.get_clock().now().to_msg())
            tf.publish(
                TFMessage(transforms=[TransformStamped(header=header, child_frame_id="base_link")])
            )

    share = bench.cpu_share(10, lambda: (bench.place_robot(*queries[0][0]), send_tf()))
    yield f"CPU while idle beside 100 Hz {inputs}", f"{figure(share)} %", "", ""
    if find_spec("nav2_msgs"):
        yield from action_rows(bench, queries, peer)

    def open_a_wall():
        """Which puts the tables out of date."""
        message.data[next(walls)] = 0
        bench.maps.publish(message)

    message = map_message(case.grid)
    walls = iter(np.flatnonzero(case.grid.data == 100)[::-20].tolist())
    bench.maps.publish(message)
    bench.idle(2)
    share = bench.cpu_share(30, open_a_wall, 1.0)
    yield "CPU while the map changes every second", f"{figure(share)} %", "", ""


def drive(bench, grid, queries):
    """Follow each path for 15 s, while boxes move about the robot."""
    # With a gap in the walls, tables are built anew among the boxes, and each move outdates them.
    grid = grid.copy()
    grid.data[grid.height // 2 :][:20] = 0
    rng, planner = np.random.default_rng(0), Planner(grid)
    for start, goal in queries:
        bench.goal_to_path(start, goal)
        for x, y, _ in planner.plan(start, goal).poses[:300:10]:
            changed = grid.copy()
            for column, row, values in boxes_near(rng, grid, (x, y)):
                changed.data[row : row + len(values), column : column + len(values)] = values
            bench.maps.publish(map_message(changed))
            bench.place_robot(x, y)
            bench.idle(0.5)


def action_rows(bench, queries, peer):
    send = action_sender(bench)
    ours = per_query(lambda *query: bench.finish(send(*query).get_result_async()), queries, 1)
    yield (
        "the action, with the client's own decoding",
        f"{figure(ours)} ms",
        f"{figure(peer / ours)}×",
        "",
    )

    grids = [maps.boxes(4000, seed) for seed in range(2)]
    messages = [serialize_message(map_message(grid)) for grid in grids]
    far = grids[0].centres(
        max(maps.pairs(grids[0], 20, 0), key=lambda pair: np.hypot(*np.subtract(*pair)))
    )
    for name, turns, load in (
        ("the first 4000×4000 map", 1, lambda turn: bench.maps.publish(messages[0])),
        ("ten more such maps", 10, lambda turn: bench.maps.publish(messages[1 - turn % 2])),
        ("long searches on one", 6, lambda turn: send(*far, "theta_star")),
    ):
        delays = []
        for turn in range(turns):
            load(turn)
            for _ in range(20):
                delays.append(once(lambda: send((0.5, 0.5), (1.0, 0.8))))
                bench.idle(0.02)
            bench.idle(0.5)
        text = f"{figure(np.median(delays))} ms, at worst **{figure(max(delays))} ms**"
        yield f"acknowledging a goal during {name}", text, "", "20 ms"

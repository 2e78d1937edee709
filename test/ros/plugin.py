"""The Nav2 plugin's end of the exchange, written from docs/nav2.md."""

import array
import json
import math
from itertools import count

import numpy as np
from std_msgs.msg import Float64MultiArray, MultiArrayDimension, UInt8MultiArray

from grid_planner.ros.support.topics import LATCHED


def square(half):
    return [[half, half], [-half, half], [-half, -half], [half, -half]]


class Plugin:
    """`costs[row, column]` is the costmap, on Nav2's scale, and may be edited between requests."""

    def __init__(self, rig, width=40, height=30, resolution=0.1, origin=(0, 0)):
        self.rig, self.costs = rig, np.zeros((height, width), np.uint8)
        self.fields = {"version": 1, "frame": "map", "resolution": resolution, "origin": origin}
        self.fields |= {"settings": {}, "footprint": square(0.04)}
        self.id, self._ids, self._sent = "", count(7), None
        self.answers = rig.collect(Float64MultiArray, "grid_planner/plugin/answer", LATCHED)
        self._requests = rig.node.create_publisher(
            UInt8MultiArray, "grid_planner/plugin/request", LATCHED
        )

    def publish(self, label, data=b""):
        message = UInt8MultiArray(data=array.array("B", data))
        message.layout.dim = [] if label is None else [MultiArrayDimension(label=label)]
        self._requests.publish(message)
        self.repeat = lambda: self._requests.publish(message)

    def send(self, *stops, whole=False, **fields):
        """Ask for a path through these (x, y) or (x, y, yaw). Each changed row is a window."""
        height, width = self.costs.shape
        windows, base = [[0, 0, width, height]], ""
        if not whole and self._sent is not None:
            windows, base = [], self.id
            for row, changed in enumerate(self.costs != self._sent):
                if (columns := np.flatnonzero(changed).tolist()) != []:
                    windows.append([columns[0], row, columns[-1] - columns[0] + 1, 1])
        data = b"".join(self.costs[y : y + h, x : x + w].tobytes() for x, y, w, h in windows)
        self.id, self._sent = str(next(self._ids)), self.costs.copy()
        poses = [(*stop, 0)[:3] for stop in stops]
        request = {
            "id": self.id,
            "base": base,
            "size": [width, height],
            "windows": windows,
            "poses": [[x, y, 0, 0, math.sin(a / 2), math.cos(a / 2)] for x, y, a in poses],
        }
        self.publish(json.dumps(self.fields | request | fields), data)

    def close(self):
        self.publish(json.dumps({"version": 1, "close": self.id}))

    def codes(self, request=None):
        labels = ([dim.label for dim in each.layout.dim] for each in self.answers)
        return [code for name, code, _ in labels if name == (request or self.id)]

    def answer(self):
        """The code, the reason and the poses."""
        self.rig.wait(lambda: set(self.codes()) - {"working"}, "the node's answer")
        name, code, reason = (dim.label for dim in self.answers[-1].layout.dim)
        assert name == self.id
        return code, reason, np.reshape(self.answers[-1].data, (-1, 3))

    def ask(self, *stops, **fields):
        self.send(*stops, **fields)
        return self.answer()

    def path(self, *stops, **fields):
        code, reason, poses = self.ask(*stops, **fields)
        assert (code, reason) == ("ok", "")
        return poses

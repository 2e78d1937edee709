"""The messages of the Nav2 plugin, as docs/nav2.md describes them.

They are std_msgs arrays, so no interface package has to be built, and neither cells nor poses
become Python objects.
"""

import array
import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from geometry_msgs.msg import Pose, Quaternion
from std_msgs.msg import Float64MultiArray, MultiArrayDimension, UInt8MultiArray

from grid_planner.costmap.model import AS_PUBLISHED
from grid_planner.errors import InputError
from grid_planner.grid import Floats, Grid, Planar, check_pose, check_size
from grid_planner.ros.support import convert
from grid_planner.tracking.map_store import Patch

VERSION = 1


@dataclass(frozen=True, eq=False)
class PluginRequest:
    """A request with all that it is to be planned on.

    Attributes:
        base: The id of the request whose costmap `patches` change. If it is empty, `whole` is set.
        poses: The start, any viapoints and the goal, in `frame`.
        settings: The parameters under the plugin's name in Nav2's file.
        footprint: Corners in metres, in the robot's frame.
    """

    base: str
    frame: str
    whole: Grid | None
    patches: list[Patch]
    poses: list[Planar]
    settings: dict[str, Any]
    footprint: list[list[float]]


def read_fields(message: UInt8MultiArray) -> dict[str, Any]:
    """The JSON object in a message's label. Raises `InputError`."""
    try:
        fields = json.loads(message.layout.dim[0].label, strict=False)
    except (IndexError, ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise InputError("its first label is not a JSON object")
    return fields


def read_request(fields: dict[str, Any], costs: "array.array[int]") -> PluginRequest:
    """Raises `InputError`."""
    if fields.get("version") != VERSION:
        raise InputError(
            f"the plugin speaks version {fields.get('version')} and the node version {VERSION}; "
            "build both from the same source"
        )
    try:
        return _read_request(fields, costs)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"the plugin's request is malformed: {error!r}") from None


def answer(
    request: str, code: str, reason: str = "", poses: Floats | None = None
) -> Float64MultiArray:
    """The answer to the request with this id. `poses` is N×3 (x, y, yaw)."""
    message = Float64MultiArray()
    message.layout.dim = [MultiArrayDimension(label=label) for label in (request, code, reason)]
    if poses is not None:
        message.data = array.array("d", poses.tobytes())
    return message


def _read_request(fields: dict[str, Any], costs: "array.array[int]") -> PluginRequest:
    width, height = map(int, fields["size"])
    check_size(width, height)
    windows = [tuple(map(int, window)) for window in fields["windows"]]
    for column, row, across, up in windows:
        if not (0 <= column < column + across <= width and 0 <= row < row + up <= height):
            raise InputError(f"a window reaches outside the {width}×{height} costmap")
    if (cells := sum(across * up for _, _, across, up in windows)) != len(costs):
        raise InputError(f"the windows need {cells} costs, not {len(costs)}")

    values = np.frombuffer(costs.tobytes().translate(AS_PUBLISHED.tobytes()), np.int8)
    patches = []
    for column, row, across, up in windows:
        patches.append(Patch(column, row, values[: across * up].reshape(up, across)))
        values = values[across * up :]
    base, whole = str(fields["base"]), None
    if not base:
        if windows != [(0, 0, width, height)]:
            raise InputError("a request with no base must hold the whole costmap")
        whole = Grid(patches.pop().values, fields["resolution"], fields["origin"], binary=False)

    if len(fields["poses"]) < 2:
        raise InputError("a request needs a start and a goal")
    names = ["start", *["waypoint"] * (len(fields["poses"]) - 2), "goal"]
    poses = [_pose(name, *pose) for name, pose in zip(names, fields["poses"], strict=True)]
    frame = convert.frame_name(str(fields["frame"])) or "map"
    return PluginRequest(
        base, frame, whole, patches, poses, dict(fields["settings"]), fields["footprint"]
    )


def _pose(name: str, x: float, y: float, *quaternion: float) -> Planar:
    turn = Quaternion(**dict(zip("xyzw", map(float, quaternion), strict=True)))
    x, y, yaw = check_pose(name, (x, y, convert.planar(Pose(orientation=turn))[2]))
    return x, y, yaw

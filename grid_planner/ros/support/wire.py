"""Large messages, serialized from numpy. One Python object per point costs more than the search.

The format is CDR: after a 4-byte prefix, each number is aligned to its own size.
"""

import struct
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion
from nav_msgs.msg import Path
from numpy.typing import NDArray
from rclpy.serialization import serialize_message
from std_msgs.msg import Header
from visualization_msgs.msg import Marker, MarkerArray

from grid_planner.grid import Floats

LITTLE_ENDIAN = b"\0\1\0\0"
PLACEHOLDER = Point(x=-1.2345e301, y=5.4321e-301, z=-9.8765e299)
PLACEHOLDER_BYTES = struct.pack("=I3dI", 1, PLACEHOLDER.x, PLACEHOLDER.y, PLACEHOLDER.z, 0)


def path_bytes(header: Header, poses: Floats) -> bytes:
    """A nav_msgs/Path of N×3 (x, y, yaw), with the header on every pose."""
    frame = header.frame_id.encode() + b"\0"
    head = struct.pack("<iII", header.stamp.sec, header.stamp.nanosec, len(frame)) + frame
    start = _aligned(head, 4) + struct.pack("<I", len(poses))
    if not len(poses):
        return LITTLE_ENDIAN + start
    # A pose ends on a multiple of 8, so only the first one's padding differs.
    padded = np.frombuffer(_aligned(head, 8), "<f8")
    rows = np.zeros((len(poses), len(padded) + 7), "<f8")
    rows.view("<u8")[:, :-7] = padded.view("<u8")
    rows[:, -7:-5] = poses[:, :2]
    rows[:, -2], rows[:, -1] = np.sin(poses[:, 2] / 2), np.cos(poses[:, 2] / 2)
    return b"".join([LITTLE_ENDIAN, _aligned(start + head, 8), rows.ravel()[len(padded) :].data])


def path_message(header: Header, poses: Floats) -> Path:
    """The same as objects, for services and actions, which take no bytes."""
    x, y, yaw = poses.T
    points = _messages(Point, x=x.tolist(), y=y.tolist())
    turns = _messages(Quaternion, z=np.sin(yaw / 2).tolist(), w=np.cos(yaw / 2).tolist())
    bare = _messages(Pose, position=points, orientation=turns)
    return Path(header=header, poses=_messages(PoseStamped, header=[header] * len(bare), pose=bare))


def _messages(kind: Any, **columns: list[Any]) -> list[Any]:
    """One message per row. Filling the slots is ten times faster than calling the constructor."""
    default = kind()
    messages = [object.__new__(kind) for _ in next(iter(columns.values()))]
    for slot in kind.__slots__:
        fill = getattr(kind, slot).__set__
        values = columns.get(slot.removeprefix("_"), repeat(getattr(default, slot)))
        for message, value in zip(messages, values, strict=False):
            fill(message, value)
    return messages


@dataclass(frozen=True)
class Shape:
    """A marker, with its points (N×3) and their colours (N×4) held apart as arrays."""

    marker: Marker
    points: Floats | None = None
    colours: NDArray[np.float32] | None = None


def marker_bytes(shapes: Iterable[Shape]) -> bytes:
    """A MarkerArray: rclpy writes the markers, and the arrays replace a placeholder in each."""
    markers, arrays = [], []
    for shape in shapes:
        markers.append(shape.marker)
        if shape.points is not None and len(shape.points):
            shape.marker.points = [PLACEHOLDER]
            # Points and colours are multiples of 8 bytes long, so what follows stays aligned.
            colours = np.empty((0, 4)) if shape.colours is None else shape.colours
            arrays.append(_sequence(shape.points, np.float64) + _sequence(colours, np.float32))
    pieces = serialize_message(MarkerArray(markers=markers)).split(PLACEHOLDER_BYTES)
    return b"".join(part for pair in zip(pieces, [*arrays, b""], strict=True) for part in pair)


def _sequence(rows: NDArray[np.floating], dtype: type) -> bytes:
    return struct.pack("=I", len(rows)) + rows.astype(dtype, copy=False).tobytes()


def _aligned(data: bytes, size: int) -> bytes:
    return data + bytes(-len(data) % size)

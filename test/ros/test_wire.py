"""The bytes that we write are what rclpy reads."""

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from hypothesis import given
from hypothesis import strategies as st
from nav_msgs.msg import Path
from rclpy.serialization import deserialize_message, serialize_message
from rig import poses_of
from std_msgs.msg import Header
from visualization_msgs.msg import Marker, MarkerArray

from grid_planner.ros.support import wire

names = st.text("abcdé_/", max_size=17)


@given(frame=names, count=st.integers(0, 5), seconds=st.integers(-(2**31), 2**31 - 1))
def test_path(frame, count, seconds):
    header = Header(frame_id=frame, stamp=Time(sec=seconds, nanosec=999_999_999))
    poses = np.random.default_rng(count).uniform(-3, 3, (count, 3))
    path = deserialize_message(wire.path_bytes(header, poses), Path)
    assert [path.header] + [each.header for each in path.poses] == [header] * (count + 1)
    assert poses_of(path) == pytest.approx(poses)
    assert deserialize_message(serialize_message(wire.path_message(header, poses)), Path) == path


@given(st.lists(st.tuples(names, st.integers(0, 3), st.booleans()), max_size=4))
def test_markers(layers):
    rng = np.random.default_rng(0)
    shapes = [
        wire.Shape(
            Marker(ns=name, text=name * 2),
            rng.random((count, 3)),
            rng.random((count, 4), np.float32) if coloured else None,
        )
        for name, count, coloured in layers
    ]
    markers = deserialize_message(wire.marker_bytes(shapes), MarkerArray).markers
    for marker, shape in zip(markers, shapes, strict=True):
        assert (marker.ns, marker.text) == (shape.marker.ns, shape.marker.text)
        assert [[p.x, p.y, p.z] for p in marker.points] == shape.points.tolist()
        colours = [] if shape.colours is None else shape.colours.tolist()
        assert [[c.r, c.g, c.b, c.a] for c in marker.colors] == colours

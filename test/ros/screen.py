"""What RViz would do with the nodes' messages: its client for controls, and the place of a text."""

import numpy as np
from rig import points_of
from visualization_msgs.msg import InteractiveMarkerFeedback as Feedback
from visualization_msgs.msg import InteractiveMarkerUpdate, Marker
from visualization_msgs.srv import GetInteractiveMarkers

from grid_planner.ros.outputs.drawing import font


class Controls:
    """A node's interactive markers, kept up to date as RViz keeps them."""

    def __init__(self, rig, node="grid_planner"):
        self._rig, self._prefix = rig, f"{node}/controls"
        self._updates = rig.collect(InteractiveMarkerUpdate, f"{self._prefix}/update", 100)
        self._feedback = rig.publisher(Feedback, f"{self._prefix}/feedback", 100)
        rig.wait(lambda: rig.node.count_publishers(f"{self._prefix}/update"), "the controls")
        self.connect()

    def connect(self):
        answer = self._rig.call(GetInteractiveMarkers, f"{self._prefix}/get_interactive_markers")
        self._markers = {each.name: each for each in answer.markers}
        self._sequence = answer.sequence_number

    @property
    def markers(self):
        while self._updates:
            update = self._updates.pop(0)
            if update.seq_num > self._sequence:
                assert (update.seq_num, update.type) == (self._sequence + 1, update.UPDATE)
                self._sequence += 1
                self._markers |= {each.name: each for each in update.markers}
                for name in update.erases:
                    del self._markers[name]
        return self._markers

    def active(self):
        """The names of those that take clicks."""
        return {name for name, each in self.markers.items() if each.controls[0].interaction_mode}

    def shows(self, name, text):
        def texts():
            return [part.text for part in self.markers[name].controls[0].markers]

        self._rig.wait(lambda: name in self.markers and text in texts(), f"{text!r} on {name}")

    def press(self, name):
        self._rig.wait(lambda: name in self.markers, name)
        for event in (Feedback.MOUSE_DOWN, Feedback.BUTTON_CLICK, Feedback.MOUSE_UP):
            self.send(name, event)

    def choose(self, name, title):
        self._rig.wait(lambda: name in self.markers, name)
        (entry,) = (each for each in self.markers[name].menu_entries if each.title[4:] == title)
        self.send(name, Feedback.MENU_SELECT, entry.id)
        self.shows(name, title)
        ticked = [each.title for each in self.markers[name].menu_entries if "[x]" in each.title]
        assert ticked == [f"[x] {title}"]

    def send(self, name, event, entry=0):
        self._feedback.publish(Feedback(marker_name=name, event_type=event, menu_entry_id=entry))

    def parts(self):
        """Each plain marker, with the place of the control that holds it."""
        for each in self.markers.values():
            for part in each.controls[0].markers:
                yield part, (each.pose.position.x, each.pose.position.y)


def box_of(marker, offset=(0, 0)):
    """The lowest and the highest corner of a marker that is not turned, in metres."""
    if marker.type == Marker.TEXT_VIEW_FACING:
        half = np.array([font.width(marker.text), marker.text.count("\n") + 1]) * marker.scale.z / 2
        points = np.array([-half, half])
    else:
        points = points_of(marker)
    points = points + offset + (marker.pose.position.x, marker.pose.position.y)
    return np.array([points.min(axis=0), points.max(axis=0)])


def overlap(first, second):
    return bool((np.minimum(first[1], second[1]) - np.maximum(first[0], second[0]) > 1e-9).all())

"""The kinds of control, and how each looks as an interactive marker."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import InteractiveMarker, InteractiveMarkerControl, Marker, MenuEntry

from grid_planner.render import palette
from grid_planner.ros.outputs.drawing import font, shapes
from grid_planner.ros.outputs.drawing.layout import COLUMN, Layout
from grid_planner.ros.outputs.drawing.pen import CENTRE, Pen
from grid_planner.ros.support.convert import to_pose
from grid_planner.ros.support.wire import Shape

HEIGHT, GAP, TEXT, SMALL_TEXT = 30, 5, 17, 16  # Pixels.
BUTTON, MAIN_BUTTON, MENU = (205, 221, 238), (0, 104, 165), palette.PAPER


@dataclass(frozen=True)
class Label:
    """A heading or a note."""

    name: str
    text: str

    @property
    def lines(self) -> str:
        return font.wrap(self.text, COLUMN / SMALL_TEXT, 4)


@dataclass(frozen=True)
class Button:
    """One that is `idle` is drawn faintly, since a press would find nothing to do."""

    name: str
    text: str
    press: Callable[[], None] = field(compare=False)
    idle: bool = False
    is_main: bool = False


@dataclass(frozen=True)
class Menu:
    """Sets the parameter `name`, which now has `value`. `choices` gives each value's title.

    A `remark` is shown beside the value.
    """

    name: str
    text: str
    value: Any
    choices: Mapping[Any, str]
    remark: str = ""


Widget = Label | Button | Menu
Rows = Sequence[Sequence[Widget]]


@dataclass(frozen=True)
class Placed:
    """A widget with the centre and the width of its box, in pixels of the layout's column."""

    widget: Widget
    centre: tuple[float, float]
    width: float
    layout: Layout
    frame: str

    def marker(self) -> InteractiveMarker:
        widget, pen = self.widget, Pen("", self.layout)  # With no frame, parts follow their marker.
        x, y = self.layout.in_column(self.centre)
        marker = InteractiveMarker(
            header=Header(frame_id=self.frame),
            name=widget.name,
            pose=to_pose(x, y),
            scale=HEIGHT * pen.pixel,
        )
        control = InteractiveMarkerControl(name=widget.name, always_visible=True)
        if isinstance(widget, Label):
            at = -self.width / 2 * pen.pixel, -GAP * pen.pixel  # Nearer to what it heads.
            pen.text("", at, widget.lines, SMALL_TEXT, palette.MUTED)
        elif isinstance(widget, Button):
            control.interaction_mode = InteractiveMarkerControl.BUTTON
            self._draw_button(pen, widget)
        else:
            control.interaction_mode = InteractiveMarkerControl.MENU
            self._draw_menu(pen, widget)
            marker.menu_entries = [
                MenuEntry(id=number, title=f"[{'x' if value == widget.value else ' '}] {title}")
                for number, (value, title) in enumerate(widget.choices.items(), 1)
            ]
        control.markers = [_whole(shape) for shape in pen.drawn]
        marker.controls = [control]
        return marker

    def _draw_button(self, pen: Pen, button: Button) -> None:
        face, ink = (MAIN_BUTTON, palette.PAPER) if button.is_main else (BUTTON, palette.INK)
        if button.idle:
            face, ink = palette.COSTLY, palette.MUTED
        pen.fill("", "panel", shapes.rounded(self.width, HEIGHT, 5) * pen.pixel, face)
        pen.text("", (0, 0), button.text, TEXT, ink, CENTRE)

    def _draw_menu(self, pen: Pen, menu: Menu) -> None:
        pixel, left, right = pen.pixel, -self.width / 2, self.width / 2
        pen.fill("", "goal", shapes.rounded(self.width, HEIGHT, 5) * pixel, palette.BAND)
        pen.fill("", "panel", shapes.rounded(self.width - 2, HEIGHT - 2, 4) * pixel, MENU)
        caret = np.array([[(-20, 3), (-15, -3), (-10, 3)]]) + np.array((right, 0))
        pen.fill("", "text", caret * pixel, palette.MUTED)
        pen.text("", ((left + 10) * pixel, 0), menu.text, TEXT, palette.MUTED)
        title = font.plain(menu.choices.get(menu.value, str(menu.value)))
        pen.text("", ((left + 100) * pixel, 0), title, TEXT)
        after = left + 107 + font.width(title) * TEXT
        pen.text("", (after * pixel, 0), menu.remark, SMALL_TEXT - 1, palette.MUTED)


def place(rows: Rows, top: float, layout: Layout, frame: str) -> Iterator[Placed]:
    """Lay rows out down the column from `top`. The widgets of a row share its width."""
    for row in rows:
        first, width = row[0], (COLUMN + GAP) / len(row) - GAP
        height = HEIGHT
        if isinstance(first, Label):
            height = SMALL_TEXT * (first.lines.count("\n") + 1) + 2 * GAP + 1
        for number, widget in enumerate(row):
            centre = number * (width + GAP) + width / 2, top + height / 2
            yield Placed(widget, centre, width, layout, frame)
        top += height + GAP


def _whole(shape: Shape) -> Marker:
    marker = shape.marker
    if shape.points is not None and shape.colours is not None:
        marker.points = [Point(x=x, y=y, z=z) for x, y, z in shape.points.tolist()]
        marker.colors = [ColorRGBA(r=r, g=g, b=b, a=a) for r, g, b, a in shape.colours.tolist()]
    return marker

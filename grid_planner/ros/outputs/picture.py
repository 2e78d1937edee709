"""One moment of `~/markers`: what it is made from, and its layers and words."""

from collections.abc import Sequence
from dataclasses import dataclass

from grid_planner.attempt import Attempt
from grid_planner.render.playback import Frame
from grid_planner.render.scene import Scene
from grid_planner.ros.outputs.drawing import captions
from grid_planner.ros.outputs.drawing.ground import Ground
from grid_planner.ros.outputs.drawing.layout import NO_MAP
from grid_planner.ros.outputs.drawing.pen import Pen
from grid_planner.ros.outputs.drawing.search import SearchLayers

SET_START = "Click 2D Pose Estimate in the toolbar, and then the map."
SET_GOAL = "Click 2D Goal Pose in the toolbar, and then the map."


@dataclass(frozen=True)
class Picture:
    """A step of an attempt, or else a caption. Equal pictures give equal markers.

    Attributes:
        is_outdated: A newer search waits for this one's replay to end.
        notice: The answer to a control, which replaces the hint for a while.
    """

    ground: Ground | None
    budget: int
    attempt: Attempt | None = None
    step: int = 0
    caption: str = ""
    comparison: Sequence[Attempt] = ()
    paused: bool = False
    has_start: bool = True
    is_outdated: bool = False
    notice: str = ""

    def without_search(self) -> bytes:
        pen = self.ground.pen() if self.ground else Pen("map", NO_MAP)
        if self.ground is None:
            status, hint = "Waiting for a map", "None has arrived on the planner's map topic."
        elif self.has_start:
            status, hint = "Set a goal", "" if self.caption else SET_GOAL
        else:
            status, hint = "Set a start", f"The robot's pose is not known. {SET_START}"
        captions.draw_header(pen, self._status(self.caption or status), self.notice or hint)
        if self.ground:
            captions.draw_legend(pen, self.ground.layers, "")
        return pen.message()

    def with_search(self, scene: Scene, frame: Frame | None) -> bytes:
        assert self.ground
        pen = self.ground.pen()
        layers = SearchLayers(pen, scene, self.ground.costmap)
        if self.comparison:
            layers.comparison(self.comparison)
            layers.marks()
            captions.draw_table(pen, self.comparison)
        else:
            shown = layers.search(frame, self.budget) | self.ground.layers
            captions.draw_legend(pen, shown, frame.figures if frame and frame.details else "")
        status, hint = self._words(scene, frame)
        failure = scene.caption if scene.path is None else ""
        captions.draw_header(pen, self._status(status), self.notice or hint, failure)
        return pen.message()

    def _words(self, scene: Scene, frame: Frame | None) -> tuple[str, str]:
        """The status line and the hint."""
        if self.comparison:
            hint = "Where paths coincide, the thinner lies on top. Restart returns to the search."
            if any(each.smoothed for each in self.comparison):
                hint += " Length and cost are before smoothing."
            return "Every algorithm, from the same start to the same goal", hint
        if frame and not frame.finished:
            hint = "Play goes on. Step closes one more cell." if self.paused else ""
            if self.is_outdated:
                hint = "The path has been planned again since. Restart shows the new search."
            return f"{scene.title}: step {frame.step} of {frame.steps}", hint
        if scene.path is None:
            return f"{scene.title} found no path", ""
        return f"{scene.title}: {scene.caption}", "; ".join(scene.notes)

    def _status(self, text: str) -> str:
        return f"{text} (paused)" if self.paused else text

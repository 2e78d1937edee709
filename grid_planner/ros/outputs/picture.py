"""One moment of `~/markers`: what it is made from, and its layers and words."""

from collections.abc import Sequence
from dataclasses import dataclass

from grid_planner.algorithms import ALGORITHMS
from grid_planner.attempt import Attempt
from grid_planner.render.playback import Frame
from grid_planner.render.scene import Scene
from grid_planner.ros.outputs.drawing import captions, comparison
from grid_planner.ros.outputs.drawing.ground import Ground
from grid_planner.ros.outputs.drawing.layout import FIGURED, Layout
from grid_planner.ros.outputs.drawing.pen import Pen
from grid_planner.ros.outputs.drawing.search import SearchLayers
from grid_planner.ros.support.options import ViewSettings

SET_START = "Click 2D Pose Estimate in the toolbar, and then where the path should start."
SET_GOAL = "Click 2D Goal Pose in the toolbar, and then where the path should end."
AGAIN = "Play shows this search again, and 2D Goal Pose sets another goal."
SLOWER = "Choose a slower Pace to watch this search, or go through it with Step and Back."


@dataclass(frozen=True)
class Picture:
    """A step of an attempt, or else a caption. Equal pictures give equal markers.

    Attributes:
        is_live: The pose is a robot's, so a user cannot set it.
        is_recorded: False while a large search is being run again to record its cells.
        is_outdated: A newer search waits for this one's replay to end.
        notice: The answer to a control, which replaces the hint for a while.
    """

    ground: Ground | None
    settings: ViewSettings
    attempt: Attempt | None = None
    step: int = 0
    caption: str = ""
    comparison: Sequence[Attempt] = ()
    paused: bool = False
    has_start: bool = True
    is_live: bool = False
    is_recorded: bool = True
    is_outdated: bool = False
    notice: str = ""

    def without_search(self) -> bytes:
        camera = self.settings.view_x, self.settings.view_y, self.settings.view_scale
        pen = self.ground.pen() if self.ground else Pen("map", Layout.without_map(*camera))
        if self.ground is None:
            status, hint = "Waiting for a map", "None has arrived on the planner's map topic."
        elif self.has_start:
            status, hint = "Set a goal", "" if self.caption else SET_GOAL
        elif self.is_live:
            status, hint = "Waiting for the robot's pose", "It must come from TF or odometry."
        else:
            status, hint = "Set a start", SET_START
        captions.draw_header(pen, self._status(self.caption or status), self.notice or hint)
        if self.ground:
            captions.draw_legend(pen, self.ground.layers, "")
        return pen.message()

    def with_search(self, scene: Scene, frame: Frame | None) -> bytes:
        assert self.ground
        pen = self.ground.pen()
        layers = SearchLayers(pen, scene, self.ground.costmap)
        if self.comparison:
            comparison.draw_paths(pen, self.comparison)
            layers.marks()
            comparison.draw_table(pen, self.comparison)
        else:
            shown = layers.search(frame, self.settings.marker_budget) | self.ground.layers
            legible = scene.costmap.grid.resolution / pen.pixel >= FIGURED
            figures = frame.figures if frame and frame.details and legible else ""
            captions.draw_legend(pen, shown, figures)
        status, hint = self._words(scene, frame)
        if not self.is_recorded:
            hint = "The search is being recorded, to draw its cells."
        failure = scene.caption if scene.path is None else ""
        captions.draw_header(pen, self._status(status), self.notice or hint, failure)
        return pen.message()

    def _words(self, scene: Scene, frame: Frame | None) -> tuple[str, str]:
        """The status line and the hint."""
        if self.comparison:
            return "Every algorithm, from the same start to the same goal", self._comparison_hint()
        if frame and not frame.finished:
            hint = "Play goes on. Step closes one more cell." if self.paused else ""
            if self.is_outdated:
                hint = "The path has been planned again since. Restart shows the new search."
            return f"{scene.title}: step {frame.step} of {frame.steps}", hint
        if scene.path is None:
            return f"{scene.title} found no path", ""
        hint = AGAIN if self.settings.replay_duration else SLOWER
        return f"{scene.title}: {scene.caption}", "; ".join(scene.notes) or hint

    def _comparison_hint(self) -> str:
        hints = ["Stripes show paths that coincide."]
        if any(each.smoothed for each in self.comparison):
            hints.append("Length and cost are before smoothing.")
        settings = [each.snapshot.settings for each in self.comparison]
        if any(each.connectivity == 4 for each in settings):
            kinds = (ALGORITHMS[each.algorithm] for each in settings)
            diagonal = (each for each in kinds if each.needs_diagonals and not each.over_poses)
            titles = " and ".join(each.title for each in diagonal)
            hints.append(f"{titles} take 8 neighbours.")
        return " ".join([*hints, "Restart returns to the search."])

    def _status(self, text: str) -> str:
        return f"{text} (paused)" if self.paused else text

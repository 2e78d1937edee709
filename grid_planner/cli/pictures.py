"""Writing `--image`."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from grid_planner.attempt import Attempt
from grid_planner.errors import printable
from grid_planner.render.playback import Playback
from grid_planner.render.player.packing import pack
from grid_planner.render.player.page import page
from grid_planner.render.scene import Scene

GIF_FRAMES = 60
GIF_SECONDS = 5


def write_image(file: Path, attempts: Sequence[Attempt], map_file: str = "") -> None:
    """Write the searches in the format that the file's suffix names."""
    if file.suffix.lower() == ".html":
        shows = [(Scene.of(attempt), attempt.trace()) for attempt in attempts]
        file.write_text(page(pack(printable(Path(map_file).name), shows)), encoding="utf-8")
    else:
        _write_picture(file, attempts)


def _write_picture(file: Path, attempts: Sequence[Attempt]) -> None:
    """The finished searches as a PNG or SVG, or a GIF in which they all expand at one rate."""
    from rich.progress import track  # Imported late, as is Pillow below, for a quick start.

    from grid_planner.render.image import Sheet, save_gif

    sheet = Sheet([Scene.of(attempt) for attempt in attempts])
    playbacks = [
        Playback(trace, panel.raster.block) if (trace := attempt.trace()) else None
        for attempt, panel in zip(attempts, sheet.panels, strict=True)
    ]
    steps = max((each.paced(GIF_FRAMES) for each in playbacks if each), key=max, default=[0])
    moving = file.suffix.lower() == ".gif"
    frames = (
        [each.frame(min(step, each.trace.steps)) if each else None for each in playbacks]
        for step in (
            track(steps, "Drawing", console=Console(stderr=True)) if moving else steps[-1:]
        )
    )
    if moving:
        images = (sheet.draw(each, moving) for each in frames)
        save_gif(file, images, min(GIF_SECONDS / len(steps), 0.5))
    elif file.suffix.lower() == ".svg":
        file.write_text(sheet.svg(next(frames)), encoding="utf-8")
    else:
        sheet.draw(next(frames)).save(file, "PNG")

"""Saving and loading a request."""

import os
import time
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import IO

from grid_planner.attempt import Attempt
from grid_planner.errors import InputError, PlanningError
from grid_planner.grid import check_pose
from grid_planner.layers import LayeredSnapshot, Layers
from grid_planner.layers.marks import Marks
from grid_planner.query import Query
from grid_planner.saved import history
from grid_planner.saved.archive import Json, reading, writing
from grid_planner.search.searcher import Guide
from grid_planner.settings import Settings
from grid_planner.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class SavedRequest:
    """A query and the snapshot that answered it.

    Attributes:
        frame: The map's.
        result: The `code` that it got then and, for a plan, `length`, `cost` and `expanded`.
    """

    snapshot: Snapshot
    query: Query
    frame: str
    result: Json
    _guide: Guide | None = field(default=None, repr=False)

    @classmethod
    def of(cls, attempt: Attempt, frame: str = "") -> "SavedRequest":
        """This copies nothing, so it can be done for every request."""
        guide = history.guide_of(attempt.plan)
        return cls(attempt.snapshot, attempt.query, frame, result_of(attempt), guide)

    def save(self, folder: Path) -> Path:
        """Write a new file, named by the time, and return its path. Raises `OSError`."""
        folder.mkdir(parents=True, exist_ok=True)
        stem = time.strftime("request-%Y%m%d-%H%M%S")
        for number in count(1):
            file = folder / (f"{stem}.zip" if number == 1 else f"{stem}-{number}.zip")
            try:
                stream = file.open("xb")
                break
            except FileExistsError:
                continue
        try:
            with stream:
                self._write(stream)
        except BaseException:
            file.unlink()
            raise
        return file

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "SavedRequest":
        """Read a file, and build again any tables that the request used.

        Raises:
            InputError: The file is missing, damaged, too large, or from a newer grid_planner.
        """
        with reading(Path(os.path.expanduser(path))) as (reader, document):
            if unknown := sorted(document["settings"].keys() - Settings.options().keys()):
                names = ", ".join(unknown)
                raise InputError(f"it has settings that this version lacks ({names}); upgrade it")
            settings = Settings(**document["settings"])
            mask, marks, previous = map(document.get, ("keepout", "marks", "previous"))
            layers = Layers(
                reader.grid(document["map"]),
                reader.grid(mask) if mask else None,
                Marks.at(reader.array(marks, "<i4", 2)) if marks else Marks(),
            )
            snapshot = LayeredSnapshot.of(layers, settings)
            query = Query(
                check_pose("start", document["start"]),
                [check_pose("stop", stop) for stop in document["stops"]],
                history.read_previous(reader, previous, snapshot) if previous else None,
            )
            if not query.stops:
                raise ValueError("it has no goal")
            snapshot = history.with_guides(reader, document.get("guides", []), snapshot)
            return cls(snapshot, query, str(document["frame"]), dict(document["result"]))

    def _write(self, stream: IO[bytes]) -> None:
        snapshot, query = self.snapshot, self.query
        layers = snapshot.layers if isinstance(snapshot, LayeredSnapshot) else Layers(snapshot.grid)
        with writing(stream) as (writer, document):
            document |= {
                "frame": self.frame,
                "start": check_pose("start", query.start),
                "stops": [check_pose("stop", stop) for stop in query.stops],
                "result": self.result,
                "settings": {name: getattr(snapshot.settings, name) for name in Settings.options()},
                "map": writer.grid("map", layers.map),
                "keepout": writer.grid("keepout", layers.keepout) if layers.keepout else None,
                "marks": writer.array("marks", layers.marks.cells, "<i4") if layers.marks else None,
                "previous": query.previous
                and history.write_previous(writer, query.previous, snapshot),
                "guides": list(history.write_guides(writer, snapshot, self._guide)),
            }


def result_of(attempt: Attempt) -> Json:
    """Enough of a result to tell whether a replay got the same."""
    if isinstance(plan := attempt.result, PlanningError):
        return {"code": plan.code}
    figures = {"length": round(plan.length, 6), "cost": round(float(plan.cost), 6)}
    return {"code": "ok", **figures, "expanded": int(plan.expanded)}

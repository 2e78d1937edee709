"""The container: a ZIP file of one JSON document, and the raw arrays that it names."""

import json
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from grid_planner.errors import InputError, printable
from grid_planner.grid import MAX_CELLS, Floats, Grid

Json = dict[str, Any]
FORMAT, VERSION = "grid_planner request", 1
DOCUMENT = "request.json"
LARGEST_DOCUMENT = 10_000_000  # Bytes.
MOST_BYTES = 8 * MAX_CELLS  # Of all the arrays, unpacked.
FURTHEST = 1e9  # Metres.
# What reading raises if the bytes are damaged, or if a field is missing or of the wrong kind.
DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    OSError,
    LookupError,
    TypeError,
    ValueError,
    AttributeError,
    OverflowError,
)


class Writer:
    """Each method stores something, and returns what stands for it in the document."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def array(self, name: str, values: NDArray[Any], kind: str) -> Json:
        member = f"{len(self._archive.filelist)}_{name}.bin"
        with self._archive.open(member, "w") as stream:
            stream.write(np.ascontiguousarray(values, kind).reshape(-1).view(np.uint8).data)
        return {"member": member, "shape": values.shape}

    def grid(self, name: str, grid: Grid) -> Json:
        terrain = None if grid.terrain is None else self.array("terrain", grid.terrain, "u1")
        return {
            "resolution": grid.resolution,
            "origin": grid.origin,
            "binary": grid.is_binary(),
            "data": self.array(name, grid.data, "i1"),
            "terrain": terrain,
        }


class Reader:
    """Each method undoes the writer's. No size is trusted before it has been checked."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive, self._left = archive, MOST_BYTES

    def array(self, described: Json, kind: str, columns: int | None = None) -> NDArray[Any]:
        height, width = shape = tuple(map(int, described["shape"]))
        if min(shape) < 0 or width != (columns or width):
            raise ValueError(f"an array has the shape {shape}")
        size = height * width * np.dtype(kind).itemsize
        self._left -= size
        if math.prod(shape) > MAX_CELLS or self._left < 0:
            raise InputError(
                f"it is too large: the limits are 100 million cells, and {MOST_BYTES:,} bytes"
            )
        return np.frombuffer(self.member(described["member"], size), kind).reshape(shape)

    def points(self, described: Json, columns: int) -> Floats:
        """A path of at least one point."""
        points = self.array(described, "<f8", columns).astype(float)
        if not abs(points).max() < FURTHEST:
            raise ValueError("a path holds NaN or a huge number")
        return points

    def grid(self, described: Json) -> Grid:
        terrain = described.get("terrain") and self.array(described["terrain"], "u1")
        data, binary = self.array(described["data"], "i1"), bool(described["binary"])
        return Grid(data, described["resolution"], described["origin"], binary, terrain)

    def member(self, name: str, limit: int) -> bytes:
        entry = self._archive.getinfo(name)
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{name} is not packed with Deflate")
        if entry.file_size > limit:
            raise ValueError(f"{name} has over {limit:,} bytes")
        with self._archive.open(entry) as stream:
            return stream.read(limit + 1)  # Reaching the end checks the CRC.


@contextmanager
def writing(stream: IO[bytes]) -> Iterator[tuple[Writer, Json]]:
    """Gives a writer, and the document to fill in."""
    document: Json = {"format": FORMAT, "version": VERSION}
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        yield Writer(archive), document
        archive.writestr(DOCUMENT, json.dumps(document, indent=1))


@contextmanager
def reading(file: Path) -> Iterator[tuple[Reader, Json]]:
    """Gives a reader and the document. Whatever is wrong with them becomes an `InputError`."""
    try:
        stream = file.open("rb")
    except (OSError, ValueError) as error:
        raise InputError(printable(f"{file}: {getattr(error, 'strerror', error)}")) from error
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            reader = Reader(archive)
            document = json.loads(reader.member(DOCUMENT, LARGEST_DOCUMENT))
            if document["format"] != FORMAT or not document["version"] >= 1:
                raise ValueError("it names another format")
            if document["version"] > VERSION:
                raise InputError(
                    f"it is in version {document['version']} of the format, and this grid_planner "
                    f"reads up to {VERSION}; upgrade it"
                )
            yield reader, document
    except InputError as error:
        raise InputError(printable(f"{file}: {error!s:.500}")) from error
    except DAMAGE as error:
        detail = f"missing: {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(
            printable(f"{file} is damaged, or is not a saved request ({detail:.200})")
        ) from error

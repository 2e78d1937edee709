"""A map's image as 8-bit grey values."""

import re
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from grid_planner.errors import InputError
from grid_planner.grid import Mask, check_size

Grey = NDArray[np.uint8]

# The kind (2 is ASCII and 5 is binary), the width, the height and the value of white.
PGM_HEADER = re.compile(rb"P([25])" + rb"(?:\s|#[^\r\n]*[\r\n])+(\d+)" * 3 + rb"\s")
TIFF_BITS_PER_SAMPLE, TIFF_PHOTOMETRIC, TIFF_BLACK_IS_ZERO = 258, 262, 1
CURE = "save it as an 8-bit PNG or PGM"


def read_pixels(file: Path) -> tuple[Grey, Mask | None]:
    """Read an image of any format that Pillow knows.

    Returns:
        Each pixel's grey, from 0 (black) to 255, with the top row first. Then which pixels are
        fully opaque, or None if the image has no transparency.

    Raises:
        InputError: The image is broken or too large, or its values have no certain scale.
    """
    try:
        grey = _rare_pgm(file)
        return _with_pillow(file) if grey is None else (grey, None)
    except InputError as error:
        raise InputError(f"the image {file}: {error}") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"the image {file} is over the limit of 100 million cells") from error
    except UnidentifiedImageError as error:
        raise InputError(f"the image {file} is in an unreadable format; {CURE}") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"the image {file} is truncated or unreadable: {error}") from error


def _with_pillow(file: Path) -> tuple[Grey, Mask | None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # check_size decides.
        image = Image.open(file)
    with image:
        check_size(*image.size)
        if image.mode.startswith(("I", "F")):
            return _deep_grey(image)
        if "A" in image.mode or "transparency" in image.info:
            coloured = image.convert("RGBA")
            return np.asarray(coloured.convert("L")), np.asarray(coloured.getchannel("A")) == 255
        return np.asarray(image.convert("L")), None


def _deep_grey(image: Image.Image) -> tuple[Grey, Mask | None]:
    """Scale 16-bit grey down, since Pillow's own conversion clips it. Refuse other depths."""
    tags = getattr(image, "tag_v2", {})
    plain_tiff = (
        image.mode.startswith("I;16")
        and tags.get(TIFF_BITS_PER_SAMPLE) == (16,)
        and tags.get(TIFF_PHOTOMETRIC) == TIFF_BLACK_IS_ZERO
    )
    if not (image.format == "PNG" or plain_tiff):
        raise InputError(
            f"its pixels are not 8-bit or plain 16-bit grey, so white could be any value; {CURE}"
        )
    values = np.asarray(image)
    if 0 < values.max() <= 255:
        raise InputError(f"it has 16 bits but no value over 255, so it is all black; {CURE}")
    transparent = image.info.get("transparency")
    return (values >> 8).astype(np.uint8), None if transparent is None else values != transparent


def _rare_pgm(file: Path) -> Grey | None:
    """A PGM that is in ASCII or whose white is not 255, or None for any other image.

    Ubuntu 22.04's Pillow refuses the first kind, and silently reads the second too dark.
    """
    with file.open("rb") as stream:
        header = PGM_HEADER.match(stream.read(4096))
        if not header or (header[1], header[4]) == (b"5", b"255"):
            return None
        kind, width, height, white = map(int, header.groups())
        check_size(width, height)
        stream.seek(header.end())
        if kind == 2:
            values = np.fromstring(re.sub(rb"#[^\r\n]*", b"", stream.read()), np.int32, sep=" ")
        else:
            values = np.fromfile(stream, ">u2" if white > 255 else "u1", width * height)
    if len(values) < width * height:
        raise ValueError(f"it has {len(values)} of its {width}×{height} pixels")
    if not 0 < white < 65536 or not 0 <= values.min() <= values.max() <= white:
        raise ValueError(f"its values do not run from 0 to {white}")
    greys = np.rint(np.arange(white + 1) * 255 / white).astype(np.uint8)
    return np.asarray(greys[values[: width * height]].reshape(height, width))

"""Text in images, at the size asked for whichever fonts are installed."""

from functools import cache

from PIL import Image, ImageDraw, ImageFont

from grid_planner.render.palette import Colour

BITMAP_CELL = 6, 11  # The pixels that a character of Pillow's bitmap font takes.


def write(
    pen: ImageDraw.ImageDraw,
    at: tuple[float, float],
    text: str,
    colour: Colour,
    size: int,
    bold: bool = False,
    centred: bool = False,
) -> None:
    """Draw a line of text `size` pixels high, with its top left corner or its centre `at`."""
    font = _font(size, bold)
    if isinstance(font, ImageFont.FreeTypeFont):
        pen.text(at, text, colour, font, anchor="mm" if centred else None)
    elif text:
        # The bitmap font has one small size and only Latin-1, so draw that and enlarge it.
        mask = Image.new("L", (BITMAP_CELL[0] * len(text), BITMAP_CELL[1]))
        ImageDraw.Draw(mask).text((0, 0), text.encode("latin-1", "replace"), 255, font)
        mask = mask.resize((text_width(text, size), size))
        x, y = (at[0] - mask.width / 2, at[1] - size / 2) if centred else (at[0], at[1] + size / 8)
        pen.bitmap((round(x), round(y)), mask, colour)


def text_width(text: str, size: int) -> int:
    """The pixels that `write` takes for text that is not bold."""
    font = _font(size, False)
    if isinstance(font, ImageFont.FreeTypeFont):
        return round(font.getlength(text))
    return round(len(text) * size * BITMAP_CELL[0] / BITMAP_CELL[1])


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """DejaVu if it is installed, else Pillow's own font, which before 10.1 is a bitmap."""
    try:
        return ImageFont.truetype("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf", size)
    except OSError:
        font = ImageFont.load_default()
        return font.font_variant(size=size) if isinstance(font, ImageFont.FreeTypeFont) else font

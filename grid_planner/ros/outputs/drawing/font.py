"""Measuring RViz's text. It centres every text, so aligning or wrapping one takes its width."""

import unicodedata

# Liberation Sans, the only font of a marker: the pixels that each character takes in RViz's
# texture, where a line is `_HEIGHT` high.
_HEIGHT = 27
_ADVANCES = {
    5: "'ijl",
    6: "|",
    7: " !,./:;I[\\]ft",
    8: "()-`r{}",
    9: '"*',
    11: "^",
    12: "Jcksvxyz",
    13: "#$0123456789?L_abdeghnopqu",
    14: "+<=>~",
    15: "FTZ",
    16: "&ABEKPSVXY",
    17: "CDHNRUw",
    19: "GOQ",
    20: "Mm",
    21: "%",
    23: "W",
    24: "@",
}
WIDTHS = {letter: pixels / _HEIGHT for pixels, letters in _ADVANCES.items() for letter in letters}
RAISED = 0.06  # How far the middle of a capital lies above that of its line, in heights of a line.


def plain(text: str) -> str:
    """RViz draws text byte by byte, and its font holds only ASCII."""
    letters = unicodedata.normalize("NFKD", text.replace("×", "x"))
    return "".join(
        each if each in WIDTHS or each == "\n" else "?"
        for each in letters
        if not unicodedata.combining(each)
    )


def width(text: str) -> float:
    """Of the longest line of plain text, in heights of a line."""
    return max(sum(map(WIDTHS.__getitem__, line)) for line in text.split("\n"))


def wrap(text: str, room: float, most: int) -> str:
    """At most `most` lines of at most `room` heights. Dots stand for what does not fit."""
    rest, lines = " ".join(plain(text).split()), list[str]()
    while rest and len(lines) < most:
        end, used = 0, 0.0
        while end < len(rest) and (used := used + WIDTHS[rest[end]]) <= room:
            end += 1
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    if rest:
        lines[-1] = lines[-1][:-4] + "..."
    return "\n".join(lines)

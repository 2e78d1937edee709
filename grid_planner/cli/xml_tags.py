"""Finding and editing XML tags in place, as leniently as BehaviorTree.CPP reads them.

Its parser, tinyxml2, takes a bare `&` or `<` in a value, `--` in a comment, and any encoding that
extends ASCII. Python's XML parsers refuse these, and its HTML parser ignores letter case.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from grid_planner.errors import InputError

NAME = rb"[A-Za-z_:\x80-\xff][-.\w:\x80-\xff]*"
ATTRIBUTE = re.compile(rb"""\s*(%s)\s*=\s*("[^"]*"|'[^']*')""" % NAME)
MARKUP = re.compile(
    rb"<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<!(?!--|\[CDATA\[)[^>]*>"  # Not elements.
    rb"|<\s*/(?P<closes>%s)\s*>"
    rb"|<\s*(?P<opens>%s)(?=[\s/>])(?P<attributes>(?:%s)*)\s*(?P<empty>/?)>"
    % (NAME, NAME, ATTRIBUTE.pattern),
    re.DOTALL,
)


@dataclass
class Tag:
    """An element's start tag. `attributes` replaces the bytes at `span` when it is written back."""

    name: str
    attributes: bytes
    span: tuple[int, int]

    def get(self, name: str) -> str:
        """An attribute's value as it is written, or "" if there is none."""
        found = self._find(name)
        return found[2][1:-1].decode(errors="replace") if found else ""

    def set(self, name: str, value: str) -> None:
        """Change or add an attribute. `value` must hold no quotes."""
        if found := self._find(name):
            before, after = self.attributes[: found.start(2)], self.attributes[found.end(2) :]
            self.attributes = before + f'"{value}"'.encode() + after
        else:
            self.attributes += f' {name}="{value}"'.encode()

    def _find(self, name: str) -> re.Match[bytes] | None:
        matches = ATTRIBUTE.finditer(self.attributes)
        return next((each for each in matches if each[1] == name.encode()), None)


def start_tags(xml: bytes, skip: str) -> Iterator[Tag]:
    """Every start tag in order, but for those inside an element named `skip`.

    Raises:
        InputError: A tag is malformed or unmatched. The message gives its line.
    """
    if b"\0" in xml:
        raise InputError("not UTF-8 text; save it as UTF-8")

    def error(offset: int, problem: str) -> InputError:
        line = len(xml[: offset + 1].splitlines())
        return InputError(f"line {line}: {problem}")

    parents: list[tuple[str, int, bool]] = []  # Name, offset, and whether its content is skipped.
    position = 0
    while (offset := xml.find(b"<", position)) >= 0:
        markup = MARKUP.match(xml, offset)
        if not markup:
            raise error(offset, "a tag or comment is malformed; check its quotes and its end")
        position = markup.end()
        name = (markup["opens"] or markup["closes"] or b"").decode(errors="replace")
        if markup["opens"]:
            skipped = bool(parents) and parents[-1][2]
            if not skipped:
                yield Tag(name, markup["attributes"], markup.span("attributes"))
            if not markup["empty"]:
                parents.append((name, offset, skipped or name == skip))
        elif markup["closes"]:
            if not parents or parents[-1][0] != name:
                expected = f"</{parents[-1][0]}>" if parents else "no end tag"
                raise error(offset, f"expected {expected}, not </{name}>")
            parents.pop()
    if parents:
        raise error(parents[-1][1], f"<{parents[-1][0]}> is never closed")


def write_back(xml: bytes, tags: list[Tag]) -> bytes:
    """`xml` with the attributes that `tags`, in their order in it, now have."""
    pieces, position = [], 0
    for tag in tags:
        pieces += [xml[position : tag.span[0]], tag.attributes]
        position = tag.span[1]
    return b"".join([*pieces, xml[position:]])

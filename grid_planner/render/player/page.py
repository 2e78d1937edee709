"""The player as one HTML file that needs nothing else."""

import base64
import hashlib
import json
import os
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from grid_planner.errors import InputError
from grid_planner.render.player.packing import Json, pack
from grid_planner.render.scene import Scene
from grid_planner.search.trace import Trace

FOLDER = Path(__file__).parent
# Each imports only from those before it.
MODULES = "dom", "search", "tree", "view", "paint", "panel", "sidebar", "player"
SCRIPTS = [FOLDER / f"{name}.js" for name in MODULES]
STYLES = [FOLDER / "controls.css", FOLDER / "player.css"]
NOTEBOOK_HEIGHT = 560  # Pixels.


class Player:
    """Recorded searches side by side and in step. A notebook shows it, and `save` writes a page.

    Args:
        *traces: From `Planner.trace`. Each is headed by the name of its algorithm.
        **named: More traces, each headed by its keyword.

    Raises:
        InputError: There is no trace, or an argument is something else.
    """

    def __init__(self, *traces: Trace, **named: Trace) -> None:
        titled = [*((None, trace) for trace in traces), *named.items()]
        if not titled or not all(isinstance(trace, Trace) for _, trace in titled):
            raise InputError("a Player takes one or more results of Planner.trace")
        self._shows = [(Scene.of_trace(trace, title), trace) for title, trace in titled]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a page that stands alone, and works offline. Raises `OSError`."""
        Path(path).write_text(page(pack(Path(path).stem, self._shows)), encoding="utf-8")

    def _repr_html_(self) -> str:
        # In a frame of its own, the player's styles and keys stay out of the notebook's.
        return (
            f'<iframe title="Search player" sandbox="allow-scripts" width="100%" '
            f'height="{NOTEBOOK_HEIGHT}" style="border: 0" '
            f'srcdoc="{escape(page(pack("", self._shows)))}"></iframe>'
        )


def page(data: Json, main: str = "new Player().load(DATA);", extras: Sequence[Path] = ()) -> str:
    """The whole document.

    Args:
        data: What the scripts find in `DATA`.
        main: The statement that starts them.
        extras: Further `.js`, `.css` and `.html` files to put in.
    """
    files = [*SCRIPTS, *STYLES, *extras]

    def joined(suffix: str) -> str:
        return "\n".join(file.read_text("utf-8") for file in files if file.suffix == suffix)

    # A page that is opened as a file cannot import modules, so they become one.
    script = re.sub(r"(?m)^import [^;]*;\n", "", joined(".js")) + main
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'"
    )
    # With no "<" in it, no name of a map can end the element.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    parts = {
        "head": f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<style>{joined('.css')}</style>",
        "extras": joined(".html"),
        "scripts": f'<script id="data" type="application/json">{text}</script>\n'
        f'<script type="module">{script}</script>',
    }
    template = (FOLDER / "player.html").read_text("utf-8")
    return re.sub(r"<!-- (\w+) -->", lambda slot: parts[slot[1]], template)

"""The HTTP server of the editor. It listens on this machine only, and answers only its own page."""

import json
import secrets
import sys
from collections.abc import Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from grid_planner.algorithms import ALGORITHMS
from grid_planner.errors import InputError
from grid_planner.play.board import Board, Source
from grid_planner.render.player.packing import Json
from grid_planner.render.player.page import page
from grid_planner.settings import Settings

EDITOR = [Path(__file__).with_name(name) for name in ("editor.html", "editor.css")]
EDITOR += [Path(__file__).with_name(name) for name in ("form.js", "editor.js")]
ADDRESS = "127.0.0.1"
LARGEST_REQUEST = 16_000_000  # Bytes: about a million painted cells.
# The algorithm has a control of its own, and the others change nothing in the editor's searches.
NOT_OFFERED = {
    "algorithm",
    "unknown_margin",
    "table_memory",
    "replan_margin",
    "use_final_approach_orientation",
}


class Server(ThreadingHTTPServer):
    """Serves the editor on `url` from when it is made. With port 0, the system picks a free one.

    Args:
        board: The map that the page begins with.
        settings: Those that it begins with.
        algorithms: Likewise; several are shown side by side.
        port: On 127.0.0.1.

    Raises:
        OSError: The port is taken.
    """

    # On Windows this option would let two servers have the same port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(
        self, board: Board, settings: Settings, algorithms: Sequence[str], port: int
    ) -> None:
        super().__init__((ADDRESS, port), Handler)
        self.board, self.settings = board, settings
        self.url = f"http://{ADDRESS}:{self.server_port}/"
        self.page = page(_form(settings, algorithms), "new Editor(DATA);", EDITOR)

    def answer(self, path: str, request: Json) -> tuple[str, str]:
        """The type and the text of an answer. Raises `InputError`."""
        try:
            board = self.board.edited(request)
            settings = self.settings.changed(**request["settings"])
            algorithms = [Settings(algorithm=name).algorithm for name in request["algorithms"]]
        except InputError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"the request is not one of the editor's: {error!r}") from None
        if path == "/maze":
            return "text/plain", board.maze(settings)
        data = board.searched(algorithms, settings)
        return (
            ("text/html", page(data)) if path == "/page" else ("application/json", json.dumps(data))
        )

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):  # A tab was closed or reloaded.
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30
    disable_nagle_algorithm = True  # It would hold the end of each answer back for 40 ms.

    def do_GET(self) -> None:
        if self._admits("/"):
            self._send(HTTPStatus.OK, "text/html", self.server.page)

    def do_POST(self) -> None:
        if not self._admits("/search", "/maze", "/page"):
            return
        try:
            self._send(HTTPStatus.OK, *self.server.answer(self.path, self._read()))
        except InputError as error:
            self._send(HTTPStatus.BAD_REQUEST, "text/plain", str(error))

    def log_message(self, format: str, *args: Any) -> None:
        """Every stroke of the brush is a request, so none is logged."""

    def _admits(self, *paths: str) -> bool:
        """Refuse a request that another site caused, or that is for no such path.

        The host's name is checked too, since a site can point a name of its own at this machine.
        """
        host = self.headers.get("Host", "")
        if (
            host.partition(":")[0].lower() not in (ADDRESS, "localhost")
            or self.headers.get("Origin", f"http://{host}") != f"http://{host}"
            or self.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        ):
            refusal = f"Requests from other sites are refused. Open {self.server.url} yourself."
            self._send(HTTPStatus.FORBIDDEN, "text/plain", refusal)
        elif self.path.partition("?")[0] not in paths:
            self._send(HTTPStatus.NOT_FOUND, "text/plain", "There is no such page.")
        else:
            return True
        return False

    def _read(self) -> Any:
        # No other site can send this type without asking first, which is never granted.
        if self.headers.get_content_type() != "application/json":
            raise InputError("the request must be application/json")
        length = self.headers.get("Content-Length", "")
        if not (length.isdecimal() and len(length) < 20 and int(length) <= LARGEST_REQUEST):
            raise InputError(f"the request needs a length of at most {LARGEST_REQUEST:,} bytes")
        try:
            return json.loads(self.rfile.read(int(length)))
        except (ValueError, RecursionError):
            raise InputError("the request is not JSON") from None

    def _send(self, status: HTTPStatus, kind: str, text: str) -> None:
        body = text.encode(errors="replace")
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Content-Security-Policy", "frame-ancestors 'none'")
        self.end_headers()
        self.wfile.write(body)


def _form(settings: Settings, algorithms: Sequence[str]) -> Json:
    """What the editor's controls are made from."""
    options = {name: each for name, each in Settings.options().items() if name not in NOT_OFFERED}
    return {
        "run": secrets.token_hex(8),  # A reloaded page keeps its drawing only within one run.
        "algorithms": {
            name: {
                "title": each.title,
                "guarantee": each.guarantee,
                "informed": each.informed,
                "overPoses": each.over_poses,
            }
            for name, each in ALGORITHMS.items()
        },
        "options": {
            name: {key: getattr(option, key) for key in ("default", "help", "limits", "choices")}
            for name, option in options.items()
        },
        "sizes": Source.options()["size"].limits,
        "first": {
            "algorithms": algorithms,
            "settings": {name: getattr(settings, name) for name in options},
        },
    }

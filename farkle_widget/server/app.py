"""The few addresses that are served, and running the server."""

import asyncio
import itertools
import logging
import re
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.routing import HostMatches
from tornado.web import Application, RedirectHandler, RequestHandler

from ..reports.markup import STATIC
from . import limits
from .connection import REFUSED, Connection
from .lobby import Lobby

PAGE = Path(__file__).parent / "page"
FILES = {
    "": (PAGE / "index.html", "text/html; charset=utf-8"),
    "icon.png": (PAGE / "icon.png", "image/png"),
    "manifest.json": (PAGE / "manifest.json", "application/manifest+json"),
    "page.js": (STATIC / "page.js", "text/javascript; charset=utf-8"),
    "main.js": (STATIC / "main.js", "text/javascript; charset=utf-8"),
    "page.css": (STATIC / "page.css", "text/css; charset=utf-8"),
    "report.css": (STATIC / "report.css", "text/css; charset=utf-8"),
    "widget.css": (STATIC / "widget.css", "text/css; charset=utf-8"),
}
HEADERS = {
    "Cache-Control": "no-cache",  # A browser checks that its copy is current.
    # Playwright waits by eval. Before 15.4, Safari does not count a site's own WebSocket as 'self'.
    "Content-Security-Policy": "default-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "connect-src 'self' ws: wss:; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
}
THIS_COMPUTER = "127.0.0.1", "localhost", "[::1]"
OTHER_HOST = "Farkle serves only its own computer, unless it is started with --share or --public-url."


class Fixed(RequestHandler):
    """Always gives the same answer. No request ever names a file on disk."""

    def initialize(self, content: bytes | str, kind: str = "text/plain", status: int = 200) -> None:
        self._content = content
        self.set_status(status)
        for name, value in (HEADERS | {"Content-Type": kind}).items():
            self.set_header(name, value)

    def get(self) -> None:
        self.write(self._content)

    head = get


def application(lobby: Lobby, shared: bool = False, public_url: str = "", word: str = "") -> Application:
    """The page's links are all relative, so a proxy may strip its path prefix or pass it on. A `word` must be there."""
    public = urlsplit(f"/{word}/" if word else public_url)
    prefix = re.escape(public.path.rstrip("/"))
    start = prefix if word else f"(?:{prefix})?"
    routes: list[Any] = [
        (f"{start}/{re.escape(name)}", Fixed, {"content": path.read_bytes(), "kind": kind})
        for name, (path, kind) in FILES.items()
    ]
    routes += [
        (f"{start}/socket", Connection, {"lobby": lobby}),
        (f"{prefix}$", RedirectHandler, {"url": public.path, "permanent": False}),
        (".*", Fixed, {"content": "There is no such page. Check the link, or ask for a new one.", "status": 404}),
    ]
    hosts = ".*" if shared else "|".join(map(re.escape, filter(None, [*THIS_COMPUTER, public.hostname])))
    rules: list[Any] = [(HostMatches(f"(?:{hosts})"), routes), (".*", Fixed, {"content": OTHER_HOST, "status": 403})]
    return Application(
        rules,
        compress_response=True,
        log_function=lambda _: None,
        public_host=public.netloc,
        websocket_ping_interval=30,
    )


class Server(HTTPServer):
    """Turns connections away before they use up the open files that saving needs."""

    def initialize(self, app: Application) -> None:  # type: ignore[override]
        sizes = {"max_header_size": 32_000, "max_body_size": 1, "max_buffer_size": 2 * limits.PASTE_BYTES}
        super().initialize(app, idle_connection_timeout=5, body_timeout=20, **sizes)  # type: ignore[arg-type]
        self._streams, self._most = list[IOStream](), limits.allow_connections()

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        if len(self._streams) >= self._most:
            self._streams = [known for known in self._streams if not known.closed()]
        if len(self._streams) < self._most:
            self._streams.append(stream)
            super().handle_stream(stream, address)
        else:
            stream.write(b"HTTP/1.1 503 Full\r\n\r\nThe server is full. Try again in a minute.")
            stream.close()

    def stop(self) -> None:
        super().stop()
        for stream in self._streams:
            stream.close()


async def serve_until(
    stopped: Callable[[], bool], server: Server, listener: socket.socket, lobby: Lobby, farewell: str = ""
) -> None:
    """Or until it is cancelled, when the pages are left to come back."""
    logging.getLogger("tornado.general").setLevel(logging.ERROR)  # A visitor's mistakes are not the teacher's.
    server.add_socket(listener)
    try:
        for tick in itertools.takewhile(lambda _: not stopped(), itertools.count()):
            await asyncio.sleep(0.2)  # which also lets Windows notice Ctrl+C
            if tick % 10 == 0:
                lobby.look_round()
        for secret in list(lobby.visits):
            lobby.let_go(secret, REFUSED, farewell)
    finally:
        server.stop()
        for visit in lobby.visits.values():
            visit.end()

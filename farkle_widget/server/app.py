"""The few addresses that are served, and running the server."""

import asyncio
import gc
import logging
import re
import signal
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream
from tornado.routing import HostMatches
from tornado.web import Application, RedirectHandler, RequestHandler

from ..records.saver import Saver
from ..reports.markup import STATIC
from . import limits
from .connection import Connection
from .lobby import Lobby

PAGE = Path(__file__).parent / "page"
FILES = {
    "": (PAGE / "index.html", "text/html; charset=utf-8"),
    "icon.png": (PAGE / "icon.png", "image/png"),
    "manifest.json": (PAGE / "manifest.json", "application/manifest+json"),
    "page.js": (STATIC / "page.js", "text/javascript; charset=utf-8"),
    "main.js": (STATIC / "main.js", "text/javascript; charset=utf-8"),
    "page.css": (STATIC / "page.css", "text/css; charset=utf-8"),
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


def application(lobby: Lobby, shared: bool = False, public_url: str = "") -> Application:
    """The page's links are all relative, so a proxy may strip its path prefix or pass it on."""
    public = urlsplit(public_url)
    prefix = re.escape(public.path.rstrip("/"))
    routes: list[Any] = [
        (f"(?:{prefix})?/{re.escape(name)}", Fixed, {"content": path.read_bytes(), "kind": kind})
        for name, (path, kind) in FILES.items()
    ]
    routes += [
        (f"(?:{prefix})?/socket", Connection, {"lobby": lobby}),
        (f"{prefix}$", RedirectHandler, {"url": public.path, "permanent": False}),
        (".*", Fixed, {"content": "There is no such page. Check the link.", "status": 404}),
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


async def keep_house(lobby: Lobby) -> None:
    """Python's own garbage collections would stop every page several times a second. Ours wait for memory to double."""
    gc.disable()
    blocks = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(1)  # which also lets Windows notice Ctrl+C
        lobby.let_idle_rooms_go()
        if sys.getallocatedblocks() > 2 * blocks:
            gc.collect()
            blocks = sys.getallocatedblocks()


async def serve(listener: socket.socket, lobby: Lobby, shared: bool, public_url: str) -> None:
    """Until Ctrl+C, or a request to end."""
    logging.getLogger("tornado.general").setLevel(logging.ERROR)  # A visitor's mistakes are not the teacher's.
    held = Saver(lobby.records)  # So the records stay in memory between one page and the next.
    if held.notice:
        print(held.notice, flush=True)
    sys.setswitchinterval(0.001)  # A move may have to wait this long after each of its file operations.
    threading.stack_size(2**20)
    listener.setblocking(False)
    (server := Server(application(lobby, shared, public_url))).add_socket(listener)
    with suppress(NotImplementedError):  # on Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, signal.raise_signal, signal.SIGINT)
    try:
        await keep_house(lobby)
    finally:
        server.stop()
        for visit in lobby.visits.values():
            visit.ended = True

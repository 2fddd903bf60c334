"""Letting other devices in: a server on a thread of its own, behind a link that cannot be guessed."""

import asyncio
import base64
import os
import re
import secrets
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from ..inputs import whole_number
from ..records.files import IN_BROWSER
from ..records.notes import keep_note, read_note
from ..records.store import Store
from ..reports.invitation import invitation
from ..reports.markup import Html, join, note, report, tag
from ..rooms.room import Room
from ..rooms.screen import Door, Screen
from ..rooms.table import SharedTable
from .network import EVERY_ADDRESS, listen, network_addresses

ENDED = "The host has stopped sharing."


class Invitation:
    """Open `link` on another device, or scan its QR code. `close()` ends the sharing."""

    def __init__(self, links: list[str], close: Callable[[], None]) -> None:
        self.link, *self._others = links
        self._close: Callable[[], None] | None = close

    @property
    def closed(self) -> bool:
        return self._close is None

    def close(self) -> None:
        close, self._close = self._close, None
        if close:
            close()

    def html(self) -> Html:
        others = [note(f"On this computer's other networks: {', '.join(self._others)}")] if self._others else []
        return tag("div", invitation(self.link), *others, class_="fk-invitation")

    def __repr__(self) -> str:
        return "Sharing has ended." if self.closed else self.link

    def _repr_html_(self) -> str:
        advice = note("Phones must be on the same network as the computer that runs Python.")
        return report(note(repr(self)) if self.closed else join(self.html(), advice))


def check_reachable(address: str | None, instead: str) -> None:
    """Whoever gives an address on a hub knows better."""
    on_a_hub = address is None and any(name.startswith(("JUPYTERHUB_", "BINDER_")) for name in os.environ)
    places = {
        "Python is running inside this browser": IN_BROWSER,
        "Colab runs on Google's computers": "google.colab" in sys.modules or "COLAB_RELEASE_TAG" in os.environ,
        "this notebook runs on a hub, whose kernels are usually closed to the network": on_a_hub,
    }
    for place, applies in places.items():
        if applies:
            anyway = ' If the hub can be reached, give its address: share(address="…").' if on_a_hub else ""
            raise ValueError(f"Phones cannot join, because {place}. {instead}{anyway}")


def share(
    admit: Callable[[], tuple[Screen, Door]],
    address: str | None,
    port: int,
    store: Store | None,
    name: str,
    on_close: Callable[[], None],
) -> Invitation:
    """Until it is closed, the link is remembered under `name`, so that it is the same after a restart."""
    from .app import Server, application, serve_until  # JupyterLite has no Tornado.
    from .lobby import Lobby

    hosts = network_addresses() if address in (None, EVERY_ADDRESS) else [str(address)]
    kept, port, listener = read_note(store, f"link {name}"), whole_number("port", port, 0, 65535), None
    word = base64.b32encode(secrets.token_bytes(10)).decode().lower()
    with suppress(ValueError, TypeError, LookupError):  # Another table may have that port by now.
        if port in (0, kept["port"]) and re.fullmatch("[a-z2-7]{16}", kept["word"]):
            listener, word = listen(address or EVERY_ADDRESS, kept["port"]), kept["word"]
    socket_: socket.socket = listener or listen(address or EVERY_ADDRESS, port)
    port, stop = socket_.getsockname()[1], threading.Event()
    keep_note(store, f"link {name}", {"word": word, "port": port})

    async def run() -> None:
        lobby = Lobby(lambda *_: admit())
        await serve_until(stop.is_set, Server(application(lobby, shared=True, word=word)), socket_, lobby, ENDED)

    def close() -> None:
        stop.set()
        thread.join(timeout=5)
        keep_note(store, f"link {name}", None)
        on_close()

    (thread := threading.Thread(target=lambda: asyncio.run(run()), name="farkle-share", daemon=True)).start()
    return Invitation([f"http://{host}:{port}/{word}/" for host in hosts], close)


def share_table(room: Room, address: str | None, port: int, name: str) -> tuple[Invitation, SharedTable]:
    table = SharedTable(room, name)
    try:
        invited = share(table.admit_guest, address, port, room.saver.store, name, table.close)
    except ValueError:
        table.close()
        raise
    table.invite(str(invited.html()))
    return invited, table

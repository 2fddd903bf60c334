"""The command line: farkle play, class, lessons and site."""

import argparse
import asyncio
import importlib.util
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from .engine.dice import read_seed, today
from .engine.setup import read_terms
from .examples import copy_lessons
from .inputs import how_to_install, quoted
from .lite.site import build_site
from .records.location import DEFAULT_FILE, locate
from .records.saver import Saver
from .rooms.live import live_room
from .rooms.room import Room
from .server.key import teachers_key
from .server.lobby import Lobby
from .server.network import EVERY_ADDRESS, THIS_COMPUTER, listen, network_addresses
from .server.openers import class_page, hosts_board, live_page, own_board
from .server.process import serve
from .server.sharing import Invitation, share_table

CLASS_PORT, PLAY_PORT = 8866, 8877  # A browser remembers its settings by port, so each command keeps its own.


def require(extra: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        raise ValueError(f"This command needs {how_to_install(extra)}")


def records_in(folder: Path) -> Path:
    if not folder.is_dir():
        raise ValueError(f"There is no folder {folder.absolute()}.")
    return locate(folder.absolute() / DEFAULT_FILE)


def run_server(listener: socket.socket, lobby: Lobby, records: Path, shared: bool, public_url: str | None) -> None:
    held = Saver(records)  # So the records stay in memory between one page and the next.
    where = f"Games and results are saved in {records}, and beside it. Ctrl+C stops the server."
    print(f"{where} {held.notice}".strip(), flush=True)
    with listener, suppress(KeyboardInterrupt):
        asyncio.run(serve(listener, lobby, shared, public_url or ""))
    print("\nFarkle has stopped. Open pages will carry on if you start it again.")


def play(folder: Path, port: int, no_browser: bool, share: bool, public_url: str | None) -> None:
    records, listener = records_in(folder), listen(THIS_COMPUTER, port)
    link, lobby = (
        public_url or f"http://{THIS_COMPUTER}:{listener.getsockname()[1]}/",
        Lobby(partial(own_board, records)),
    )
    print(f"Farkle is at {link}")
    if share:  # Guests have a port of their own, so the host's page stays on this computer.
        invitation, table = share_table(Room({"records": records}), None, port and port + 1, "farkle play")
        lobby = Lobby(partial(hosts_board, table))
        print(f"Guests join at {invitation.link}\nThe board's Invite button shows that as a QR code.")
    if not no_browser:  # on a thread, since some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    run_server(listener, lobby, records, False, public_url)


def serve_class(
    folder: Path,
    port: int,
    seed: str | None,
    share: bool,
    private: bool,
    public_url: str | None,
    live: bool,
    **options: Any,
) -> None:
    if options["real_dice"] and not live:
        raise ValueError("--real-dice is for a live round: add --live.")
    if options["own_dice"] and live:
        raise ValueError("A live round has one set of dice: leave out --own-dice.")
    records, hosts, turns = records_in(folder), network_addresses() if share else [THIS_COMPUTER], options["turns"]
    read_terms(options["rules"], turns, None)
    # The date, and not ?daily=1, so that midnight UTC cannot split a class between two sets of dice.
    asked = {"seed": read_seed(seed) or today(), "rules": options["rules"], "turns": turns}
    query = urlencode({name: word for name, word in (asked | {"own_dice": int(options["own_dice"])}).items() if word})
    room = None
    if live:
        room = live_room(5 if turns is None else turns, seed, options["rules"], None, options["real_dice"], records)
    listener, key = listen(EVERY_ADDRESS if share else THIS_COMPUTER, port), teachers_key()
    pages = [public_url] if public_url else [f"http://{host}:{listener.getsockname()[1]}/" for host in hosts]
    for page in pages:
        print(f"Students:   {page}" if live else f"Students:   {page}?{query}")
        if not (private or live):
            print(f"Projector:  {page}?{query}&projector=1")
        print(f"Teacher:    {page}#key={key}\n" if live else f"Teacher:    {page}?{query}&projector=1#key={key}\n")
    power = "alone shows the results" if private else "is the projector, and can also remove entries"
    print(f"The teacher's link {'throws the dice' if live else power}. Keep it to yourself.")
    if not (share or public_url):
        print("Only this computer can open these links. Add --share to serve everyone on your network.")
    elif len(pages) > 1:
        print("This computer is on several networks. Use the links that open on a student's device.")
    if room:
        room.invite(str(Invitation(pages, lambda: None).html()))
    lobby = Lobby(partial(live_page, room) if room else partial(class_page, records), key, private)
    run_server(listener, lobby, records, share, public_url)


def lessons(folder: Path, solutions: bool) -> None:
    copied, kept = copy_lessons(folder, solutions)
    print(f"Copied {len(copied)} file{'' if len(copied) == 1 else 's'} to {folder}.")
    for file in kept:
        print(f"{file} was there already, and is left as it is.")
    print(f'To put lesson 1 on the projector: farkle class {quoted(folder)} --seed "lesson 1"')


def site(folder: Path, pyodide: Path | None) -> None:
    if sys.version_info < (3, 11):
        raise ValueError("JupyterLite needs Python 3.11 or later to build a site.")
    require("site", "jupyterlite_pyodide_kernel", "jupyter_server")
    print("Building the site, which takes some seconds…", flush=True)
    build_site(folder, pyodide)
    print(f"The site is in {folder}. Put it on any web space with https. To try it here first:")
    print(f"python -m http.server --bind {THIS_COMPUTER} --directory {quoted(folder)}")
    print("Safari erases a site's saved work after seven days without a visit: have students hand it in promptly.")


def path(text: str) -> Path:
    return Path(text).expanduser()


def web_address(text: str) -> str:
    parts = urlsplit(text.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise argparse.ArgumentTypeError("write it as in https://school.example/farkle/")
    return f"{parts.geturl().rstrip('/')}/"


def parser() -> argparse.ArgumentParser:
    farkle = argparse.ArgumentParser(prog="farkle", description="The dice game Farkle, for players and for classes.")
    add = farkle.add_subparsers(title="commands", metavar="COMMAND").add_parser
    farkle.set_defaults(run=farkle.print_help)

    playing = add("play", help="open the board in your browser")
    playing.set_defaults(run=play)
    playing.add_argument("--no-browser", action="store_true", help="only print the address")
    playing.add_argument("--share", action="store_true", help="let people on your network take seats from their phones")

    teaching = add("class", help="serve a class, and print its links")
    teaching.set_defaults(run=serve_class)
    teaching.add_argument("--seed", help="a word that fixes the class's dice (default: today's Daily)")
    teaching.add_argument("--share", action="store_true", help="serve everyone on your network, not only this computer")
    teaching.add_argument("--private", action="store_true", help="show results only through the teacher's link")
    teaching.add_argument("--turns", type=int, help="(default: 10, or 5 in a live round)")
    teaching.add_argument("--rules", help="a named set of rules (default: standard)")
    teaching.add_argument("--own-dice", action="store_true", help="each student throws fresh dice, for pooling")
    live = teaching.add_argument_group("a live round")
    live.add_argument("--live", action="store_true", help="you throw, and each student chooses Bank or Stay")
    live.add_argument("--real-dice", action="store_true", help="you throw real dice, and say what came up")

    for command, port in (playing, PLAY_PORT), (teaching, CLASS_PORT):
        command.add_argument("folder", nargs="?", type=path, default=".", help="where games are saved (default: here)")
        command.add_argument("--port", type=int, default=port, help=f"(default: {port})")
        command.add_argument("--public-url", type=web_address, metavar="URL", help="the page's address behind a proxy")

    copying = add("lessons", help="copy the lessons to a folder, overwriting nothing")
    copying.set_defaults(run=lessons)
    copying.add_argument("folder", type=path)
    copying.add_argument("--solutions", action="store_true", help="copy the worked solutions too")

    building = add("site", help="build a static site with the game and the lessons")
    building.set_defaults(run=site)
    building.add_argument("folder", type=path)
    building.add_argument(
        "--pyodide", type=path, help="a folder with the full Pyodide, for a site that fetches nothing else"
    )
    return farkle


def main(words: list[str] | None = None) -> None:
    arguments = vars(parser().parse_args(words))
    try:
        arguments.pop("run")(**arguments)
    except (ValueError, OSError) as error:
        sys.exit(f"farkle: {error}")


if __name__ == "__main__":
    main()

"""The command line: farkle play, class, lessons and site."""

import argparse
import asyncio
import importlib.util
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import ifaddr

from .engine.dice import read_seed, today
from .examples import copy_lessons
from .inputs import how_to_install, quoted
from .lite.site import build_site
from .records.location import DEFAULT_FILE, locate
from .server.app import serve
from .server.key import teachers_key
from .server.lobby import Lobby

THIS_COMPUTER, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
CLASS_PORT, PLAY_PORT = 8866, 8877  # A browser remembers its settings by port, so each command keeps its own.


def require(extra: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        raise ValueError(f"This command needs {how_to_install(extra)}")


def records_in(folder: Path) -> Path:
    if not folder.is_dir():
        raise ValueError(f"There is no folder {folder.absolute()}.")
    return locate(folder.absolute() / DEFAULT_FILE)


def listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port), backlog=1024)
    except (OSError, OverflowError) as cause:
        raise ValueError(
            f"Port {port} cannot be used ({cause}). If Farkle is not running already, try --port."
        ) from None


def network_addresses() -> list[str]:
    found = (str(address.ip) for adapter in ifaddr.get_adapters() for address in adapter.ips if address.is_IPv4)
    return [address for address in dict.fromkeys(found) if not address.startswith(("127.", "169.254."))]


def run_server(listener: socket.socket, lobby: Lobby, shared: bool, public_url: str | None) -> None:
    print(f"Games and results are saved in {lobby.records}, and beside it. Ctrl+C stops the server.", flush=True)
    with listener, suppress(KeyboardInterrupt):
        asyncio.run(serve(listener, lobby, shared, public_url or ""))
    print("\nFarkle has stopped. Open pages will carry on if you start it again.")


def play(folder: Path, port: int, no_browser: bool, public_url: str | None) -> None:
    lobby, listener = Lobby(records_in(folder)), listen(THIS_COMPUTER, port)
    link = public_url or f"http://{THIS_COMPUTER}:{listener.getsockname()[1]}/"
    print(f"Farkle is at {link}")
    if not no_browser:  # on a thread, since some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    run_server(listener, lobby, False, public_url)


def serve_class(folder: Path, port: int, seed: str | None, share: bool, private: bool, public_url: str | None) -> None:
    # The date, and not ?daily=1, so that midnight UTC cannot split a class between two sets of dice.
    query, records = urlencode({"seed": read_seed(seed) or today()}), records_in(folder)
    if not (hosts := network_addresses() if share else [THIS_COMPUTER]):
        raise ValueError("This computer is on no network, so there is nobody to share with.")
    listener, key = listen(EVERY_ADDRESS if share else THIS_COMPUTER, port), teachers_key()
    pages = [public_url] if public_url else [f"http://{host}:{listener.getsockname()[1]}/" for host in hosts]
    for page in pages:
        print(f"Students:   {page}?{query}")
        if not private:
            print(f"Projector:  {page}?{query}&projector=1")
        print(f"Teacher:    {page}?{query}&projector=1#key={key}\n")
    power = "alone shows the results" if private else "is the projector, and can also remove entries"
    print(f"The teacher's link {power}. Keep it to yourself.")
    if not (share or public_url):
        print("Only this computer can open these links. Add --share to serve everyone on your network.")
    elif len(pages) > 1:
        print("This computer is on several networks. Use the links that open on a student's device.")
    run_server(listener, Lobby(records, key, private), share, public_url)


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

    teaching = add("class", help="serve a class, and print its links")
    teaching.set_defaults(run=serve_class)
    teaching.add_argument("--seed", help="a word that fixes the class's dice (default: today's Daily)")
    teaching.add_argument("--share", action="store_true", help="serve everyone on your network, not only this computer")
    teaching.add_argument("--private", action="store_true", help="show results only through the teacher's link")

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

"""The command line: farkle play, class, lessons and site."""

import argparse
import importlib.util
import logging
import os
import socket
import sys
from pathlib import Path
from urllib.parse import urlencode

from .engine.dice import read_seed, today
from .examples import EXAMPLES, copy_lessons
from .inputs import how_to_install, quoted
from .lite.site import build_site
from .records.location import DEFAULT_FILE, FOLDER_VARIABLE
from .widget.visitors import ONE_PLAYER_VARIABLE

THIS_COMPUTER, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
CLASS_PORT, PLAY_PORT = 8866, 8877  # A browser remembers its settings by port, so each command keeps its own.
# Every page load starts a kernel, and a closed page's lives on. One that is ended loses nothing: its game resumes.
SETTINGS = {
    "MappingKernelManager.cull_idle_timeout": 1800,
    "MappingKernelManager.cull_interval": 60,
    "MappingKernelManager.cull_connected": True,
    "KernelManager.transport_encryption": "auto",  # Otherwise each kernel prints a warning.
    "Voila.log_level": "ERROR",
    "Voila.port_retries": 0,
}
TORNADO_SETTINGS = {"ws_ping_timeout": 30_000}  # Tornado would lower the default to this, warning at each connection.


def require(extra: str, *modules: str) -> None:
    if not all(map(importlib.util.find_spec, modules)):
        raise ValueError(f"This command needs {how_to_install(extra)}")


def existing_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise ValueError(f"There is no folder {folder.absolute()}.")
    return folder.absolute()


def check_port(address: str, port: int) -> None:
    """voila would move to another port, and then the links would lead to the wrong server."""
    try:
        socket.create_server((address, port)).close()
    except (OSError, OverflowError) as cause:
        raise ValueError(
            f"Port {port} cannot be used ({cause}). If Farkle is not running already, try --port."
        ) from None


def serve(notebook: str, folder: Path, address: str, port: int, *options: str) -> None:
    from voila.app import main as voila

    os.environ[FOLDER_VARIABLE] = str(folder)
    logging.getLogger("tornado").setLevel(logging.ERROR)  # voila provokes a harmless 403 at every reload.
    print(
        f"Games and results are saved in {folder / DEFAULT_FILE}, and beside it. Ctrl+C stops the server.", flush=True
    )
    settings = (f"--{name}={value}" for name, value in SETTINGS.items())
    voila(
        [str(EXAMPLES / notebook), f"--Voila.ip={address}", f"--port={port}", *settings, *options],
        tornado_settings=TORNADO_SETTINGS,
    )


def play(folder: Path, port: int, no_browser: bool) -> None:
    require("play", "voila", "ipykernel")
    folder = existing_folder(folder)
    check_port(THIS_COMPUTER, port)
    os.environ[ONE_PLAYER_VARIABLE] = "1"
    print(f"Farkle is at http://{THIS_COMPUTER}:{port}/")
    serve("play.ipynb", folder, THIS_COMPUTER, port, f"--Voila.open_browser={not no_browser}")


def serve_class(folder: Path, port: int, seed: str | None, share: bool) -> None:
    require("classroom", "voila", "ipykernel")
    from jupyter_client.localinterfaces import public_ips

    # The date, and not ?daily=1, so that midnight UTC cannot split a class between two sets of dice.
    query, folder = urlencode({"seed": read_seed(seed) or today()}), existing_folder(folder)
    hosts = [host for host in public_ips() if ":" not in host] if share else [THIS_COMPUTER]
    if not hosts:
        raise ValueError("This computer is on no network, so there is nobody to share with.")
    check_port(address := EVERY_ADDRESS if share else THIS_COMPUTER, port)
    for host in hosts:
        print(f"Students:   http://{host}:{port}/?{query}\nProjector:  http://{host}:{port}/?{query}&projector=1\n")
    if not share:
        print("Only this computer can open these links. Add --share to serve everyone on your network.")
    elif len(hosts) > 1:
        print("This computer is on several networks. Use the pair of links that opens on a student's device.")
    serve("dashboard.ipynb", folder, address, port, "--no-browser")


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


def parser() -> argparse.ArgumentParser:
    farkle = argparse.ArgumentParser(prog="farkle", description="The dice game Farkle, for players and for classes.")
    add = farkle.add_subparsers(title="commands", metavar="COMMAND").add_parser
    farkle.set_defaults(run=farkle.print_help)

    playing = add("play", help="open the board in your browser")
    playing.set_defaults(run=play)
    playing.add_argument("--no-browser", action="store_true", help="only print the address")

    teaching = add("class", help="serve a class, and print the students' and the projector's links")
    teaching.set_defaults(run=serve_class)
    teaching.add_argument("--seed", help="a word that fixes the class's dice (default: today's Daily)")
    teaching.add_argument("--share", action="store_true", help="serve everyone on your network, not only this computer")

    for command, port in (playing, PLAY_PORT), (teaching, CLASS_PORT):
        command.add_argument("folder", nargs="?", type=path, default=".", help="where games are saved (default: here)")
        command.add_argument("--port", type=int, default=port, help=f"(default: {port})")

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

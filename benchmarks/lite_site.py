"""A first visit to `farkle site`'s board, beside a JupyterLite site with a bare anywidget and NumPy."""

import gzip
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import common  # noqa: F401

from lite import Quiet, board_frame, serve_files, small_pyodide
from player import launch
from playwright.sync_api import sync_playwright

from farkle_widget.lite import site
from farkle_widget.lite.wheels import repack

VISITS = 5
BARE = """import anywidget, numpy
class Bare(anywidget.AnyWidget):
    _esm = "export default { render({ el }) { el.innerHTML = '<button class=bare>Roll</button>' } }"
Bare()"""

fetched = set()


class Counting(Quiet):
    def do_GET(self):  # noqa: N802
        fetched.add(Path(self.translate_path(self.path)))
        super().do_GET()


def build_bare(folder):
    with tempfile.TemporaryDirectory() as name:
        source, built = Path(name, "source"), Path(name, "site")
        wheels = [repack(package, Path(name, "wheels")) for package in ("anywidget", "ipywidgets", "comm", "psygnal")]
        addresses = [f"{site.ROOT_FROM_KERNEL}/wheels/{wheel.name}" for wheel in wheels]
        site.write_settings(source, ["numpy", "typing-extensions", *addresses])
        shutil.copytree(small_pyodide(), source / "static" / "pyodide")
        site.jupyter_lite_build(source, built)
        shutil.move(wheels[0].parent, built / "wheels")
        shutil.move(built, folder)


def open_farkle(page, address):
    page.goto(f"{address}/farkle/?play=1")
    board_frame(page).wait_for_selector(".fk-game[data-phase=move]")


def open_bare(page, address):
    page.goto(f"{address}/bare/repl/index.html?{urlencode({'kernel': 'python', 'code': BARE})}")
    page.wait_for_selector(".bare")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, serve_files(name, Counting) as address, sync_playwright() as tools:
        site.build_site(Path(name, "farkle"), small_pyodide())
        build_bare(Path(name, "bare"))
        times, sizes = {open_farkle: [], open_bare: []}, {}
        for visit in [*times] * VISITS:
            browser = launch(tools)
            page = browser.new_page()
            page.set_default_timeout(120_000)
            fetched.clear()
            began = time.perf_counter()
            visit(page, address)
            times[visit].append(time.perf_counter() - began)
            browser.close()
            sizes[visit] = sum(len(gzip.compress(file.read_bytes(), 6)) for file in fetched if file.is_file()) / 1e6
    (ours, bare), (our_size, bare_size) = map(median, times.values()), sizes.values()
    print(f"download, gzipped: {our_size:.1f} MB, {our_size / bare_size:.2f} x the bare site's {bare_size:.1f} MB")
    print(f"time to a board: {ours:.1f} s, {ours / bare:.2f} x the bare site's {bare:.1f} s")

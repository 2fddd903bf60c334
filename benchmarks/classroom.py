"""Thirty visitors play one class seed under real voila on 127.0.0.1, with the projector watching."""

import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from common import PROJECT

from player import INSTANT, Board, launch
from playwright.sync_api import expect, sync_playwright
from servers import serve

import farkle_widget as fk

STUDENTS = 30

# Runs in each page, so that all thirty play at the same time.
AUTOPLAY = """(line) => {
  const find = (selector) => document.querySelector(selector);
  const timer = setInterval(() => {
    const phase = find(".fk-game").dataset.phase;
    if (phase === "over") clearInterval(timer);
    if (phase !== "move") return;
    find(".fk-auto-select").click();
    const points = parseInt(find(".fk-turn-points").textContent.replace(",", ""));
    find(points >= line ? ".fk-bank" : ".fk-actions .fk-roll").click();
  }, 1000);
}"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, sync_playwright() as tools:
        shutil.copy(PROJECT / "examples" / "dashboard.ipynb", name)
        with serve("voila", Path(name), "dashboard.ipynb") as (address, server):
            browser, boards, waits = launch(tools), [], []
            projector = browser.new_page(viewport={"width": 1366, "height": 768})
            projector.goto(f"{address}/?seed=period-3&projector=1")
            for student in range(STUDENTS):
                page, began = browser.new_page(reduced_motion="reduce"), time.perf_counter()
                page.add_init_script(INSTANT)
                page.goto(f"{address}/?seed=period-3")
                page.get_by_label("Your name").fill(f"Student {student + 1}", timeout=120_000)
                page.keyboard.press("Enter")
                boards.append(Board(page))
                waits.append(time.perf_counter() - began)
            for student, board in enumerate(boards):
                board.page.evaluate(AUTOPLAY, 300 + 50 * student)
            for board in boards:
                expect(board.result).to_be_visible(timeout=600_000)
            expect(projector.locator(".fk-leaders li")).to_have_count(STUDENTS, timeout=60_000)
            on_screen = {f"Student {student + 1}": board.scores()[0] for student, board in enumerate(boards)}
            saved = fk.class_results("period-3", Path(name) / "farkle_records.json").scores
            memory = [kernel.memory_full_info() for kernel in server.children()]
            projector.screenshot(path=Path(tempfile.gettempdir()) / "farkle_projector.png")
    print(f"{len(saved)} results saved; they match the screens: {saved == on_screen}")
    print(f"from opening the link to the board: median {median(waits):.1f} s, worst {max(waits):.1f} s")
    own, resident = (median(getattr(kernel, kind) for kernel in memory) / 1e6 for kind in ("uss", "rss"))
    print(f"per kernel: {own:.0f} MB of its own, {resident:.0f} MB resident")

"""A click's round trip in real JupyterLab, and start-up, each beside a bare anywidget's."""

import compileall
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from common import PROJECT

from player import Board, launch
from playwright.sync_api import sync_playwright
from records import write_year
from servers import open_notebook, serve, write_notebook

BARE = '''
import anywidget, traitlets
class Bare(anywidget.AnyWidget):
    _esm = """export default { render({ model, el }) {
      el.innerHTML = '<button id="bare">0</button>';
      el.firstChild.onclick = () => model.send({});
      model.on("change:count", () => { el.firstChild.textContent = model.get("count"); });
    } }"""
    count = traitlets.Int().tag(sync=True)
bare = Bare()
bare.on_msg(lambda *_: setattr(bare, "count", bare.count + 1))
bare
'''
GAME = "import farkle_widget as fk\nfk.FarkleWidget(player='Student 7', require_minimum=False)"

# Each time runs from the click until the page has changed and been laid out again.
CLICKS = """async (clicks) => {
  const SETTLE = 100; // ms before every click, so that each starts on a page that has finished drawing
  const find = (selector) => document.querySelector(selector);
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const time = (button, watched, changed) => new Promise((done) => {
    const began = performance.now();
    const observer = new MutationObserver(() => {
      if (!changed()) return;
      observer.disconnect();
      watched.offsetHeight;
      done(performance.now() - began);
    });
    observer.observe(watched, { attributes: true, childList: true });
    button.click();
  });
  const [root, roll, bank, helper] = [".fk-game", ".fk-actions .fk-roll", ".fk-bank", ".fk-auto-select"].map(find);
  const times = { bare: [], game: [] };
  while (times.game.length < clicks) {
    await pause(SETTLE);
    if (root.dataset.phase === "over") find(".fk-result .fk-roll").click();
    else if (root.dataset.phase === "playback") helper.click();
    else if (root.dataset.phase === "move") {
      times.bare.push(await time(find("#bare"), find("#bare"), () => true));
      await pause(SETTLE);
      helper.click();
      await pause(SETTLE);
      if (parseInt(find(".fk-turn-points").textContent.replace(",", "")) >= 300) bank.click();
      else times.game.push(await time(roll, root, () => root.dataset.phase !== "waiting"));
    }
  }
  return times;
}"""


def round_trips() -> None:
    with tempfile.TemporaryDirectory() as name, serve("lab", Path(name)) as (address, _), sync_playwright() as tools:
        write_notebook(Path(name) / "timing.ipynb", BARE, GAME)
        write_year(Path(name) / "farkle_records.json", students=30)
        page = launch(tools).new_page(viewport={"width": 1366, "height": 1400}, reduced_motion="reduce")
        open_notebook(page, "lab", address, "timing.ipynb")
        Board(page).wait()
        times = page.evaluate(CLICKS, 200)
    bare, game = median(times["bare"]), median(times["game"])
    print(f"click to new dice: {game:.1f} ms, {game / bare:.2f} x a bare anywidget's {bare:.1f} ms")
    print(f"slowest click, with a class's year in the records file: {max(times['game']):.0f} ms")


def start_up() -> None:
    compileall.compile_dir(PROJECT / "farkle_widget", quiet=1)  # as pip does for every package

    def run(code: str) -> float:
        timed = f"import time\nbegan = time.perf_counter()\n{code}\nprint(time.perf_counter() - began)"
        return float(subprocess.run([sys.executable, "-c", timed], capture_output=True, check=True).stdout)

    bare, game = map(median, zip(*((run(f"import numpy\n{BARE}"), run(GAME)) for _ in range(15)), strict=True))
    print(f"import and first widget: {game:.2f} s, {game / bare:.2f} x a bare anywidget with NumPy's {bare:.2f} s")


if __name__ == "__main__":
    start_up()
    round_trips()
    sizes = {path.name: path.stat().st_size // 1000 for path in (PROJECT / "farkle_widget" / "static").iterdir()}
    print(f"bundle: {sum(sizes.values())} kB in all, {sizes}")

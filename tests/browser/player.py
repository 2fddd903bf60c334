"""Chromium, and playing the board as a person would."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import expect

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
FLAGS += ["--disable-gpu"]  # Emulating one is slower than drawing without.
# The address bar's pop-ups cost two processes for every page. This flag replaces Playwright's own, so the rest are its.
FLAGS += [
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,HttpsUpgrades,LensOverlay,MediaRouter,"
    "HttpsFirstBalancedModeAutoEnable,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,ThirdPartyStoragePartitioning"
]
PHONE = {"width": 390, "height": 720, "has_touch": True, "is_mobile": True}
INSTANT = "try { localStorage.setItem('farkle-speed', 'instant') } catch {}"
# Several times as quick as a round trip to Playwright for each look and each click.
PLAY = """async (root, turns) => {
  const find = (selector) => root.querySelector(selector);
  const giveUp = Date.now() + 120_000;
  while (!["over", "offer"].includes(root.dataset.phase)) {
    if (Date.now() > giveUp) throw new Error(`The board is stuck at ${root.dataset.phase}: ${root.innerText}`);
    if (root.dataset.phase === "move") {
      if (find(".fk-dice:not([inert])")) {
        if (Number(find(".fk-level").textContent.split(" ")[1]) > turns) return;
        find(".fk-auto-select").click();
      }
      (find(".fk-actions .fk-bank[aria-disabled=false]") ?? find(".fk-actions .fk-roll")).click();
    }
    await new Promise((resume) => setTimeout(resume, 10));
  }
}"""


def find_chromium(playwright):
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    candidates = [os.environ.get("FARKLE_CHROMIUM"), *found, playwright.chromium.executable_path]
    return next((path for path in candidates if path and Path(path).exists()), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(playwright), args=FLAGS)


class Board:
    def __init__(self, page, index=0):
        self.page, self.root = page, page.locator(".fk-game").nth(index)
        self.root.wait_for(timeout=90_000)
        self.roll, self.bank, self.auto = (self.find(f".fk-actions .fk-{x}") for x in ("roll", "bank", "auto-select"))
        self.dice = self.find(".fk-dice:not([inert]) .fk-die:not([hidden])")
        self.chosen = self.find(".fk-die[aria-pressed=true]")
        self.message, self.notice, self.result = map(self.find, (".fk-message", ".fk-notice", ".fk-result"))
        self.offer = self.find(".fk-offer")
        self.totals = self.find(".fk-total")

    def find(self, selector):
        return self.root.locator(selector)

    def press(self, name):
        self.root.get_by_role("button", name=name).click()

    def faces(self):
        return self.dice.locator(".fk-face").evaluate_all("dice => dice.map(die => Number(die.dataset.face))")

    def scores(self):
        return [int(total.replace(",", "")) for total in self.totals.all_text_contents()]

    def wait(self):
        """Until it is a person's move, the game is over, or a saved one is offered."""
        self.root.and_(self.page.locator("[data-phase=move], [data-phase=over], [data-phase=offer]")).wait_for()
        return self.root.get_attribute("data-phase")

    def play_turns(self, turns):
        """In ten solo turns: plays that many, banking as soon as it may, and then throws until dice are showing."""
        self.root.evaluate(PLAY, turns)

    def turn(self):
        return int(self.find(".fk-level").text_content().split()[1])

    def position(self):
        return self.faces(), self.scores(), self.find(".fk-tray-dice").get_attribute("aria-label"), self.turn()

    def play_to_the_end(self, how=None):
        """Banks as soon as it may. `how` is "tap" or "keys", where the way of playing is what is tested."""

        def use(button, key):
            return self.page.keyboard.press(key) if how == "keys" else button.tap()

        if not how:
            self.play_turns(1000)
        while self.wait() == "move":
            if self.dice.count():
                use(self.auto, "a")
            use(*((self.bank, "b") if self.bank.get_attribute("aria-disabled") == "false" else (self.roll, "r")))
        expect(self.result).to_be_visible()

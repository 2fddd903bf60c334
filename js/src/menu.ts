/** The bar above the table, and the panels that it opens. */

import { button, h, setText } from "./dom";
import type { Kernel } from "./kernel";
import { logPanel, recordsPanel, rulesPanel } from "./reference";
import { createGear, createSetup, type Change } from "./settings";
import { createSheet } from "./sheet";
import type { Board, Options, Records } from "./types";
import { capital, points } from "./words";

export interface MenuState {
  options: Options;
  board: Board;
  records: Records;
  turnsDone: number;
  inMidGame: boolean;
}

const ICONS: Record<string, string> = {
  "Turn log": "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  Records: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4v2a3 3 0 0 0 3 3M17 6h3v2a3 3 0 0 1-3 3M12 15v5M8 20h8",
  Rules: "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 17v.1",
  Settings:
    "M10.3 3h3.4l.5 2.7 2.1 1.2 2.6-.9 1.7 3-2.1 1.8v2.4l2.1 1.8-1.7 3-2.6-.9-2.1 1.2-.5 2.7h-3.4l-.5-2.7-2.1-1.2" +
    "-2.6.9-1.7-3 2.1-1.8v-2.4L3.4 9l1.7-3 2.6.9 2.1-1.2zM12 9.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5",
  "New game": "M19.5 13a7.6 7.6 0 1 1-2.2-6.4L20 9M20 4v5h-5",
};

function iconButton(name: string, onPress: () => void) {
  const element = button("fk-icon", onPress);
  element.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  element.append(h("small", {}, name));
  return element;
}

function summary({ options, board }: MenuState) {
  const goal = board.target ? `${capital(options.mode)} to ${points(board.target)}` : "Daily";
  const name = options.seed && !board.target ? "Ten turns" : goal;
  return [name, options.seed && `seed ${options.seed}`, board.houseRules && "house rules"].filter(Boolean).join(" · ");
}

export function createMenu(kernel: Kernel, covered: HTMLElement, home: () => void, state: () => MenuState) {
  const sheet = createSheet(covered, home, draw);
  const set: Change = (name, value) => kernel.ask("set", { name, value });
  const setup = createSetup((name, value) => afterAsking("Change and restart", () => set(name, value)));
  const gear = createGear(set);
  const panels: Record<string, (now: MenuState) => HTMLElement> = {
    "Set-up": () => setup.element,
    "Turn log": ({ board, turnsDone }) => logPanel(board, turnsDone),
    Records: ({ records }) => recordsPanel(records),
    Rules: ({ board }) => rulesPanel(board),
    Settings: () => gear.element,
  };

  function afterAsking(yes: string, restart: () => void) {
    if (state().inMidGame) sheet.confirm("Give up the game in progress?", yes, restart, draw);
    else restart();
  }

  function newGame() {
    afterAsking("Start a new game", () => {
      kernel.ask("new", { revision: state().board.revision });
      sheet.close();
      home();
    });
  }

  const label = h("span");
  const openers = Object.entries(panels).map(([name, content]) => {
    function toggle() {
      if (sheet.current() === name) return [sheet.close(), home()];
      sheet.open(name, content(state()));
      if (name === "Records") kernel.ask("records");
    }
    const element =
      name in ICONS ? iconButton(name, toggle) : button("fk-chip", toggle, h("small", {}, name), " ", label);
    return { name, element };
  });
  const logo = h("span", "fk-logo", "Farkle");
  const element = h("div", "fk-bar", logo, ...openers.map((opener) => opener.element), iconButton("New game", newGame));

  function draw() {
    const now = state();
    setText(label, summary(now));
    for (const { name, element } of openers) element.ariaExpanded = String(name === sheet.current());
    const content = panels[sheet.current() ?? ""];
    if (!content) return;
    sheet.replace(content(now));
    // While a change is in question or on its way, the control shows the wish and not yet the trait.
    if (sheet.asking() || kernel.awaits("set")) return;
    setup.show(now.options, now.board);
    gear.show(now.options, now.board);
  }

  return { element, sheet, draw, newGame };
}

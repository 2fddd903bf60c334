/** The panels that are only read: rules, records and the turn log. */

import { face } from "./dice";
import { h } from "./dom";
import { statistic } from "./result";
import type { RecordsPanel } from "./messages";
import type { Board } from "./state";
import { capital, points } from "./words";

type Cell = string | HTMLElement;

function table(className: string, header: string[], rows: Cell[][]) {
  const line = ([first, ...rest]: Cell[]) =>
    h("tr", {}, h("th", { scope: "row" }, first), ...rest.map((cell) => h("td", {}, cell)));
  const head = h("tr", {}, ...header.map((title) => h("th", { scope: "col" }, title)));
  return h("table", className, h("thead", {}, head), h("tbody", {}, ...rows.map(line)));
}

export function rulesPanel(board: Board) {
  const example = (dice: number[]) =>
    h("span", { class: "fk-dice-row", role: "img", "aria-label": dice.join(" ") }, ...dice.map(face));
  const scoring = board.scoring.map((row) => [row.name, example(row.dice), row.points]);
  const keys = "Keys: 1 to 6 pick a die, R rolls, B banks, A auto-selects, S skips, and H asks the coach.";
  return h(
    "div",
    "fk-columns fk-report",
    h("div", {}, h("ol", "fk-steps", ...board.howToPlay.map((step) => h("li", {}, step))), h("p", "fk-note", keys)),
    table("fk-scoring", [board.houseRules ? "House scoring" : "Scoring", "Example", "Points"], scoring),
  );
}

export function recordsPanel(records: RecordsPanel | null) {
  if (!records) return h("div");
  const games = records.games.map(({ level, wins, losses }) => [capital(level), points(wins), points(losses)]);
  return h(
    "div",
    "fk-report",
    h("div", "fk-statistics", ...records.figures.map(({ label, value }) => statistic(label, value))),
    table("", ["Classic and Quick", "Wins", "Losses"], games),
    h("p", "fk-note", "Player: ", h("bdi", {}, records.player), `. ${records.where}`),
    records.note && h("p", "fk-note", records.note),
  );
}

export function logPanel(board: Board, turnsDone: number) {
  const rows = board.log
    .slice(0, turnsDone)
    .map((turn) => [String(turn.round), board.seats[turn.seat]?.name ?? "", turn.story, points(turn.points)]);
  const content = rows.length
    ? table("fk-log", ["Turn", "Player", "Kept", "Points"], rows.reverse())
    : h("p", "fk-note", "No turn has ended yet.");
  return h("div", "fk-report", content);
}

/** The class page: a name box and then a board for students, or the leaderboard for the projector. */

import { face } from "./dice";
import { button, fromKernel, h } from "./dom";
import { mountBoard } from "./game";
import { browserId, downloadCsv, linkParameters, remembered, themedRoot } from "./host";
import type { Kernel } from "./kernel";
import { guardKeys } from "./keys";
import type { Desk, Standings } from "./messages";
import { createNotice } from "./notice";
import { nameInUse } from "./words";

const REFRESH_MS = 2000;

// The next student may use the same computer, so only this tab, or an unfinished game, skips the name box.
const lastName = remembered("farkle-student", "localStorage");
const seatedInThisTab = remembered("farkle-seated", "sessionStorage");

function nameForm(kernel: Kernel, { playing, remark }: Desk, showResults: () => void) {
  const name = h("input", { type: "text", maxlength: 100, autocomplete: "off", value: lastName.get() ?? "" });
  const question = h("p", { class: "fk-name-question", role: "alert" });
  const buttons = h("div", "fk-result-buttons");
  const usual = [
    button("fk-action fk-roll", () => join(false), "Play"),
    button("fk-action", showResults, "Leaderboard"),
  ];
  const instead = [
    button("fk-action fk-roll", addInitial, "Add an initial"),
    button("fk-action", () => join(true), "That's me"),
  ];

  function ask(text: string) {
    question.textContent = text;
    buttons.replaceChildren(...(text ? instead : usual));
  }

  function join(sure: boolean) {
    kernel.ask("SetName", { name: name.value, browser: browserId(), sure }, ({ taken }) => {
      if (taken) ask(nameInUse(name.value));
    });
  }

  function addInitial() {
    name.value = `${name.value.trim()} `;
    name.focus();
    ask("");
  }

  name.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && join(false));
  name.addEventListener("input", () => ask(""));
  ask("");
  return h(
    "div",
    "fk-welcome",
    h("div", { class: "fk-dice-row", "aria-hidden": "true" }, ...[1, 5, 1].map(face)),
    h("b", "fk-headline", "Farkle"),
    playing && h("p", {}, `Ten turns on the dice of ${playing}. Your first finished game goes on the leaderboard.`),
    h("label", "fk-field", h("span", {}, "Your name"), name),
    remark && h("small", {}, remark),
    question,
    buttons,
  );
}

/** Refreshes until `signal` fires. Students' pages do not poll, so their idle kernels can be culled. */
function leaderboard(kernel: Kernel, signal: AbortSignal, back: (() => void) | null) {
  let latest: Standings | null = null;
  const [title, body] = [h("b", "fk-title", "Leaderboard"), h("div")];
  const download = button("fk-quiet", () => latest && downloadCsv("farkle_results.csv", latest.csv), "Download CSV");
  function refresh() {
    if (kernel.awaits("GetStandings")) return;
    kernel.ask("GetStandings", { seen: latest?.version ?? null }, (standings) => {
      latest = standings;
      title.textContent = `Leaderboard for ${standings.title}`;
      body.replaceChildren(fromKernel(standings.html));
    });
  }
  const timer = setInterval(refresh, REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  refresh();
  return h(
    "div",
    "fk-projector",
    h("div", "fk-desk-line", title, download, back && button("fk-quiet", back, "Back")),
    body,
  );
}

function seatedLine(kernel: Kernel, { student, remark }: Desk, showResults: () => void) {
  const who = h("span", {}, "Playing as ", h("b", {}, h("bdi", {}, student)));
  const leave = () => kernel.ask("Leave", {});
  const buttons = [button("fk-quiet", showResults, "Leaderboard"), button("fk-quiet", leave, "Change name")];
  return h("div", "fk-desk-line", who, ...buttons, remark && h("small", {}, remark));
}

export function mountDesk(kernel: Kernel, el: HTMLElement, signal: AbortSignal) {
  const root = themedRoot("fk-desk", "Farkle classroom", kernel.host, signal);
  const [table, { seed, daily, projector }] = [h("div"), linkParameters()];
  const state = { wantsResults: false, shown: "", page: new AbortController() };
  signal.addEventListener("abort", () => state.page.abort());

  function showResults(wanted: boolean) {
    state.wantsResults = wanted;
    draw();
  }

  function viewOf(desk: Desk) {
    if (!desk.open) return "closed";
    if (projector) return "projector";
    return state.wantsResults ? "results" : desk.student === null ? "name" : "seated";
  }

  function draw() {
    const desk = kernel.trait("_desk") as Desk;
    const view = viewOf(desk);
    if (JSON.stringify([view, desk]) === state.shown) return;
    const hadFocus = el.matches(":focus-within");
    state.page.abort();
    Object.assign(state, { shown: JSON.stringify([view, desk]), page: new AbortController() });
    const until = state.page.signal;
    const pages = {
      closed: () => h("div"),
      projector: () => leaderboard(kernel, until, null),
      results: () => leaderboard(kernel, until, () => showResults(false)),
      name: () => nameForm(kernel, desk, () => showResults(true)),
      seated: () => seatedLine(kernel, desk, () => showResults(true)),
    };
    root.dataset.view = view;
    root.replaceChildren(pages[view](), view === "seated" ? "" : createNotice(kernel, until));
    table.replaceChildren();
    const board = view === "seated" ? mountBoard(kernel, table, until) : null;
    if (hadFocus) (board ?? root.querySelector("input") ?? root).focus();
    if (view === "name" || view === "seated") seatedInThisTab.set(desk.student ?? "");
    if (desk.student) lastName.set(desk.student);
  }

  const name = projector ? null : seatedInThisTab.get() === "" ? null : (seatedInThisTab.get() ?? lastName.get());
  kernel.ask("Hello", { browser: browserId(), name, reloaded: Boolean(seatedInThisTab.get()), seed, daily });
  guardKeys(root, signal, () => false);
  kernel.onUpdate(signal, draw);
  el.append(root, table);
  draw();
}
